// This is the training screen. It shows one puzzle, and the player's progress through the themes.

import type { Cell, PositionVerdict, Puzzle, Theme, Training } from "minesweeper-client";
import { showAccount } from "../account";
import { onClick } from "../actions";
import { parameter } from "../address";
import { h, note, scrollToOnPhone, setText, setTitle, sideCard } from "../dom";
import { startPuzzle } from "../menu";
import { clearError, showError } from "../messages";
import { Board, type Mark } from "../parts/board";
import { type Comparison, MoveComparison } from "../parts/move-comparison";
import { service } from "../service";
import { t } from "../text";

const THEMES: Record<Theme, { name: string; tip: string }> = t.themes;
const UNTRIED = { solved: 0, attempts: 0, mastered: false, recent: [] };

// A later release may add themes that this page does not know.
const isKnown = (theme: string): theme is Theme => theme in THEMES;
const wordsOf = (theme: string) => (isKnown(theme) ? THEMES[theme] : { name: theme, tip: "" });
const train = (theme: string) => startPuzzle(isKnown(theme) ? { theme } : {});

export async function showPuzzle(screen: HTMLElement, id: string) {
  const [player, first] = await Promise.all([
    showAccount(),
    service.call("GET /v1/puzzles/{id}", { path: { id } }),
  ]);
  const isOthers = first.player_id !== null && first.player_id !== player?.id;
  let [puzzle, isAnswering] = [first, false];
  let training: Training | undefined;

  const board = new Board(first, (action, cell) => action === "reveal" && answer(cell));
  const headline = h("b", { role: "status" });
  const question = h("p", { id: "question" });
  const comparison = new MoveComparison(board, () => scrollToOnPhone(card));
  const next = h("button", { class: "primary" }, t.puzzle.next);
  const news = h("p", { id: "news", "aria-live": "polite" });
  const themes = h("div", { class: "choices" });

  const isMastered = () =>
    training?.items.some((each) => each.theme === first.theme && each.mastered);

  async function answer({ row, col }: Cell) {
    // Ignore a click on a flag or an opened mine. Both are known mines, so the click is an
    // accident.
    if (isOthers || isAnswering || puzzle.status !== "open" || puzzle.board[row]?.[col] !== "*")
      return;
    isAnswering = true;
    clearError();
    board.draw(puzzle.board, [[{ row, col }, "chosen"]]);
    try {
      const [wasMastered, options] = [isMastered(), { path: { id }, body: { row, col } }];
      puzzle = await service.call("POST /v1/puzzles/{id}/answer", options);
      draw();
      // Do not scroll to the button, so that the board and the verdict stay in view.
      next.focus({ preventScroll: true });
      await readTraining();
      const isNew = isMastered() && !wasMastered;
      if (isNew) setText(news, t.puzzle.newlyMastered(wordsOf(first.theme).name));
    } catch (error) {
      showError(error);
      draw();
    }
    isAnswering = false;
  }

  async function readTraining() {
    training = player && (await service.call("GET /v1/players/me/training"));
    const items = training?.items ?? Object.keys(THEMES).map((theme) => ({ theme, ...UNTRIED }));
    themes.replaceChildren(
      ...items.map(({ theme, solved, attempts, mastered, recent }) => {
        const tally = attempts ? t.puzzle.score(solved, attempts) : "";
        const score = mastered ? t.puzzle.mastered : tally;
        const button = h("button", {}, h("span", {}, wordsOf(theme).name), score);
        if (recent.length) button.append(recentAnswers(recent));
        button.classList.toggle("mastered", mastered);
        button.ariaCurrent = theme === first.theme ? "step" : null;
        onClick(button, () => train(theme));
        return button;
      }),
    );
  }

  function draw() {
    const isOpen = puzzle.status === "open";
    const left = puzzle.mines - puzzle.board.join("").replace(/[^#X]/g, "").length;
    const theme = t.puzzle.heading(wordsOf(puzzle.theme).name, left);
    if (puzzle.answer_verdict) comparison.show(comparisonOf(puzzle, puzzle.answer_verdict));
    else board.draw(puzzle.board, []);
    board.table.ariaReadOnly = `${isOthers || !isOpen}`;
    const verdict = puzzle.status === "solved" ? t.puzzle.solved : t.puzzle.failed;
    setText(headline, isOpen ? theme : verdict);
    headline.className = `headline ${puzzle.status}`;
    setText(question, isOthers && isOpen ? t.puzzle.notYours : questionText(puzzle));
    next.hidden = isOpen && !isOthers;
  }

  // Stay on this theme until the player has mastered it. Then let the service choose the next one.
  onClick(next, async () => {
    // The last answer may have mastered the theme, and its progress may not have arrived yet.
    await readTraining();
    await (isMastered() ? startPuzzle({}) : train(first.theme));
  });
  const card = h("section", { class: "card game coach", "aria-label": t.puzzle.label });
  const tools = h("div", { class: "tools" }, next);
  card.append(headline, board.element, comparison.element, question, news, tools);
  screen.append(card, sideCard(t.puzzle.training, note(t.puzzle.masteryRule), themes));
  setTitle(t.puzzle.training);
  draw();
  if (!first.answer) board.centreOn(namedCell() ?? middleOfFrontier(first));
  scrollToOnPhone(card);
  await readTraining();
}

/** Returns the cell that the URL names. A review uses it to point at a part of a large board. */
function namedCell() {
  const [, row, col] = /^(\d+)-(\d+)$/.exec(parameter("near") ?? "") ?? [];
  return row && col ? { row: Number(row), col: Number(col) } : undefined;
}

/** Returns one of the hidden cells that touch a number. The answer is usually among them. */
function middleOfFrontier({ board }: Puzzle): Cell {
  const touchesNumber = ({ row, col }: Cell) =>
    [-1, 0, 1].some((step) => /\d/.test(board[row + step]?.slice(col && col - 1, col + 2) ?? ""));
  const frontier = board
    .flatMap((line, row) =>
      [...line].flatMap((symbol, col) => (symbol === "*" ? { row, col } : [])),
    )
    .filter(touchesNumber);
  return frontier[Math.floor(frontier.length / 2)] ?? { row: 0, col: 0 };
}

function questionText({ theme, status }: Puzzle) {
  if (status !== "open") return t.puzzle.rightCells;
  const question = theme === "guess" ? t.puzzle.findBestGuess : t.puzzle.findSafe;
  return t.sentences([question, wordsOf(theme).tip]);
}

function comparisonOf({ board, advice, right_cells }: Puzzle, played: PositionVerdict): Comparison {
  const right = (right_cells ?? []).map((cell): Mark => [cell, "right"]);
  return {
    position: board,
    played,
    best: advice,
    labels: { played: t.puzzle.answer, best: t.puzzle.solution },
    leads: { played: t.puzzle.chosen(played), best: advice ? t.puzzle.lookAt(advice) : "" },
    marks: { played: right, best: right },
  };
}

/** Draws a theme's last answers as ticks and crosses, from the oldest to the newest. */
function recentAnswers(recent: boolean[]) {
  const words = recent.map((isRight) => (isRight ? t.puzzle.right : t.puzzle.wrong));
  return h(
    "span",
    { class: "recent", role: "img", "aria-label": t.puzzle.recent(words) },
    ...recent.map((isRight) => h("span", { class: isRight ? "solved" : "failed" })),
  );
}
