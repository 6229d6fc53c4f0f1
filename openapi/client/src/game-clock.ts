// This module keeps a game's timer running between the readings that the server sends.

import type { Game } from "./schema.js";

// A reading that is further behind than this is not explained by a slow network.
const MAX_LAG_MS = 10_000;

export class GameClock {
  private readingMs = 0;
  // This is the time of the reading, or undefined while the clock is stopped.
  private readAt?: number;
  private floorMs = 0;
  private version = 0;

  get elapsedMs() {
    if (this.readAt === undefined) return this.readingMs;
    return Math.max(this.floorMs, this.readingMs + performance.now() - this.readAt);
  }

  /** Takes a reading. Network delay makes each reading too low, and never too high. */
  set({ status, elapsed_ms, version }: Game) {
    const [shownMs, steps] = [this.elapsedMs, version - this.version];
    const isBehind = status === "playing" && this.readAt !== undefined && elapsed_ms < shownMs;
    this.version = version;
    if (isBehind && (steps === 0 || steps === 1)) return;
    // Two log entries could be a pause and a resumption, which would put our clock ahead. So use
    // the reading, but hold the timer still until the reading catches up with it.
    this.floorMs = isBehind && shownMs - elapsed_ms < MAX_LAG_MS ? shownMs : 0;
    this.readingMs = elapsed_ms;
    this.readAt = status === "playing" ? performance.now() : undefined;
  }

  stop() {
    this.readingMs = this.elapsedMs;
    this.readAt = undefined;
  }
}
