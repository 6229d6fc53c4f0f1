// This part explains a move that was played, and the move that the solver advises. Both of the
// service's explanations speak of "this cell" and "the highlighted numbers". So only one move is
// shown at a time, and the board marks only the cells that its explanation means.

import type { Advice, Cell, PositionVerdict } from "minesweeper-client";
import { h, setText } from "../dom";
import { lookUp, t } from "../text";
import { type Board, type Mark, marksOf } from "./board";
import { switcher } from "./switcher";

type Side = "played" | "best";

export interface Comparison {
  /** This is the board before the move. */
  position: string[];
  played: Omit<PositionVerdict, "board" | "best">;
  best: Advice | null;
  /** Each side has a label for its button, and a sentence that says where its cell is. */
  labels: Record<Side, string>;
  leads: Record<Side, string>;
  /** These marks are drawn in addition to the side's own. */
  marks: Partial<Record<Side, Mark[]>>;
}

const isSame = (one: Cell, other: Cell | null) => one.row === other?.row && one.col === other.col;

export class MoveComparison {
  private readonly labels = { played: h("span"), best: h("span") };
  private readonly sides = switcher(t.comparison.label, ["played", "best"], this.labels, (side) => {
    this.draw(side);
    this.onSwitch();
  });
  private readonly words = h("p", { id: "verdict", class: "advice", "aria-live": "polite" });
  readonly element = h("div", { class: "comparison" }, this.sides.element, this.words);
  private shown?: Comparison;

  constructor(
    private readonly board: Board,
    private readonly onSwitch: () => void,
  ) {
    this.sides.element.hidden = true;
  }

  /** Shows the move that was played, and offers the best move if that is another one. */
  show(comparison: Comparison) {
    this.shown = comparison;
    const { played, best, labels } = comparison;
    this.sides.element.hidden = !best || isSame(played, best);
    this.labels.played.replaceChildren(labels.played, winChance(played));
    this.labels.best.replaceChildren(labels.best, best ? winChance(best) : "");
    this.draw("played");
  }

  private draw(side: Side) {
    if (!this.shown) return;
    const { position, played, best, leads, marks } = this.shown;
    const view = side === "best" && best ? bestView(best, position) : playedView(played, best);
    this.sides.show(side);
    setText(this.words, t.sentences([leads[side], ...view.sentences]));
    this.words.dataset.tone = view.tone;
    this.board.draw(position, [...(marks[side] ?? []), ...view.marks]);
    this.board.centreOn(view.cell, farthest(view.cell, view.marks));
  }
}

function winChance({ win_chance }: { win_chance: number | null }) {
  return win_chance === null ? "" : h("small", {}, " ", t.comparison.winChance(win_chance));
}

/** The `tone` of a view gives its text the colour of the numbers that it highlights. */
function playedView(cell: Comparison["played"], best: Advice | null) {
  const dot: Mark = [cell, "chosen"];
  const agrees = isSame(cell, best);
  if (cell.explanation) {
    const marks = [...cell.evidence.map((each): Mark => [each, "proof"]), dot];
    const sentences = [cell.explanation, agrees ? t.comparison.hintAgrees : ""];
    return { cell, marks, sentences, tone: cell.evidence.length ? "proof" : "plain" };
  }
  // A safe move has no explanation of its own, but the advice for the same cell is one.
  if (best && agrees) return { ...bestView(best, []), marks: [...marksOf(best), dot] };
  const technique = lookUp(t.comparison.techniques, cell.technique) ?? t.comparison.safe;
  return { cell, marks: [dot], sentences: [technique], tone: "plain" };
}

function bestView(cell: Advice, position: string[]) {
  const isWrongFlag = position[cell.row]?.[cell.col] === "#" && !cell.mine_probability;
  const sentences = [isWrongFlag ? t.comparison.wrongFlag : "", cell.explanation];
  return { cell, marks: marksOf(cell), sentences, tone: "evidence" };
}

function farthest(from: Cell, marks: Mark[]) {
  const distance = ({ row, col }: Cell) => Math.hypot(row - from.row, col - from.col);
  return marks.map(([cell]) => cell).sort((a, b) => distance(b) - distance(a))[0];
}
