// The one stream of server-sent events, which is opened again whenever it fails.

import type { ChallengeEvent, Game, Gone } from "../schema";
import { backoffMs, CALL_TIMEOUT_MS, retryAfterMs, type Timer, type Transport } from "./transport";

// The service writes to a stream every 15 seconds, so one that is quiet for longer is dead.
const STREAM_TIMEOUT_MS = 20_000;

type Ids = { game: string[]; challenge: string[] };
export type EventData = Game | ChallengeEvent | Gone;

export class EventStream {
  private request?: AbortController;
  private timer?: Timer;

  constructor(
    private readonly transport: Transport,
    private readonly onConnect: () => void,
    private readonly onEvent: (data: EventData) => void,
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
  }

  // Not EventSource: that hides the heartbeat and Retry-After, and gives up after an error reply.
  private async read(ids: Ids, failures: number) {
    const request = (this.request = new AbortController());
    const allowSilence = (ms: number) => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => request.abort(), ms);
    };
    let waitMs = 0;
    this.onConnect();
    try {
      allowSilence(CALL_TIMEOUT_MS);
      const { data, response } = await this.transport.api.GET("/v1/events", {
        params: { query: ids },
        // Watching needs no token, and without one the browser needs no preflight.
        headers: { Authorization: null },
        parseAs: "stream",
        signal: request.signal,
      });
      waitMs = retryAfterMs(response);
      const reader = data?.pipeThrough(new TextDecoderStream()).getReader();
      let unfinished = "";
      while (reader) {
        const { value, done } = await reader.read();
        if (done || request !== this.request) break;
        allowSilence(STREAM_TIMEOUT_MS);
        const events = (unfinished + value).split("\n\n");
        unfinished = events.pop() ?? "";
        for (const event of events) {
          failures = 0;
          // Outside this `try`, or a bug in a listener would pass for a fault of the network.
          queueMicrotask(() => this.dispatch(event));
        }
      }
    } catch {
      // Cut, silent or replaced.
    }
    if (request === this.request) this.open(ids, waitMs + backoffMs(failures + 2), failures + 1);
  }

  private dispatch(event: string) {
    this.transport.answered(this);
    const [, json] = /^event: (?:game|challenge|gone)\ndata: (.*)/s.exec(event) ?? [];
    if (!json) return;
    const data: EventData = JSON.parse(json);
    this.onEvent(data);
  }
}
