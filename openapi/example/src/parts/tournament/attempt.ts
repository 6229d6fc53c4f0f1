// An attempt is one of an entrant's boards in play. A win with `fouls` never counts. A win without
// them may still have been saved too late, which only the player's standing shows.

import { type Game, isOver, type TournamentStanding } from "minesweeper-client";
import { lookUp, t } from "../../text";
import { GameCard, type Headline } from "../game-card";
import type { LiveTournament } from "./live-tournament";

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
    const hasCounted = game.fouls.length ? false : this.hasCounted();
    if (hasCounted === undefined) return { text: t.challenge.cleared, detail: board };
    if (hasCounted) return { detail: t.tournament.counted(board) };
    return { text: t.tournament.notCounted, detail: this.whyNotCounted(game, board) };
  }

  private whyNotCounted({ fouls }: Game, board: string) {
    if (fouls.length) {
      const reasons = fouls.flatMap((foul) => lookUp(t.unrankedReasons, foul) ?? []);
      return reasons.length ? t.tournament.fouled(board, reasons) : board;
    }
    const isUnwantedBot = this.after?.bot && !this.live.tournament.bots;
    return isUnwantedBot ? t.tournament.wonAsBot : t.tournament.wonTooLate;
  }

  /**
   * Compares the player's standing before and after the game. It returns undefined until the new
   * standing has arrived, or if games in another window have changed it too.
   */
  private hasCounted() {
    const { me, askedAt } = this.live.latest;
    if (me && askedAt >= (this.endedAt ?? Infinity)) this.after ??= me;
    if (!this.after) return undefined;
    const finished = this.after.finished - this.before.finished;
    const won = this.after.won - this.before.won;
    return finished > 0 && (won === 0 || won === finished) ? won > 0 : undefined;
  }
}
