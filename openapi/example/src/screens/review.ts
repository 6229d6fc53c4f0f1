// This screen steps through a finished game. For each move, it shows the position, the move that
// was played, and any better move.

import type { LogEntry, Review, ReviewedMove } from "minesweeper-client";
import { showAccount } from "../account";
import { onClick } from "../actions";
import { addressOf, parameter } from "../address";
import { h, scrollToOnPhone, setText, setTitle, sideCard } from "../dom";
import { startPuzzle } from "../menu";
import { choosePreset } from "../options";
import { Board, type Mark, marksOf } from "../parts/board";
import { service } from "../service";
import { format, lookUp, t } from "../text";

const verdictOf = ({ verdict }: ReviewedMove) =>
  lookUp(t.review.verdicts, verdict) ?? { name: t.review.notJudged, meaning: "" };
// If the best move is a guess, the service can make a puzzle only if that guess has a `win_chance`.
const makesPuzzle = ({ verdict, best }: ReviewedMove) =>
  ["needless_guess", "blunder"].includes(verdict) &&
  Boolean(best && (best.technique !== "guess" || best.win_chance));

export async function showReview(screen: HTMLElement, id: string) {
  const path = { id };
  const [game, review, log] = await Promise.all([
    service.call("GET /v1/games/{id}", { path }),
    service.call("GET /v1/games/{id}/review", { path }),
    wholeLog(id),
    showAccount(),
  ]);
  choosePreset(game.preset);
  setTitle(t.review.title);
  const { moves } = review;
  if (!moves.length) return screen.append(sideCard(t.review.title, h("p", {}, t.review.noMoves)));
  const risky = moves.filter(({ verdict }) => verdict !== "safe");

  const board = new Board(game);
  board.table.ariaReadOnly = "true";
  const title = h("b", { role: "status" });
  const words = h("p", { id: "verdict", "aria-live": "polite" });
  const advice = h("p", { id: "better", class: "advice", "aria-live": "polite" });
  const slider = h("input", { type: "range", min: "1", max: `${moves.length}` });
  slider.ariaLabel = t.review.slider;
  const previous = h("button", {}, t.review.previous);
  const next = h("button", {}, t.review.next);
  const practise = h("button", { class: "primary" }, t.review.practise);
  const showBetter = h("button", {}, t.review.showBetter);
  const jumps = risky.map((move) => {
    const [number, risk] = [moves.indexOf(move) + 1, move.mine_probability];
    const name = h("span", {}, t.review.move(number, verdictOf(move).name));
    const button = h(
      "button",
      { class: move.verdict },
      name,
      risk === null ? "" : format.percent(risk),
    );
    button.onclick = () => {
      goTo(number);
      scrollToOnPhone(position);
    };
    return button;
  });

  function goTo(number: number) {
    const move = moves[number - 1];
    if (!move) return;
    const entry = log[move.version - 1];
    const before = boardBefore(move.version, log, game);
    slider.value = `${number}`;
    // Put the move's number in the URL, so that a reload or the Back button returns to this move.
    history.replaceState(null, "", addressOf("review", id, { move: `${number}` }));
    setText(title, t.review.moveOf(number, moves.length, verdictOf(move).name));
    title.className = `headline ${move.verdict}`;
    setText(words, playedText(move, entry, number === 1));
    setText(advice, adviceText(move, before));
    // Highlight the mines that the move opened. A chord opens cells other than the one clicked.
    const hit = (entry?.changed ?? []).filter(({ symbol }) => symbol === "X");
    const hitMarks = hit.map((cell): Mark => [cell, "hit"]);
    board.draw(before, [...marksOf(move.best), ...hitMarks, [move, "chosen"]]);
    // Use `ariaDisabled`, because `disabled` would lose the keyboard focus at the first or last
    // move.
    previous.ariaDisabled = `${number === 1}`;
    next.ariaDisabled = `${number === moves.length}`;
    practise.hidden = !makesPuzzle(move);
    const { best, version } = move;
    // Tell the puzzle roughly where to look, in case the board is larger than the screen.
    const near = [best?.row ?? 0, best?.col ?? 0].map((line) => line - (line % 3));
    onClick(practise, () => startPuzzle({ from_game: id, version }, { near: near.join("-") }));
    jumps.forEach((button, index) => (button.ariaCurrent = risky[index] === move ? "step" : null));
    board.centreOn(move, best);
    showBetter.hidden = !best || board.shows(best);
    showBetter.onclick = () => {
      board.centreOn(best ?? move);
      scrollToOnPhone(position);
    };
  }

  previous.onclick = () => goTo(slider.valueAsNumber - 1);
  next.onclick = () => goTo(slider.valueAsNumber + 1);
  slider.oninput = () => goTo(slider.valueAsNumber);
  const position = h(
    "section",
    { class: "card game coach", "aria-label": t.review.position },
    title,
    board.element,
    h("div", { class: "tools" }, previous, slider, next),
  );
  screen.append(
    position,
    h(
      "section",
      { class: "card side", "aria-label": t.review.title },
      words,
      advice,
      h("div", { class: "tools" }, showBetter, practise),
      h("h2", {}, t.review.wholeGame),
      h("p", {}, summary(review, risky.length)),
      h("div", { class: "choices" }, ...jumps),
    ),
  );
  // Start at the move that the URL names. By default, start at the last move that was not safe.
  const named = Number(parameter("move"));
  const lastRisky = moves.map(({ verdict }) => verdict !== "safe").lastIndexOf(true) + 1;
  goTo(moves[named - 1] ? named : Math.max(1, lastRisky));
  slider.focus({ preventScroll: true });
  scrollToOnPhone(position);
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

function playedText(move: ReviewedMove, entry: LogEntry | undefined, isFirst: boolean) {
  const isProtected = isFirst && move.verdict === "safe";
  return t.sentences([
    entry?.action === "chord" ? t.review.chorded(move) : t.review.opened(move),
    move.mine_probability ? t.review.risk(move.mine_probability) : "",
    isProtected ? t.review.firstCell : verdictOf(move).meaning,
  ]);
}

function adviceText({ best, row, col, verdict }: ReviewedMove, board: string[]) {
  if (!best) return "";
  const { explanation } = best;
  if (best.row === row && best.col === col) return t.sentences([t.review.hintAgrees, explanation]);
  const lead = verdict === "forced_guess" ? t.review.hintPrefers(best) : t.review.better(best);
  const isWrongFlag = board[best.row]?.[best.col] === "#" && !best.mine_probability;
  return t.sentences([lead, isWrongFlag ? t.review.wrongFlag : "", explanation]);
}

function summary({ moves, loss }: Review, risky: number) {
  const safeMoves = t.review.safeMoves(moves.length - risky, moves.length);
  return t.sentences([lookUp(t.review.losses, loss) ?? "", safeMoves]);
}
