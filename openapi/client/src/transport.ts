// This module sends single requests over an unreliable network, with a concurrency limit and
// timeouts.

import { ApiError } from "./errors.js";
import type { Messages } from "./messages.js";
import type { Reply, Route } from "./routes.js";
import type { Timer } from "./signals.js";
import { Slots } from "./slots.js";
import type { TokenStore } from "./token-store.js";

// A browser allows six connections to a host. The event stream uses one, and we leave one free for
// the page's own requests.
const MAX_IN_FLIGHT = 4;
const URGENT_TIMEOUT_MS = 2000;
export const CALL_TIMEOUT_MS = 10_000;
// The solver may take half a minute.
const MAX_TIMEOUT_MS = 40_000;
// A file gets extra time, enough to upload it at 100 kB a second.
const UPLOAD_BYTES_PER_MS = 100;
// An outage that is shorter than this is not reported to `onConnection`.
const NOTICE_AFTER_MS = 2000;
// These replies are returned as a `Blob`. Decoding a CSV file would drop its byte order mark.
const FILE_TYPE = /^(application\/(octet-stream|x-ndjson)|text\/csv)/;
// With these codes, Node.js reports that it could not connect. A browser never gives the cause.
const NOT_CONNECTED: unknown[] = ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN"];

/** The result of one attempt. A failure has no `error` if no complete reply arrived in time. */
type Answer<T> = { ok: true; data: T } | { ok: false; error?: ApiError; wasSent: boolean };

/** The options of a request, without the types of a particular route. */
export interface AnyOptions {
  path?: Record<string, unknown>;
  query?: Record<string, unknown>;
  body?: unknown;
  headers?: Record<string, string>;
  /** A token to send in place of the saved one. An empty string sends no token. */
  token?: string;
  signal?: AbortSignal;
}

/** Sends requests. It limits how many are in flight, times them out, and detects outages. */
export class Transport {
  private readonly connections = new Slots(MAX_IN_FLIGHT);
  private readonly slowCalls = new Slots(MAX_IN_FLIGHT - 1);
  private readonly waits = new Map<object, Timer>();
  private readonly overdue = new Set<object>();

  constructor(
    readonly baseUrl: string,
    /** These headers are sent with every request. */
    readonly headers: AnyOptions["headers"],
    readonly messages: Messages,
    readonly token: TokenStore,
    private readonly onConnection: (connected: boolean) => void,
  ) {}

  get connected() {
    return this.overdue.size === 0;
  }

  /** Reports an outage unless `who` is answered soon. A `body` that is a file allows more time. */
  waiting(who: object, body?: unknown) {
    if (this.waits.has(who)) return;
    const notice = () => {
      if (this.overdue.add(who).size === 1) this.onConnection(false);
    };
    this.waits.set(who, setTimeout(notice, NOTICE_AFTER_MS + uploadMs(body)));
  }

  answered(who: object) {
    clearTimeout(this.waits.get(who));
    this.waits.delete(who);
    if (this.overdue.delete(who) && this.connected) this.onConnection(true);
  }

  /** Forgets every wait, so that no outage is reported for requests that were cancelled. */
  stopWaiting() {
    this.waits.forEach((timer) => clearTimeout(timer));
    this.waits.clear();
  }

  /** Runs `work` at once if a connection is free. Otherwise it waits for a free one first. */
  inTurn<T>(work: () => Promise<T>, signal?: AbortSignal) {
    return this.connections.run(work, signal);
  }

  /** Works like `inTurn`, for work that may be slow. Such work leaves one connection for moves. */
  inSlowTurn<T>(work: () => Promise<T>, signal?: AbortSignal) {
    return this.slowCalls.run(() => this.inTurn(work, signal), signal);
  }

