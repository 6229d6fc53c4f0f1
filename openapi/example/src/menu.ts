import type { Challenge, NewPuzzle, Preset } from "minesweeper-client";
import { addressOf } from "./address";
import { byId } from "./dom";
import { onClick } from "./messages";
import { service } from "./service";

const PRESETS: Preset[] = ["beginner", "intermediate", "expert"];

const sizes = byId("size", HTMLSelectElement);
const chosenPreset = () => PRESETS[sizes.selectedIndex] ?? "beginner";

export function choosePreset(preset: string | null) {
  sizes.value = preset ?? "beginner";
}

export async function newGameAddress() {
  const body = { preset: chosenPreset(), protect_flags: true };
  return addressOf("game", (await service.call("POST /v1/games", { body })).id);
}

export async function startNewGame() {
  location.assign(await newGameAddress());
}

export async function startPuzzle(body: NewPuzzle) {
  // Only a player has a path through the themes.
  if (!body.from_game && !service.token) await service.ensurePlayer();
  location.assign(addressOf("puzzle", (await service.call("POST /v1/puzzles", { body })).id));
}

export function showMenu() {
  const visit = ({ id }: Challenge) => location.assign(addressOf("challenge", id));
  for (const preset of PRESETS) sizes.add(new Option(preset));
  onClick(byId("new-game"), startNewGame);
  onClick(byId("train"), () => startPuzzle({}));
  onClick(byId("daily"), async () => {
    const path = { preset: chosenPreset() };
    visit(await service.call("GET /v1/challenges/daily/{preset}", { path }));
  });
  onClick(byId("race"), async () => {
    await service.ensurePlayer();
    const preset = chosenPreset();
    visit(await service.call("POST /v1/challenges", { body: { kind: "race", preset } }));
  });
}
