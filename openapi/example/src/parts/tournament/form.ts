// This form creates a tournament.

import { onSubmit } from "../../actions";
import { h, note } from "../../dom";
import { visit } from "../../menu";
import { chosenPreset, PRESETS } from "../../options";
import { service } from "../../service";
import { t } from "../../text";
import { saveCodes } from "./hosting";

const DURATIONS_IN_HOURS = [1, 3, 24, 48, 7 * 24, 30 * 24];
const DEFAULT_HOURS = 24;
// These are the service's limits. With them, the browser can point at the field that is wrong.
const [MAX_BOARDS, MAX_NO_GUESS_BOARDS, MAX_SEATS] = [10_000, 100, 1000];

const field = (label: string, control: HTMLElement) => h("label", {}, label, control);
const check = (label: string, box: HTMLElement) => h("label", { class: "check" }, box, label);
const count = (attributes = {}) => h("input", { type: "number", min: "1", ...attributes });
const checkbox = () => h("input", { type: "checkbox" });

export function tournamentForm() {
  const words = t.newTournament;
  const name = h("input", { maxlength: "64" });
  const size = h("select", {}, ...PRESETS.map((preset) => new Option(t.presets[preset], preset)));
  const boards = count({ value: "10", required: "" });
  const durations = DURATIONS_IN_HOURS.map((hours) => new Option(words.hours(hours), `${hours}`));
  const duration = h("select", {}, ...durations);
  const opensAt = h("input", { type: "datetime-local", max: "9999-12-31T23:59" });
  const counted = count({ placeholder: words.allCount });
  const seats = count({ max: `${MAX_SEATS}`, placeholder: words.noSeats });
  const [sameBoards, noGuess, bots] = [checkbox(), checkbox(), checkbox()];
  const create = h("button", { class: "primary" }, words.create);
  size.value = chosenPreset();
  duration.value = `${DEFAULT_HOURS}`;

  const rare = h(
    "div",
    { class: "fields" },
    h("div", {}, field(words.opensAt, opensAt), note(words.opensAtTip)),
    field(words.counted, counted),
    h("div", {}, field(words.seats, seats), note(words.seatsTip)),
    check(words.sameBoards, sameBoards),
    check(t.rankings.noGuess, noGuess),
    check(words.bots, bots),
  );
  const more = h("details", {}, h("summary", {}, words.more), rare);
  const form = h(
    "form",
    { class: "fields" },
    field(words.name, name),
    field(t.menu.size, size),
    field(words.boards, boards),
    field(words.duration, duration),
    more,
    create,
  );

  function applyLimits() {
    boards.max = `${noGuess.checked ? MAX_NO_GUESS_BOARDS : MAX_BOARDS}`;
    counted.max = boards.value;
    seats.setCustomValidity(sameBoards.checked && !seats.value ? words.needsSeats : "");
  }
  form.oninput = applyLimits;
  applyLimits();
  // The browser cannot point at a field that is folded away.
  rare.addEventListener("invalid", () => (more.open = true), { capture: true });

  onSubmit(form, create, async () => {
    const body = {
      name: name.value.trim() || undefined,
      preset: PRESETS[size.selectedIndex],
      boards: boards.valueAsNumber,
      duration_s: Number(duration.value) * 3600,
      // The field's value has no time zone, so `Date` takes it as local time.
      opens_at: opensAt.value ? new Date(opensAt.value).toISOString() : undefined,
      counted: counted.valueAsNumber || undefined,
      seats: seats.valueAsNumber || undefined,
      same_boards: sameBoards.checked,
      no_guess: noGuess.checked,
      bots: bots.checked,
    };
    await service.ensurePlayer();
    const created = await service.call("POST /v1/tournaments", { body });
    saveCodes(created);
    visit("tournament", created.id);
  });
  return form;
}