  urlOf(template: string, { path = {}, query = {} }: AnyOptions) {
    const filled = template.replace(/{(\w+)}/g, (_, name) => {
      if (path[name] === undefined) throw new TypeError(`${template} needs \`path: { ${name} }\`.`);
      const value = `${path[name]}`;
      // A URL treats these as steps between folders, even if they are percent-encoded. An id from a
      // link could then lead to another route.
      if (value === "." || value === "..") throw new TypeError(`"${value}" is not an id.`);
      return encodeURIComponent(value);
    });
    const url = new URL(this.baseUrl + filled);
    for (const [name, values] of Object.entries(query)) {
      for (const value of [values ?? []].flat()) url.searchParams.append(name, `${value}`);
    }
    return url;
  }

  /** Sends a request once. */
  async attempt<R extends Route>(
    limitMs: number,
    route: R,
    options: AnyOptions,
  ): Promise<Answer<Reply<R>>> {
    options.signal?.throwIfAborted();
    const controller = new AbortController();
    // Build the request outside the `try`. A failure here is a bug, which retrying would hide.
    const { url, ...init } = this.requestFor(route, options);
    const abort = () => controller.abort();
    const timer = setTimeout(abort, limitMs + uploadMs(init.body));
    options.signal?.addEventListener("abort", abort);
    try {
      // Do not wrap these in a `Request`. Node.js 20 may garbage-collect it, and the signal then
      // stops working.
      const response = await fetch(url, { ...init, signal: controller.signal });
      if (!response.ok) return { ok: false, error: await this.errorOf(response), wasSent: true };
      // Downloading a file, such as a player's export, may take minutes, so it has no timeout.
      if (FILE_TYPE.test(typeOf(response))) clearTimeout(timer);
      return { ok: true, data: (await contentOf(response)) as Reply<R> };
    } catch (error) {
      return { ok: false, wasSent: !neverConnected(error) };
    } finally {
      clearTimeout(timer);
      options.signal?.removeEventListener("abort", abort);
    }
  }

  async errorOf(response: Response) {
    // A proxy's error page is not JSON, so it has none of the fields of a `Problem`.
    const problem = typeOf(response).includes("json") ? await response.json() : undefined;
    const detail = this.messages.other_error.replace("{status}", `${response.status}`);
    return new ApiError({ detail, ...problem }, response);
  }

  private requestFor(route: Route, options: AnyOptions) {
    const [method, template = ""] = route.split(" ");
    const token = options.token ?? this.token.get();
    const file = options.body instanceof Blob ? options.body : undefined;
    const body = file ?? JSON.stringify(options.body);
    const headers = new Headers({ ...this.headers, ...options.headers });
    if (token) headers.set("Authorization", `Bearer ${token}`);
    if (body) headers.set("Content-Type", file ? "application/octet-stream" : "application/json");
    // The request to leave the queue must be sent even if the page is closing. Otherwise the player
    // could be paired, and lose a match that they never saw.
    const keepalive = route === "DELETE /v1/queue";
    return { url: this.urlOf(template, options), method, headers, body, keepalive };
  }
}

const uploadMs = (body: unknown) => (body instanceof Blob ? body.size / UPLOAD_BYTES_PER_MS : 0);
const typeOf = (response: Response) => response.headers.get("Content-Type") ?? "";

async function contentOf(response: Response): Promise<unknown> {
  if (response.status === 204) return undefined;
  if (FILE_TYPE.test(typeOf(response))) return response.blob();
  // Any other reply that is not JSON, such as a Wi-Fi login page, throws and counts as no reply.
  return typeOf(response).startsWith("text/plain") ? response.text() : response.json();
}

function neverConnected(error: unknown) {
  const cause = error instanceof Error && error.cause;
  return cause instanceof Error && "code" in cause && NOT_CONNECTED.includes(cause.code);
}

/** Returns the timeout of an attempt. It grows after failures, so that a slow network works too. */
export function timeoutMs(urgent: boolean, failures: number) {
  return Math.min((urgent ? URGENT_TIMEOUT_MS : CALL_TIMEOUT_MS) * 2 ** failures, MAX_TIMEOUT_MS);
}

// The delay has random jitter, so that clients do not all retry at once when a server comes back.
export function backoffMs(failures: number) {
  return Math.min(100 * 2 ** failures, 3000) * (0.5 + Math.random() / 2);
}
