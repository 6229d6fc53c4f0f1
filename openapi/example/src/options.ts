// This module has the controls for a new game's size and options. It saves the player's choices.

import type { Game, Preset } from "minesweeper-client";
import { h } from "./dom";
import { format, t } from "./text";

export const PRESETS: Preset[] = ["beginner", "intermediate", "expert"];
const LIVES = [1, 2, 3, 5, 10];
const STORAGE_KEY = "options";

const presets = PRESETS.map((preset) => new Option(t.presets[preset], preset));
export const sizes = h("select", { "aria-label": t.menu.size }, ...presets);
const lives = h("select", {}, ...LIVES.map((count) => new Option(format.number(count))));
const forgiving = h("input", { type: "checkbox" });
const coop = h("input", { type: "checkbox" });

/** Only the game screen shows these controls, because they do not apply to a challenge. */
export const casualOptions = h(
  "fieldset",
  { "aria-label": t.options.label, hidden: "" },
  h("label", {}, t.options.lives, lives),
  h("label", { title: t.options.forgivingTip }, forgiving, t.options.forgiving),
  h("label", {}, coop, t.options.coop),
);

export const chosenPreset = () => PRESETS[sizes.selectedIndex] ?? "beginner";

export const chosenOptions = () => ({
  preset: chosenPreset(),
  lives: LIVES[lives.selectedIndex] ?? 1,
  forgiving: forgiving.checked,
  coop: coop.checked,
});

export function choosePreset(preset: string | null) {
  sizes.value = PRESETS.find((each) => each === preset) ?? "beginner";
}

/** Sets the controls to this game's options, unless the player has made choices of their own. */
export function suggestLike(game: Game) {
  if (localStorage.getItem(STORAGE_KEY) === null) choose(game);
}

/** Returns the names of the controls whose values this game does not have. */
export function differencesFrom(game: Game) {
  const chosen = chosenOptions();
  return [
    // No control can show a custom size, so it does not count as a difference.
    game.preset && game.preset !== chosen.preset ? [t.menu.size] : [],
    game.lives !== chosen.lives ? [t.options.lives] : [],
    game.forgiving !== chosen.forgiving ? [t.options.forgiving] : [],
    game.coop !== chosen.coop ? [t.options.coop] : [],
  ].flat();
}

export function onOptionsChange(listener: () => void) {
  for (const control of [sizes, casualOptions]) control.addEventListener("change", listener);
}

export function saveOptions() {
  const values = Object.entries(chosenOptions()).map(([name, value]) => [name, `${value}`]);
  localStorage.setItem(STORAGE_KEY, `${new URLSearchParams(values)}`);
}

export function restoreOptions() {
  const saved = new URLSearchParams(localStorage.getItem(STORAGE_KEY) ?? "");
  choose({
    preset: saved.get("preset"),
    lives: Number(saved.get("lives")),
    forgiving: saved.get("forgiving") === "true",
    coop: saved.get("coop") === "true",
  });
  onOptionsChange(saveOptions);
}

function choose(options: Pick<Game, "preset" | "lives" | "forgiving" | "coop">) {
  choosePreset(options.preset);
  lives.selectedIndex = Math.max(0, LIVES.indexOf(options.lives));
  forgiving.checked = options.forgiving;
  coop.checked = options.coop;
}
