// A measure is what wins are ranked by: time, speed or efficiency. This module words a game's
// figures, and has the controls that choose a measure.

import type { Measure, PersonalBest, Result } from "minesweeper-client";
import { parameter } from "../address";
import { h } from "../dom";
import { t } from "../text";
import { switcher } from "./switcher";

const MEASURES: Measure[] = ["time", "speed", "efficiency"];
const FIELDS = { time: "elapsed_ms", speed: "bbbv_per_second", efficiency: "efficiency" } as const;

type Win = Pick<PersonalBest, (typeof FIELDS)[Measure] | "no_flags">;

/** Returns a win's value by this measure. A win of 0 ms or of an old release may have none. */
export const valueOf = (win: Win, by: Measure) => win[FIELDS[by]];

export function scoreText(win: Win, by: Measure) {
  const value = valueOf(win, by);
  return value === null ? "" : t.measures.values[by](value);
}

/** Joins figures into a line that wraps only between two of them. */
export function figureLine(figures: string[]) {
  const parts = figures.filter(Boolean).map((figure) => h("span", {}, figure));
  const separated = parts.flatMap((part, index) => (index ? ["\u00a0· ", part] : [part]));
  return h("span", { class: "figures" }, ...separated);
}

/** Returns the figures of a win, except the one that it is ranked by. */
export function otherFigures(win: Win, by: Measure) {
  const others = MEASURES.filter((each) => each !== by).map((each) => scoreText(win, each));
  return [...others, win.no_flags ? t.measures.withoutFlags : ""];
}

/** Returns the figures of a finished game, except its time. */
export function resultFigures(result: Result) {
  const work = t.measures.bbbv(result.solved_bbbv, result.bbbv);
  return [work, ...otherFigures({ ...result, elapsed_ms: 0 }, "time")];
}

/** Creates the controls for `by` and `no_flags`. They start with the values in the page's URL. */
export function measureControls(onChange: () => void) {
  let by = MEASURES.find((each) => each === parameter("by")) ?? "time";
  const measures = switcher(t.measures.label, MEASURES, t.measures.names, (chosen) => {
    measures.show((by = chosen));
    onChange();
  });
  measures.show(by);
  const noFlags = h("input", { type: "checkbox" });
  noFlags.checked = parameter("no_flags") === "true";
  noFlags.onchange = onChange;
  return {
    measures: measures.element,
    noFlags: h("label", { class: "check" }, noFlags, t.measures.noFlags),
    query: () => ({ by, no_flags: noFlags.checked }),
  };
}
