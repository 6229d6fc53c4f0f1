// This screen steps through a finished game. For each move, it shows the position, why the move was
// good or bad, and any better move.

import type { Game, LogEntry, Review, ReviewedMove } from "minesweeper-client";
import { showAccount } from "../account";
import { onClick } from "../actions";
import { addressOf, parameter } from "../address";
import { h, note, scrollToOnPhone, setText, setTitle, sideCard } from "../dom";
import { startPuzzle } from "../menu";
import { choosePreset } from "../options";
import { Board, type Mark } from "../parts/board";
import { figureLine, resultFigures } from "../parts/measures";
import { type Comparison, MoveComparison } from "../parts/move-comparison";
import { service } from "../service";
import { format, lookUp, t } from "../text";

const verdictOf = ({ verdict }: ReviewedMove) =>
  lookUp(t.review.verdicts, verdict) ?? t.review.notJudged;

export async function showReview(screen: HTMLElement, id: string) {
  const path = { id };
  setTitle(t.review.title);
  const waiting = sideCard(t.review.title, note(t.review.loading));
  screen.append(waiting);
  const [game, review, log] = await Promise.all([
    service.call("GET /v1/games/{id}", { path }),
    service.call("GET /v1/games/{id}/review", { path }),
    wholeLog(id),
    showAccount(),
  ]).finally(() => waiting.remove());
  choosePreset(game.preset);
  const { moves } = review;
  if (!moves.length) return screen.append(sideCard(t.review.title, h("p", {}, t.review.noMoves)));
  const risky = moves.filter(({ verdict }) => verdict !== "safe");

  const board = new Board(game);
  board.table.ariaReadOnly = "true";
  const title = h("b", { role: "status" });
  const comparison = new MoveComparison(board, () => scrollToOnPhone(position));
  const slider = h("input", { type: "range", min: "1", max: `${moves.length}` });
  slider.ariaLabel = t.review.slider;
  const previous = h("button", {}, t.review.previous);
  const next = h("button", {}, t.review.next);
  const practise = h("button", { class: "primary" }, t.review.practise);
  const jumps = risky.map((move) => {
    const [number, risk] = [moves.indexOf(move) + 1, move.mine_probability];
    const name = h("span", {}, t.review.move(number, verdictOf(move)));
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
    slider.value = `${number}`;
    rememberMove(id, number);
    setText(title, t.review.moveOf(number, moves.length, verdictOf(move)));
    title.className = `headline ${move.verdict}`;
    comparison.show(comparisonOf(move, log, game));
    // Use `ariaDisabled`, because `disabled` would lose the keyboard focus at the first or last
    // move.
    previous.ariaDisabled = `${number === 1}`;
    next.ariaDisabled = `${number === moves.length}`;
    practise.hidden = !move.can_practise;
    const { best, version } = move;
    // Tell the puzzle roughly where to look, in case the board is larger than the screen.
    const near = [best?.row ?? 0, best?.col ?? 0].map((line) => line - (line % 3));
    onClick(practise, () => startPuzzle({ from_game: id, version }, { near: near.join("-") }));
    jumps.forEach((button, index) => (button.ariaCurrent = risky[index] === move ? "step" : null));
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
      comparison.element,
      h("div", { class: "tools" }, practise),
      h("h2", {}, t.review.wholeGame),
      h("p", {}, summary(review, risky.length)),
      h("p", { id: "figures", class: "note" }, figuresOf(game)),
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

/** Puts the move's number in the URL, so that a reload or the Back button returns to this move. */
function rememberMove(id: string, number: number) {
  try {
    history.replaceState(null, "", addressOf("review", id, { move: `${number}` }));
  } catch {
    // A browser may refuse frequent changes, as when the slider is dragged through a long game.
  }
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

function comparisonOf(move: ReviewedMove, log: LogEntry[], game: Game): Comparison {
  const { best, verdict, version } = move;
  const entry = log[version - 1];
  // Mark the mines that the move opened. A chord opens cells other than the one clicked.
  const hit = (entry?.changed ?? []).filter(({ symbol }) => symbol === "X");
  // The solver's choice is not always better than a guess that the player could not avoid.
  const other = verdict === "forced_guess" ? t.review.hint : t.review.better;
  return {
    position: boardBefore(version, log, game),
    played: move,
    best,
    labels: { played: t.review.played, best: other.label },
    leads: {
      played: entry?.action === "chord" ? t.review.chorded(move) : t.review.opened(move),
      best: best ? other.lead(best) : "",
    },
    marks: { played: hit.map((cell): Mark => [cell, "hit"]) },
  };
}

function figuresOf({ status, elapsed_ms, result }: Game) {
  // A lost game has no `result` on a server that hides its mines.
  const figures = result ? resultFigures(result) : [];
  return figureLine([t.game.watchedStatus[status], t.time(elapsed_ms), ...figures]);
}

function summary({ moves, loss }: Review, risky: number) {
  const safeMoves = t.review.safeMoves(moves.length - risky, moves.length);
  return t.sentences([lookUp(t.review.losses, loss) ?? "", safeMoves]);
}
