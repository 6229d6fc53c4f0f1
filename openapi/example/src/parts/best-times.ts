// This module draws a player's personal bests on one leaderboard as a step chart.

import type { PersonalRecord } from "minesweeper-client";
import { h } from "../dom";
import { format, lookUp, presetText, t } from "../text";

const [WIDTH, HEIGHT] = [300, 130];
const PLOT = { left: 52, right: WIDTH - 10, top: 12, bottom: HEIGHT - 26 };

export function bestTimes({ preset, no_guess, first_click, rank, total, history }: PersonalRecord) {
  const wins = history
    .map((win) => ({ at: Date.parse(win.finished_at), ms: win.elapsed_ms }))
    .reverse();
  const [first, last] = [wins[0], wins.at(-1)];
  if (!first || !last) return "";
  const x = scale(first.at, last.at, PLOT.left + 6, PLOT.right);
  const y = scale(first.ms, last.ms, PLOT.top, PLOT.bottom);
  const steps = wins.map(({ at, ms }, n) => (n ? `H${x(at)}V${y(ms)}` : `M${x(at)} ${y(ms)}`));
  const describe = ({ at, ms }: typeof first) => t.profile.best(ms, new Date(at));
  const chart = svg(
    "svg",
    {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": t.profile.chart(describe(first), describe(last)),
    },
    ...[first, last].flatMap(({ at, ms }, isLast) => [
      svg("path", { class: "grid", d: `M${PLOT.left} ${y(ms)}H${PLOT.right}` }),
      svg("text", { x: PLOT.left - 4, y: y(ms) + 4, "text-anchor": "end" }, t.profile.axisTime(ms)),
      svg(
        "text",
        {
          x: isLast ? PLOT.right : PLOT.left,
          y: HEIGHT - 6,
          "text-anchor": isLast ? "end" : "start",
        },
        format.date(new Date(at)),
      ),
    ]),
    svg("path", { class: "line", d: steps.join("") }),
    ...wins.map((win) =>
      svg("circle", { cx: x(win.at), cy: y(win.ms), r: 3.5 }, svg("title", {}, describe(win))),
    ),
  );
  const rule = no_guess ? t.profile.noGuess : (lookUp(t.profile.firstClicks, first_click) ?? "");
  const place = rank ? t.profile.rank(rank, total) : t.profile.needsName;
  const caption = h(
    "figcaption",
    {},
    h("b", {}, t.phrases([presetText(preset), rule])),
    h("span", { class: "note" }, t.phrases([t.time(last.ms), place])),
  );
  // A line needs at least two points, so a single win gets no chart.
  return h("figure", { class: "best-times" }, caption, wins.length > 1 ? chart : "");
}

function scale(from: number, to: number, start: number, end: number) {
  return (value: number) => start + ((end - start) * (value - from)) / (to - from || 1);
}

function svg(
  tag: string,
  attributes: Record<string, string | number>,
  ...children: (Node | string)[]
) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}
