// This module reads the connection's stream of server-sent events, and reopens it after a failure.

import { createParser, type EventSourceMessage } from "eventsource-parser";
import type { ChallengeEvent, Game, Gone } from "./schema.js";
import type { Timer } from "./signals.js";
import { backoffMs, CALL_TIMEOUT_MS, type Transport } from "./transport.js";

// The service sends a heartbeat every 15 seconds, so a stream that is silent for longer is dead.
const STREAM_TIMEOUT_MS = 20_000;
const SLEEP_CHECK_MS = 1000;

type Ids = { game: string[]; challenge: string[] };

/** One handler for each event name. Unknown events, which a later release may add, are skipped. */
interface Handlers {
  game: (data: Game) => void;
  challenge: (data: ChallengeEvent) => void;
  gone: (data: Gone) => void;
}

export class EventStream {
  private request?: AbortController;
  private timer?: Timer;
  private sleepTimer?: Timer;

  constructor(
    private readonly transport: Transport,
    private readonly onConnect: () => void,
    private readonly handlers: Handlers,
  ) {}

  /**
   * Opens a stream, and closes the previous one. No update is lost, because a new stream starts
   * with the current state of everything that it follows.
   */
  open(ids: Ids, delayMs = 0, failures = 0) {
    this.abort();
    this.transport.waiting(this);
    // Because of the timer, several calls in a row cause only one request.
    this.timer = setTimeout(() => this.read(ids, failures), delayMs);
  }

  close() {
    this.abort();
    this.transport.answered(this);
  }

  private abort() {
    this.request?.abort();
    this.request = undefined;
    clearTimeout(this.timer);
    clearTimeout(this.sleepTimer);
  }

  // This uses `fetch`, because `EventSource` hides the heartbeat and the `Retry-After` header, and
  // gives up after an error reply.
  private async read(ids: Ids, failures: number) {
    const request = (this.request = new AbortController());
    const allowSilence = (ms: number) => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => request.abort(), ms);
    };
    const parser = createParser({
      onEvent: (event) => {
        failures = 0;
        // Dispatch outside the `try` below, or a bug in a listener would look like a network
        // failure.
        queueMicrotask(() => this.dispatch(event));
      },
    });
    let waitMs = 0;
    this.onConnect();
    this.reopenAfterSleep(ids);
    try {
      allowSilence(CALL_TIMEOUT_MS);
      // Send no token. The stream does not need one, and it would cause a CORS preflight.
      const url = this.transport.urlOf("/v1/events", { query: ids });
      const { headers } = this.transport;
      const response = await fetch(url, { headers, signal: request.signal });
      if (!response.ok) waitMs = (await this.transport.errorOf(response)).retryAfterMs;
      const reader = response.ok && response.body?.pipeThrough(new TextDecoderStream()).getReader();
      while (reader) {
        const { value, done } = await reader.read();
        if (done || request !== this.request) break;
        allowSilence(STREAM_TIMEOUT_MS);
        parser.feed(value);
      }
    } catch {
      // The stream was cut off, timed out, or was replaced by a newer one.
    }
    if (request === this.request) this.open(ids, waitMs + backoffMs(failures + 2), failures + 1);
  }

  // Reopens the stream after the device has slept. During sleep, `Date.now()` advances but
  // `performance.now()` may not, so the timers that we show fall behind. A new stream corrects them
  // from the server's clock, so we do not have to trust the device's date.
  private reopenAfterSleep(ids: Ids, lagMs = Date.now() - performance.now()) {
    this.sleepTimer = setTimeout(() => {
      if (Date.now() - performance.now() > lagMs + SLEEP_CHECK_MS) this.open(ids);
      else this.reopenAfterSleep(ids, lagMs);
    }, SLEEP_CHECK_MS);
  }

  private dispatch({ event, data }: EventSourceMessage) {
    this.transport.answered(this);
    if (event === "game" || event === "challenge" || event === "gone") {
      this.handlers[event](JSON.parse(data));
    }
  }
}
