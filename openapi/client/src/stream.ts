// The one stream of server-sent events, which is opened again whenever it fails.

import { createParser, type EventSourceMessage } from "eventsource-parser";
import type { ChallengeEvent, Game, Gone } from "./schema.js";
import { backoffMs, CALL_TIMEOUT_MS, errorOf, type Timer, type Transport } from "./transport.js";

// The service writes to a stream every 15 seconds, so one that is quiet for longer is dead.
const STREAM_TIMEOUT_MS = 20_000;
const SLEEP_CHECK_MS = 1000;

type Ids = { game: string[]; challenge: string[] };

/** By the event's name. Events of other names are from a later release, and are skipped. */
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

  /** Replaces the open stream. The new one starts with everything as it is, so nothing is lost. */
  open(ids: Ids, delayMs = 0, failures = 0) {
    this.abort();
    this.transport.waiting(this);
    // The timer lets many calls in a row share one request.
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

  // Not EventSource: that hides the heartbeat and Retry-After, and gives up after an error reply.
  private async read(ids: Ids, failures: number) {
    const request = (this.request = new AbortController());
    const allowSilence = (ms: number) => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => request.abort(), ms);
    };
    const parser = createParser({
      onEvent: (event) => {
        failures = 0;
        // Outside the `try`, or a bug in a listener would pass for a fault of the network.
        queueMicrotask(() => this.dispatch(event));
      },
    });
    let waitMs = 0;
    this.onConnect();
    this.reopenAfterSleep(ids);
    try {
      allowSilence(CALL_TIMEOUT_MS);
      // Watching needs no token, and without one the browser needs no preflight.
      const url = this.transport.urlOf("/v1/events", { query: ids });
      const { headers } = this.transport;
      const response = await fetch(new Request(url, { headers, signal: request.signal }));
      if (!response.ok) waitMs = (await errorOf(response)).retryAfterMs;
      const reader = response.ok && response.body?.pipeThrough(new TextDecoderStream()).getReader();
      while (reader) {
        const { value, done } = await reader.read();
        if (done || request !== this.request) break;
        allowSilence(STREAM_TIMEOUT_MS);
        parser.feed(value);
      }
    } catch {
      // Cut, silent or replaced.
    }
    if (request === this.request) this.open(ids, waitMs + backoffMs(failures + 2), failures + 1);
  }

  // While a device sleeps, its date goes on but `performance.now()` may not, and every timer that
  // we show falls behind. A new stream brings the server's clocks, so the date need not be trusted.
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
