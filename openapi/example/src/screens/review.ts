// A finished game, move by move: each position, what was played, and what was better.

import type { LogEntry, Review, ReviewedMove } from "minesweeper-client";
import { showAccount } from "../account";
import { h, setText } from "../dom";
import { choosePreset, startPuzzle } from "../menu";
import { onClick } from "../messages";
import { Board, marksOf } from "../parts/board";
import { service } from "../service";
import { percentText, placeText } from "../words";

const VERDICTS: Record<string, [name: string, meaning: string]> = {
  safe: ["Safe", "The numbers proved it."],
  forced_guess: ["Forced guess", "There was no way around a guess."],
  poor_guess: ["Poor guess", "A guess was needed, but a much safer one was there."],
  needless_guess: ["Needless guess", "Another cell was certain to be safe."],
  blunder: ["Blunder", "The numbers proved a mine."],
};
const LOSSES: Record<string, string> = {
  unlucky: "This loss was bad luck.",
  avoidable: "This loss could have been avoided.",
};

// A later release may have more verdicts.
const verdictOf = (move: ReviewedMove) => VERDICTS[move.verdict] ?? ["Not judged", ""];
const makesPuzzle = ({ verdict }: ReviewedMove) => ["needless_guess", "blunder"].includes(verdict);

export async function showReview(screen: HTMLElement, id: string) {
  const path = { id };
  const [game, review, log] = await Promise.all([
    service.call("GET /v1/games/{id}", { path }),
    service.call("GET /v1/games/{id}/review", { path }),
    wholeLog(id),
    showAccount(),
  ]);
  choosePreset(game.preset);
  const { moves } = review;
  const risky = moves.filter(({ verdict }) => verdict !== "safe");

  const board = new Board(game);
  board.table.ariaReadOnly = "true";
  const title = h("b", { role: "status" });
  const words = h("p", { id: "verdict", "aria-live": "polite" });
  const advice = h("p", { id: "better", class: "advice", "aria-live": "polite" });
  const slider = h("input", { type: "range", min: "1", max: `${moves.length}` });
  slider.ariaLabel = "Move";
  const previous = h("button", {}, "Previous");
  const next = h("button", {}, "Next");
  const practise = h("button", { class: "primary" }, "Practise this position");
  const jumps = risky.map((move) => {
    const [number, risk] = [moves.indexOf(move) + 1, move.mine_probability];
    const name = h("span", {}, `Move ${number}: ${verdictOf(move)[0]}`);
    const button = h(
      "button",
      { class: move.verdict },
      name,
      risk === null ? "" : percentText(risk),
    );
    button.onclick = () => goTo(number);
    return button;
  });

  function goTo(number: number) {
    const move = moves[number - 1];
    if (!move) return;
    const [name, meaning] = verdictOf(move);
    const risk = move.mine_probability
      ? `, at a risk of ${percentText(move.mine_probability)}`
      : "";
    slider.value = `${number}`;
    setText(title, `Move ${number} of ${moves.length}: ${name}`);
    title.className = `headline ${move.verdict}`;
    setText(words, `Played: ${placeText(move)} (the dot)${risk}. ${meaning}`);
    setText(advice, adviceText(move));
    board.draw(boardBefore(move.version, log, game), [...marksOf(move.best), [move, "chosen"]]);
    // Not `disabled`, which would drop the keyboard's focus at either end.
    previous.ariaDisabled = `${number === 1}`;
    next.ariaDisabled = `${number === moves.length}`;
    practise.hidden = !makesPuzzle(move);
    onClick(practise, () => startPuzzle({ from_game: id, version: move.version }));
    jumps.forEach((button, index) => (button.ariaCurrent = risky[index] === move ? "step" : null));
    board.scrollTo(move.best ?? move);
  }

  previous.onclick = () => goTo(slider.valueAsNumber - 1);
  next.onclick = () => goTo(slider.valueAsNumber + 1);
  slider.oninput = () => goTo(slider.valueAsNumber);
  screen.append(
    h(
      "section",
      { class: "card game", "aria-label": "Position" },
      title,
      h("div", { class: "scroller" }, board.table),
      h("div", { class: "tools" }, previous, slider, next),
    ),
    h(
      "section",
      { class: "card side", "aria-label": "Review" },
      words,
      advice,
      h("div", { class: "tools" }, practise),
      h("h2", {}, "The whole game"),
      h("p", {}, summary(review, risky.length)),
      h("div", { class: "choices" }, ...jumps),
    ),
  );
  // The move that most needs a look: the last that was not safe.
  goTo(Math.max(1, moves.map(({ verdict }) => verdict !== "safe").lastIndexOf(true) + 1));
}

async function wholeLog(id: string) {
  const entries: LogEntry[] = [];
  const options = { path: { id }, query: { limit: 1000 } };
  for await (const page of service.pages("GET /v1/games/{id}/moves", options)) {
    entries.push(...page.items);
  }
  return entries;
}

function boardBefore(version: number, log: LogEntry[], size: { rows: number; cols: number }) {
  const cells = Array.from({ length: size.rows }, () => Array<string>(size.cols).fill("*"));
  for (const entry of log.filter((each) => each.version < version)) {
    for (const { row, col, symbol } of entry.changed) cells[row]?.splice(col, 1, symbol);
  }
  return cells.map((line) => line.join(""));
}

function adviceText({ best, row, col, verdict }: ReviewedMove) {
  if (!best) return "";
  if (best.row === row && best.col === col)
    return `A hint would have said the same. ${best.explanation}`;
  const lead = verdict === "forced_guess" ? "A hint would have chosen" : "Better:";
  return `${lead} ${placeText(best)} (the ring). ${best.explanation}`;
}

function summary({ moves, loss }: Review, risky: number) {
  const safe = `${moves.length - risky} of ${moves.length} moves were safe.`;
  return `${LOSSES[loss ?? ""] ?? ""} ${safe}`;
}
