// Requests over a network that is slow and loses them: their limit, timeouts and repeats.

import { ApiError } from "./errors.js";
import type { CallOptions, Reply, Route } from "./routes.js";
import type { TokenStore } from "./token-store.js";

// A browser gives a host six connections. The stream takes one, and one is left for your own use.
const MAX_IN_FLIGHT = 4;
export const CALL_TIMEOUT_MS = 10_000;
// A shorter outage is mended without a word.
const NOTICE_AFTER_MS = 2000;
// Unlike a move, a call fails on a 429 or a 500: a refused hint must not hold moves back.
const WORTH_REPEATING = [408, 502, 503, 504];
const FILE_TYPE = /^application\/(octet-stream|x-ndjson)/;

export type Timer = ReturnType<typeof setTimeout>;
type Answer<T> = { data: T; error?: undefined } | { data?: undefined; error: ApiError };

/** What the options of all routes have in common. */
export interface AnyOptions {
  path?: Record<string, unknown>;
  query?: Record<string, unknown>;
  body?: unknown;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

/** Limits the requests in flight, times them out, and knows who waits for an answer. */
export class Transport {
  private inFlight = 0;
  private readonly line: (() => void)[] = [];
  private readonly waits = new Map<object, Timer>();
  private readonly overdue = new Set<object>();

  constructor(
    readonly baseUrl: string,
    readonly token: TokenStore,
    private readonly onConnection: (connected: boolean) => void,
  ) {}

  get connected() {
    return this.overdue.size === 0;
  }

  waiting(who: object) {
    if (this.waits.has(who)) return;
    const notice = () => {
      if (this.overdue.add(who).size === 1) this.onConnection(false);
    };
    this.waits.set(who, setTimeout(notice, NOTICE_AFTER_MS));
  }

  answered(who: object) {
    clearTimeout(this.waits.get(who));
    this.waits.delete(who);
    if (this.overdue.delete(who) && this.connected) this.onConnection(true);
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

  urlOf(template: string, { path = {}, query = {} }: AnyOptions) {
    const filled = template.replace(/{(\w+)}/g, (_, name) => encodeURIComponent(`${path[name]}`));
    const url = new URL(this.baseUrl + filled);
    for (const [name, values] of Object.entries(query)) {
      for (const value of [values ?? []].flat()) url.searchParams.append(name, `${value}`);
    }
    return url;
  }

  /** Sends a request once. Undefined if no whole reply came in time. */
  async attempt<R extends Route>(
    timeoutMs: number,
    route: R,
    options: AnyOptions,
  ): Promise<Answer<Reply<R>> | undefined> {
    options.signal?.throwIfAborted();
    const controller = new AbortController();
    // Outside the `try`: a request that cannot be built is a bug, and repeating it would hide that.
    const request = this.requestFor(route, options, controller.signal);
    const abort = () => controller.abort();
    const timer = setTimeout(abort, timeoutMs);
    options.signal?.addEventListener("abort", abort);
    try {
      const response = await fetch(request);
      if (!response.ok) return { error: await errorOf(response) };
      // An export may take minutes.
      if (FILE_TYPE.test(typeOf(response))) clearTimeout(timer);
      return { data: (await contentOf(response)) as Reply<R> };
    } catch {
      return undefined;
    } finally {
      clearTimeout(timer);
      options.signal?.removeEventListener("abort", abort);
    }
  }

  /** Sends a request until it is answered. */
  async call<R extends Route>(route: R, options: CallOptions<R> | AnyOptions): Promise<Reply<R>> {
    const caller = {};
    this.waiting(caller);
    try {
      for (let failures = 0; ; failures++) {
        const answer = await this.inTurn(() => this.attempt(CALL_TIMEOUT_MS, route, options));
        if (answer && !answer.error) return answer.data;
        if (answer && !WORTH_REPEATING.includes(answer.error.status ?? 0)) throw answer.error;
        await pause((answer?.error.retryAfterMs ?? 0) + backoffMs(failures), options.signal);
      }
    } finally {
      this.answered(caller);
    }
  }

  private requestFor(route: Route, options: AnyOptions, signal: AbortSignal) {
    const [method, template = ""] = route.split(" ");
    const [token, body] = [this.token.get(), JSON.stringify(options.body)];
    const headers = new Headers(options.headers);
    if (token) headers.set("Authorization", `Bearer ${token}`);
    if (body) headers.set("Content-Type", "application/json");
    return new Request(this.urlOf(template, options), { method, headers, body, signal });
  }
}

const typeOf = (response: Response) => response.headers.get("Content-Type") ?? "";

async function contentOf(response: Response): Promise<unknown> {
  if (response.status === 204) return undefined;
  if (FILE_TYPE.test(typeOf(response))) return response.blob();
  // Anything else that is not JSON, such as a Wi-Fi login page, fails here and counts as no reply.
  return typeOf(response).startsWith("text/plain") ? response.text() : response.json();
}

export async function errorOf(response: Response) {
  // A proxy's error page is no Problem, and has none of its fields.
  const problem = typeOf(response).includes("json") ? await response.json() : undefined;
  return new ApiError(problem ?? {}, response);
}

/** Ends early when the signal is aborted. */
function pause(ms: number, signal?: AbortSignal) {
  return new Promise<void>((resume) => {
    const end = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      resume();
    };
    const timer = setTimeout(end, signal?.aborted ? 0 : ms);
    signal?.addEventListener("abort", end);
  });
}

// Partly random, so that a server that comes back is not met by all its clients at once.
export function backoffMs(failures: number) {
  return Math.min(100 * 2 ** failures, 3000) * (0.5 + Math.random() / 2);
}
