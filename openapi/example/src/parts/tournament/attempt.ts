// An attempt is one of an entrant's boards in play. A game does not say whether its win has counted
// in the tournament, so this module compares the player's standing before and after the game.

import { type Game, isOver, type TournamentStanding } from "minesweeper-client";
import { t } from "../../text";
import { GameCard, type Headline } from "../game-card";
import type { LiveTournament } from "./live-tournament";

// A win counts if it is saved before the close, and saving takes a moment.
const SAVING_MS = 1000;

export class Attempt {
  readonly card: GameCard;
  private endedAt?: number;
  private after?: TournamentStanding;

  constructor(
    private readonly live: LiveTournament,
    game: Game,
    private readonly before: TournamentStanding,
    onChange: () => void,
  ) {
    this.card = new GameCard(game, {
      headline: (game) => this.headline(game),
      onChange: () => {
        if (this.card.hasEnded && this.endedAt === undefined) {
          this.endedAt = performance.now();
          void live.tryRefresh();
        }
        onChange();
      },
    });
    this.card.limit({ cover: "", isSealed: true });
  }

  /** The number of the player's finished boards. It includes this one before the standings do. */
  get finishedBoards() {
    return Math.min(this.before.finished + (this.card.hasEnded ? 1 : 0), this.before.dealt);
  }

  private headline(game: Game): Headline {
    const number = game.board_number ?? 0;
    const board = t.tournament.board(number, this.live.tournament.boards);
    if (game.status !== "won") {
      const isTooLate = this.live.status === "closed" && !isOver(game);
      return { detail: isTooLate ? t.tournament.closedMidGame : board };
    }
    const hasCounted = this.hasCounted();
    if (hasCounted === undefined) return { text: t.challenge.cleared, detail: board };
    if (hasCounted) return { detail: t.tournament.counted(board) };
    const { closes_at } = this.live.tournament;
    const isLate = Date.parse(game.finished_at ?? "") > Date.parse(closes_at) - SAVING_MS;
    const detail = isLate ? t.tournament.wonTooLate : t.tournament.wonTooFast;
    return { text: t.tournament.notCounted, detail };
  }

  /** Returns undefined until the standings tell, or if games in another window hide the answer. */
  private hasCounted() {
    const { me, askedAt } = this.live.latest;
    if (me && askedAt >= (this.endedAt ?? Infinity)) this.after ??= me;
    if (!this.after) return undefined;
    const finished = this.after.finished - this.before.finished;
    const won = this.after.won - this.before.won;
    return finished > 0 && (won === 0 || won === finished) ? won > 0 : undefined;
  }
}
