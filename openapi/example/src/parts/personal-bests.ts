// This card shows a player's personal bests, with a step chart for each leaderboard.

import type { Measure, PersonalRecord } from "minesweeper-client";
import { addressOf } from "../address";
import { h, note, sideCard } from "../dom";
import { showError } from "../messages";
import { service } from "../service";
import { format, lookUp, presetText, t } from "../text";
import { figureLine, measureControls, otherFigures, valueOf } from "./measures";

const [WIDTH, HEIGHT] = [300, 130];
const PLOT = { left: 52, right: WIDTH - 10, top: 12, bottom: HEIGHT - 26 };

export function personalBests() {
  const choice = measureControls(draw);
  const records = h("div");

  function draw() {
    const query = choice.query();
    history.replaceState(null, "", addressOf("profile", "me", query));
    // Each choice gets a new list, so a slow reply to an earlier choice can never be shown.
    const list = h("div", { class: "rows" }, note(t.rankings.loading));
    records.replaceChildren(list);
    const whenEmpty = note(query.no_flags ? t.profile.noFlaglessBests : t.profile.noBests);
    service
      .call("GET /v1/players/me/records", { query })
      .then(({ items }) => items.map((each) => figure(each, query.by)))
      .then((figures) => (figures.length ? figures : [whenEmpty]))
      .catch(showError)
      .then((rows = []) => list.replaceChildren(...rows));
  }

  draw();
  return sideCard(t.profile.bests, choice.measures, choice.noFlags, records);
}

function figure(record: PersonalRecord, by: Measure) {
  const { preset, no_guess, first_click, rank, total, history } = record;
  const wins = history
    .map((win) => ({ ...win, at: Date.parse(win.finished_at), value: valueOf(win, by) ?? 0 }))
    .reverse();
  const [first, last] = [wins[0], wins.at(-1)];
  if (!first || !last) return "";
  const x = scale(first.at, last.at, PLOT.left + 6, PLOT.right);
  const [low, high] = [Math.min(first.value, last.value), Math.max(first.value, last.value)];
  const y = scale(high, low, PLOT.top, PLOT.bottom);
  const steps = wins.map(({ at, value }, n) =>
    n ? `H${x(at)}V${y(value)}` : `M${x(at)} ${y(value)}`,
  );
  const [score, axis] = [t.measures.values[by], t.profile.axis[by]];
  const describe = ({ at, value }: typeof first) => t.profile.best(score(value), new Date(at));
  const chart = svg(
    "svg",
    {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": t.profile.chart(describe(first), describe(last)),
    },
    ...[first, last].flatMap(({ at, value }, isLast) => [
      svg("path", { class: "grid", d: `M${PLOT.left} ${y(value)}H${PLOT.right}` }),
      svg("text", { x: PLOT.left - 4, y: y(value) + 4, "text-anchor": "end" }, axis(value)),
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
      svg("circle", { cx: x(win.at), cy: y(win.value), r: 3.5 }, svg("title", {}, describe(win))),
    ),
  );
  const rule = no_guess ? t.profile.noGuess : (lookUp(t.profile.firstClicks, first_click) ?? "");
  const place = rank ? t.profile.rank(rank, total) : t.profile.needsName;
  const caption = h(
    "figcaption",
    {},
    h("b", {}, t.phrases([presetText(preset), rule])),
    h("span", { class: "note" }, t.phrases([score(last.value), place])),
    h("span", { class: "note" }, figureLine(otherFigures(last, by))),
  );
  // A line needs at least two points, so a single win gets no chart.
  return h("figure", { class: "record" }, caption, wins.length > 1 ? chart : "");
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
