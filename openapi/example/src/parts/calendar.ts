// This module draws a calendar of the last 30 daily challenges. Each day links to its challenge,
// where the player can still play a board that they missed or lost.

import type { PlayedChallenge, Preset, Standing } from "minesweeper-client";
import { onClick } from "../actions";
import { h, note } from "../dom";
import { visit } from "../menu";
import { codeOf, showError } from "../messages";
import { service } from "../service";
import { format, lookUp, presetText, t } from "../text";

const DAYS = 30;
const DAY_MS = 86_400_000;
const A_MONDAY = Date.UTC(2024, 0, 1);
// Leave one of the client's connections free, so that a click never waits behind the calendar.
const LOOKUPS_AT_ONCE = 3;

/** Returns the calendar. An unplayed day links to its board of this `preset`. */
export function calendar(dailies: PlayedChallenge[], preset: Preset, now: number) {
  const dayAt = (n: number) => new Date(now - (DAYS - 1 - n) * DAY_MS);
  const days = Array.from({ length: DAYS }, (_, n) => new Day(dayAt(n), preset, dailies));
  const weekdays = Array.from({ length: 7 }, (_, n) =>
    h("span", { "aria-hidden": "true" }, format.weekday(new Date(A_MONDAY + n * DAY_MS))),
  );
  days[0]?.button.style.setProperty("grid-column", `${dayAt(0).getUTCDay() || 7}`);
  days.at(-1)?.button.setAttribute("aria-current", "date");

  // A past day has a board only if someone asked for it on that day, so each must be looked up.
  const unknown = days.slice(0, -1).filter((day) => !day.wasPlayed);
  const lookUpDays = async () => {
    for (let day = unknown.pop(); day; day = unknown.pop()) await day.findBoard();
  };
  for (const day of unknown) day.button.disabled = true;
  for (let n = 0; n < LOOKUPS_AT_ONCE; n++) lookUpDays().catch(showError);

  return h(
    "div",
    { class: "calendar", role: "group", "aria-label": t.calendar.label },
    note(`${presetText(preset)} · ${format.dayRange(dayAt(0), dayAt(DAYS - 1))}`),
    ...weekdays,
    ...days.map(({ button }) => button),
  );
}

class Day {
  readonly button = h("button");
  readonly wasPlayed: boolean;
  private readonly date: string;

  constructor(
    private readonly day: Date,
    private readonly preset: Preset,
    dailies: PlayedChallenge[],
  ) {
    this.date = day.toISOString().slice(0, 10);
    // Opening a daily enters it, but only a move counts as a try.
    const tries = dailies.filter(
      ({ challenge, standing }) => challenge.date === this.date && standing.status !== "ready",
    );
    // Each board size has its own daily challenge. A win in any of them marks the day as won.
    const shown = tries.find(({ standing }) => standing.rank) ?? tries[0];
    this.wasPlayed = Boolean(shown);
    this.button.append(format.number(day.getUTCDate()));
    if (shown) this.show(shown.standing.rank ? "won" : "tried", tryText(shown.standing));
    else this.show("missed", t.calendar.notPlayed);
    onClick(this.button, async () =>
      visit("challenge", (shown?.challenge ?? (await this.read())).id),
    );
  }

  async findBoard() {
    try {
      await this.read();
      this.button.disabled = false;
    } catch (error) {
      if (codeOf(error) !== "challenge_not_found") throw error;
      this.show("no-board", t.calendar.noBoard);
    }
  }

  private read() {
    const options = { path: { preset: this.preset }, query: { date: this.date } };
    return service.call("GET /v1/challenges/daily/{preset}", options);
  }

  private show(look: string, state: string) {
    this.button.className = look;
    this.button.title = this.button.ariaLabel = t.calendar.day(this.day, state);
  }
}

function tryText({ rank, time_ms, status }: Standing) {
  if (rank && time_ms) return t.calendar.won(time_ms, rank);
  return lookUp(t.calendar.tried, status) ?? t.calendar.unfinished;
}
