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
  private reads = 0;
  private waitTimer?: Timer;
  private isStale = false;
  private readonly closing = new AbortController();

  constructor(
    private readonly challengeId: string,
    private readonly transport: Transport,
    private readonly onChange: () => void,
  ) {}

  /** After something that the player did. A row among the first 50 comes by itself. */
  async read() {
    if (!this.transport.token.get() || this.listed) return;
    const read = ++this.reads;
    const options = { path: { id: this.challengeId }, query: { limit: 1 } };
    const page = await this.transport
      .call("GET /v1/challenges/{id}/standings", { ...options, signal: this.closing.signal })
      // The row stays as it was, and the next event tries again.
      .catch(() => undefined);
    if (read !== this.reads) return;
    this.isStale ||= !page;
    if (!page) return;
    this.row = page.me ?? undefined;
    this.update();
    this.onChange();
  }

  acceptEvent(event: ChallengeEvent) {
    const wasListed = this.listed;
    this.latest = event;
    this.update();
    // Others move only a winner's rank. Any other row changes with the player's own game.
    this.isStale ||= !this.listed && Boolean(wasListed ?? this.row?.rank);
    if (this.isStale && !this.waitTimer) this.readAndWait();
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

  private readAndWait() {
    this.isStale = false;
    this.read();
    const waitMs = MIN_WAIT_MS + WAIT_MS_PER_ENTRANT * (this.latest?.challenge.entrants ?? 0);
    const end = () => {
      this.waitTimer = undefined;
      if (this.isStale) this.readAndWait();
    };
    this.waitTimer = setTimeout(end, Math.min(waitMs, MAX_WAIT_MS));
  }
}
