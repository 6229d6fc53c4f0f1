// Requests over a network that is slow and loses them: their limit, timeouts and repeats.

import createClient, { type Client } from "openapi-fetch";
import type { Game, paths, Problem } from "../schema";

// A browser gives a host six connections. The stream takes one, and one is left for your own use.
const MAX_IN_FLIGHT = 4;
export const CALL_TIMEOUT_MS = 10_000;
// A shorter outage is mended without a word.
const NOTICE_AFTER_MS = 2000;

export type Timer = ReturnType<typeof setTimeout>;
type Reply<T> = { data?: T; error?: Problem; response: Response };
export type Call<T> = (api: Client<paths>, signal: AbortSignal) => Promise<Reply<T>>;

export interface Options {
  baseUrl: string;
  /** A player's token. Without it you can watch any game, and play those that have no owner. */
  token?: string;
  /** Called when `connected` changes. */
  onConnection?: (connected: boolean) => void;
}

/** The service said no. Show `message`, and branch on `code`. */
export class ApiError extends Error {
  constructor(
    message: string,
    readonly code?: string,
    readonly game?: Game,
  ) {
    super(message);
  }
}

/** Limits the requests in flight, times them out, and knows who waits for an answer. */
export class Transport {
  api: Client<paths>;
  private inFlight = 0;
  private readonly line: (() => void)[] = [];
  private readonly waits = new Map<object, Timer>();
  private readonly overdue = new Set<object>();

  constructor(private readonly options: Options) {
    this.api = newClient(options.baseUrl, options.token);
  }

  setToken(token: string) {
    this.api = newClient(this.options.baseUrl, token);
  }

  get connected() {
    return this.overdue.size === 0;
  }

  waiting(who: object) {
    if (this.waits.has(who)) return;
    const notice = () => {
      if (this.overdue.add(who).size === 1) this.options.onConnection?.(false);
    };
    this.waits.set(who, setTimeout(notice, NOTICE_AFTER_MS));
  }

  answered(who: object) {
    clearTimeout(this.waits.get(who));
    this.waits.delete(who);
    if (this.overdue.delete(who) && this.connected) this.options.onConnection?.(true);
  }

  /** Runs `work` now if a connection is free, and else when its turn comes. */
  async inTurn<T>(work: () => Promise<T>) {
    if (this.inFlight < MAX_IN_FLIGHT) this.inFlight++;
    else await new Promise<void>((start) => this.line.push(start));
    try {
      return await work();
    } finally {
      const next = this.line.shift();
      if (next) next();
      else this.inFlight--;
    }
  }

  /** Undefined if no whole reply came in time. */
  async attempt<T>(timeoutMs: number, call: Call<T>) {
    const request = new AbortController();
    const timer = setTimeout(() => request.abort(), timeoutMs);
    const reply = await call(this.api, request.signal).catch(() => undefined);
    clearTimeout(timer);
    return reply;
  }

  // Unlike a move, a call fails on a 429 or a 500: a refused hint must not hold moves back.
  async call<T>(call: Call<T>) {
    const caller = {};
    this.waiting(caller);
    for (let failures = 0; ; failures++) {
      const reply = await this.inTurn(() => this.attempt(CALL_TIMEOUT_MS, call));
      if (reply && ![408, 502, 503, 504].includes(reply.response.status)) {
        this.answered(caller);
        if (reply.data === undefined) throw errorOf(reply);
        return reply.data;
      }
      const waitMs = retryAfterMs(reply?.response) + backoffMs(failures);
      await new Promise((resume) => setTimeout(resume, waitMs));
    }
  }
}

function newClient(baseUrl: string, token?: string) {
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  return createClient<paths>({ baseUrl, headers });
}

export function errorOf({ error, response }: Reply<unknown>) {
  // A proxy's error page is no Problem, and has none of these fields.
  const message = error?.detail ?? `The service answered ${response.status}.`;
  return new ApiError(message, error?.code, error?.game);
}

// Partly random, so that a server that comes back is not met by all its clients at once.
export function backoffMs(failures: number) {
  return Math.min(100 * 2 ** failures, 3000) * (0.5 + Math.random() / 2);
}

export function retryAfterMs(response?: Response) {
  return Number(response?.headers.get("Retry-After")) * 1000 || 0;
}
