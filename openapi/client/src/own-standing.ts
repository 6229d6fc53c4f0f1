// This module keeps the player's own row of a challenge's standings up to date. The event stream is
// not enough for that: it does not know who the player is, and it lists only the first 50 rows.

import { call } from "./call.js";
import { isOver } from "./move-effects.js";
import type { ChallengeEvent, Game, Standing } from "./schema.js";
import type { Timer } from "./signals.js";
import type { Transport } from "./transport.js";

// To find a rank beyond the first rows, the server has to count entrants. That costs more in a
// large challenge, so the wait between two reads grows with the number of entrants.
const MIN_WAIT_MS = 1000;
const WAIT_MS_PER_ENTRANT = 10;
const MAX_WAIT_MS = 30_000;

export class OwnStanding {
  row?: Standing;
  private latest?: ChallengeEvent;
  private game?: Game;
  // This is the token of the player whom `row` and `game` belong to.
  private token?: string;
  private nextRead?: "now" | "after the wait";
  private isReading = false;
  private hasFailed = false;
  private waitTimer?: Timer;
  private readonly closing = new AbortController();

  constructor(
    private readonly challengeId: string,
    private readonly transport: Transport,
    private readonly onChange: () => void,
  ) {}

  /**
   * Fetches the row at once. Call it after an action of the player. No request is sent if the row
   * is among the first 50, because the events already include it.
   */
  read() {
    this.nextRead = "now";
    this.advance();
  }

  acceptEvent(event: ChallengeEvent) {
    const wasListed = this.listed;
    this.latest = event;
    this.update();
    // Other players can change this row only if it has a rank, which means that the player has won.
    // A row without a rank changes only when the player's own game does.
    const mayHaveMoved = !this.listed && (wasListed ?? this.row?.rank);
    if (mayHaveMoved || this.hasFailed) this.nextRead ??= "after the wait";
    this.advance();
  }

  acceptGame(game: Game) {
    if (this.row && game.player_id !== this.row.player_id) return;
    const hasJustEnded = isOver(game) && !(this.game && isOver(this.game));
    this.game = game;
    if (hasJustEnded) this.read();
    if (!this.row || this.listed) return;
    this.update();
    this.onChange();
  }

  close() {
    clearTimeout(this.waitTimer);
    this.closing.abort();
  }

  private get listed() {
    return this.latest?.standings.find(({ player_id }) => player_id === this.row?.player_id);
  }

  private update() {
    const { row, game, listed } = this;
    if (listed) this.row = listed;
    // Do not copy the status of a finished game, but wait for the row to be fetched. Otherwise a
    // win would briefly be shown without its rank.
    else if (row && game?.player_id === row.player_id && !isOver(game) && !row.rank) {
      this.row = { ...row, status: game.status, safe_left: game.safe_left };
    }
  }

  /**
   * Starts a read if one is due. Only one runs at a time, or they would pile up on a slow server.
   */
  private async advance() {
    const token = this.transport.token.get();
    if (token !== this.token) this.startAs(token);
    if (!this.nextRead || this.isReading || (this.nextRead !== "now" && this.waitTimer)) return;
    this.nextRead = undefined;
    if (!token || this.listed) return;

    this.isReading = true;
    const { signal } = this.closing;
    const options = { path: { id: this.challengeId }, query: { limit: 1 }, signal };
    const page = await call(this.transport, "GET /v1/challenges/{id}/standings", options)
      // If the read fails, the row stays as it was, and the next event causes another try.
      .catch(() => undefined);
    if (signal.aborted) return;
    [this.isReading, this.hasFailed] = [false, !page];
    this.startWait();
    if (page && token === this.token) {
      this.row = page.me ?? undefined;
      this.update();
      this.onChange();
    }
    this.advance();
  }

  private startAs(token: string | undefined) {
    const hadRow = this.row;
    [this.token, this.nextRead] = [token, "now"];
    this.row = this.game = undefined;
    if (hadRow) this.onChange();
  }

  private startWait() {
    const waitMs = MIN_WAIT_MS + WAIT_MS_PER_ENTRANT * (this.latest?.challenge.entrants ?? 0);
    const end = () => {
      this.waitTimer = undefined;
      this.advance();
    };
    clearTimeout(this.waitTimer);
    this.waitTimer = setTimeout(end, Math.min(waitMs, MAX_WAIT_MS));
  }
}
