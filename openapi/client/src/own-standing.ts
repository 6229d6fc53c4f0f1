// The player's own row in a challenge. Events are anonymous, and list only the first 50.

import { isOver } from "./live-game.js";
import type { ChallengeEvent, Game, Standing } from "./schema.js";
import type { Timer, Transport } from "./transport.js";

// A late rank is counted on the server, which costs more the more entrants there are. So the wait
// between two reads grows with them.
const MIN_WAIT_MS = 1000;
const WAIT_MS_PER_ENTRANT = 10;
const MAX_WAIT_MS = 30_000;

export class OwnStanding {
  row?: Standing;
  private latest?: ChallengeEvent;
  private game?: Game;
  // Whose `row` and `game` those are.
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

  /** After something that the player did. A row among the first 50 comes by itself. */
  read() {
    this.nextRead = "now";
    this.advance();
  }

  acceptEvent(event: ChallengeEvent) {
    const wasListed = this.listed;
    this.latest = event;
    this.update();
    // Others move only a winner's rank. Any other row changes with the player's own game.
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
    // A finished game waits for its read, or a win would show for a moment as one without a rank.
    else if (row && game?.player_id === row.player_id && !isOver(game) && !row.rank) {
      this.row = { ...row, status: game.status, safe_left: game.safe_left };
    }
  }

  /** Starts a read if one is due. Never two at once: on a slow server they would pile up. */
  private async advance() {
    const token = this.transport.token.get();
    if (token !== this.token) this.startAs(token);
    if (!this.nextRead || this.isReading || (this.nextRead !== "now" && this.waitTimer)) return;
    this.nextRead = undefined;
    if (!token || this.listed) return;

    this.isReading = true;
    const { signal } = this.closing;
    const options = { path: { id: this.challengeId }, query: { limit: 1 }, signal };
    const page = await this.transport
      .call("GET /v1/challenges/{id}/standings", options)
      // The row stays as it was, and the next event tries again.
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
