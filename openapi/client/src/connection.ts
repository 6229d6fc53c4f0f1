// The client's entry point: one page's or one program's connection to the service.

import { call } from "./call.js";
import { type FindMatchOptions, MatchQueue } from "./find-match.js";
import { type ChallengeListener, LiveChallenge } from "./live-challenge.js";
import { type GameListener, LiveGame } from "./live-game.js";
import { messagesFor } from "./messages.js";
import type { CallArguments, PagedRoute, Reply, Route } from "./routes.js";
import type { Challenge, Game, Player } from "./schema.js";
import { type EnsurePlayerOptions, SignUp } from "./sign-up.js";
import { Scope } from "./signals.js";
import { EventStream } from "./stream.js";
import { isolated, type Subscribe, Subscribers } from "./subscribers.js";
import { type TokenStorage, TokenStore } from "./token-store.js";
import { type AnyOptions, Transport } from "./transport.js";

const CALL_OPTIONS = ["path", "query", "body", "signal"];
// The service lets one event stream follow at most this many games and challenges.
const MAX_FOLLOWED = 50;

export interface ConnectionOptions {
  /** The service's address, such as `http://127.0.0.1:8000`. In a page, it may be `/api`. */
  baseUrl: string;
  /** Where to save the player's token, such as `localStorage`. By default it is kept in memory. */
  storage?: TokenStorage;
  /** A token that you store yourself, as a bot does. It cannot be combined with `storage`. */
  token?: string;
  /** The language of explanations and errors, such as `zh`. It defaults to the browser's. */
  language?: string;
  /** This is called when `connected` changes. By default, an outage logs a console warning. */
  onConnection?: (connected: boolean) => void;
}

/**
 * A connection to the service. Create only one for each page, so that all the games and challenges
 * that the page follows share one event stream.
 */
export class Connection {
  private readonly subscribers = new Subscribers();
  /** Subscribes to changes of `connected`, `token` and `closed`. */
  readonly subscribe: Subscribe = this.subscribers.subscribe;
  private readonly scope = new Scope();
  private readonly transport: Transport;
  private readonly stream: EventStream;
  private readonly games = new Set<LiveGame>();
  private readonly challenges = new Set<LiveChallenge>();
  private streaming = true;
  private readonly signUp: SignUp;
  private matchQueue?: MatchQueue;

  constructor({ baseUrl, storage, token, language, onConnection }: ConnectionOptions) {
    if (storage && token) throw new TypeError("Give either a storage or a token, not both.");
    baseUrl = absolute(baseUrl);
    const notice = (connected: boolean) => {
      if (this.closed) return;
      if (onConnection) isolated(() => onConnection(connected));
      else if (!connected) console.warn(`No answer from ${baseUrl}. Still trying.`);
      this.subscribers.notify();
    };
    this.transport = new Transport(
      baseUrl,
      language ? { "Accept-Language": language } : undefined,
      messagesFor(language || undefined),
      new TokenStore(baseUrl, storage),
      notice,
    );
    this.signUp = new SignUp(this.transport, (token) => (this.token = token));
    if (token) this.token = token;
    this.stream = new EventStream(
      this.transport,
      () => this.games.forEach((live) => live.streamConnects()),
      {
        game: (game) => withId(this.games, game.id).forEach((live) => live.acceptEvent(game)),
        challenge: (event) =>
          withId(this.challenges, event.challenge.id).forEach((live) => live.accept(event)),
        gone: ({ id }) => withId(this.followed, id).forEach((live) => live.vanish()),
      },
    );
  }

  /** This is false while the stream, a move or a call has had no answer for two seconds or more. */
  get connected() {
    return this.transport.connected;
  }

  /** This is true after you call `close`. */
  get closed() {
    return this.scope.closed;
  }

  /**
   * The player's token, which is sent with every call and move. Set it after a sign-in, and set it
   * to undefined after a sign-out.
   */
  get token(): string | undefined {
    return this.transport.token.get();
  }

  set token(token: string | undefined) {
    this.transport.token.set(token);
    this.challenges.forEach((live) => live.readOwnStanding());
    this.subscribers.notify();
  }

  /**
   * Returns the current player. If there is no token yet, it signs up a guest and saves their
   * token.
   *
   * If the service no longer accepts the saved token, this throws an `ApiError` with the code
   * `unauthorized`, and keeps the token. Offer the player a chance to sign in. If they decline,
   * call this again with `replaceInvalid` to sign up a new guest.
   */
  ensurePlayer({ replaceInvalid = false, signal }: EnsurePlayerOptions = {}): Promise<Player> {
    return this.scope.run(signal, (signal) => this.signUp.ensurePlayer(replaceInvalid, signal));
  }

  /**
   * Calls a route and returns its reply, as in `call("GET /v1/games/{id}", { path: { id } })`.
   *
   * If the service refuses the request, this throws an `ApiError`. If there is no reply, or the
   * status is 408, 502, 503 or 504, the client finds out what happened or safely repeats the
   * request. For the few writes where it can do neither, it throws an `OutcomeUnknownError`.
   */
  async call<R extends Route>(route: R, ...[options]: CallArguments<R>): Promise<Reply<R>> {
    const reply = await this.send(route, options ?? {});
    // A write may have changed the player's standing, by entering a challenge or setting a name.
    if (!route.startsWith("GET")) this.challenges.forEach((live) => live.readOwnStanding());
    return reply;
  }

  /** Iterates over the pages of a paginated route. Each page is fetched when you ask for it. */
  async *pages<R extends PagedRoute>(
    route: R,
    ...[given]: CallArguments<R>
  ): AsyncGenerator<Reply<R>, void> {
    let options: AnyOptions = given ?? {};
    while (true) {
      const page = await this.send(route, options);
      const cursor = (page as Reply<PagedRoute>).next_cursor;
      yield page;
      if (!cursor) return;
      options = { ...options, query: { ...options.query, cursor } };
    }
  }

  /**
   * Waits in the queue for an opponent, and returns the match. The match's `game_id` is the
   * player's game.
   *
   * When `signal` is aborted, this leaves the queue and throws the signal's reason. However, if an
   * opponent was found just before the abort, it returns that match, because a player who does not
   * play can lose it. If the service does not say within eight seconds which of the two happened,
   * this throws an `OutcomeUnknownError`.
   */
  findMatch({ signal, ...options }: FindMatchOptions = {}): Promise<Challenge> {
    const token = this.token ?? "";
    if (this.matchQueue?.token !== token) this.matchQueue = new MatchQueue(this.transport, token);
    const queue = this.matchQueue;
    return this.scope.run(signal, (signal) => queue.search(options, signal));
  }

  /**
   * Starts following a game, and returns the object through which you play it.
   *
   * If you pass a whole game, `onChange` is called with it right away. If you pass only an id,
   * `onChange` is first called when the game arrives from the service.
   */
  follow(game: Game | string, listener: GameListener = {}): LiveGame {
    if (typeof game !== "string" && !game?.id) throw new TypeError("Give a game or its id.");
    this.requireRoom();
    const live: LiveGame = new LiveGame(game, this.transport, this.scope, {
      listener,
      onChange: (game) => this.challenges.forEach((each) => each.acceptGame(game)),
      reopenStream: () => {
        if (live.closed) this.games.delete(live);
        this.reopenStream();
      },
    });
    this.games.add(live);
    if (!this.streaming) void live.load();
    this.reopenStream();
    return live;
  }

  /** Starts following a challenge, and returns the object that has its standings and clocks. */
  followChallenge(challenge: Challenge, listener: ChallengeListener = {}): LiveChallenge {
    if (!challenge?.id) throw new TypeError("Give a whole challenge, as the service returns it.");
    this.requireRoom();
    const live: LiveChallenge = new LiveChallenge(challenge, this.transport, {
      listener,
      isStreaming: () => this.streaming,
      reopenStream: () => {
        if (live.closed) this.challenges.delete(live);
        this.reopenStream();
      },
    });
    this.challenges.add(live);
    if (!this.streaming) void live.load();
    this.reopenStream();
    return live;
  }

  /**
   * Turns the event stream on or off. Turn it off while the tab is hidden, because a browser allows
   * only six connections to a host across all of its tabs.
   */
  setStreaming(on: boolean) {
    if (on === this.streaming) return;
    this.streaming = on;
    if (!on) this.followed.forEach((live) => live.load());
    this.reopenStream();
  }

  /**
   * Closes the connection for good, with everything that it follows. Calls that are waiting throw
   * an `AbortError`, and `findMatch` leaves the queue. Unconfirmed moves are not sent again, so
   * await each game's `settled()` first if they matter.
   */
  close() {
    if (this.closed) return;
    this.scope.close();
    this.followed.forEach((live) => live.close());
    this.transport.stopWaiting();
    this.subscribers.notify();
  }

  private send<R extends Route>(route: R, options: AnyOptions) {
    // Refuse unknown options, which no compiler catches in plain JavaScript. Otherwise a field that
    // was meant for `body` would be dropped silently.
    const stray = Object.keys(options).find((name) => !CALL_OPTIONS.includes(name));
    if (stray) throw new TypeError(`"${stray}" is not one of ${CALL_OPTIONS.join(", ")}.`);
    const copy = copyOf(options);
    return this.scope.run(options.signal, (signal) =>
      call(this.transport, route, { ...copy, signal }),
    );
  }

  private get followed() {
    return [...this.games, ...this.challenges];
  }

  private requireRoom() {
    this.scope.throwIfClosed();
    if (this.followed.length < MAX_FOLLOWED) return;
    throw new RangeError(`A connection can follow at most ${MAX_FOLLOWED} games and challenges.`);
  }

  private reopenStream() {
    if (!this.streaming || !this.followed.length) return this.stream.close();
    const ids = (all: Set<{ id: string }>) => [...all].map(({ id }) => id);
    this.stream.open({ game: ids(this.games), challenge: ids(this.challenges) });
  }
}

/** Returns the service's full address, without a slash at its end. */
function absolute(baseUrl: string) {
  const page = /^\/(?![/\\])/.test(baseUrl) ? globalThis.location?.href : undefined;
  if (!/^https?:\/\/[^/]/i.test(page ?? baseUrl)) {
    const rule = "baseUrl must start with http:// or https://, or with / in a web page";
    throw new TypeError(`${rule}, but is "${baseUrl}".`);
  }
  return new URL(baseUrl, page).href.replace(/\/+$/, "");
}

/** Copies a call's options, because the caller may change them while the call waits or repeats. */
function copyOf({ path, query, body }: AnyOptions): AnyOptions {
  const lists = Object.entries(query ?? {}).map(([name, value]) => [name, [value ?? []].flat()]);
  return {
    path: { ...path },
    query: Object.fromEntries(lists),
    body: copyOfBody(body),
  };
}

/** Returns a copy of a body. The bytes of a file become a `Blob`, which cannot change. */
function copyOfBody(body: unknown): unknown {
  if (body === undefined || body instanceof Blob) return body;
  if (body instanceof ArrayBuffer) return new Blob([body]);
  if (ArrayBuffer.isView(body)) {
    return new Blob([new Uint8Array(body.buffer, body.byteOffset, body.byteLength).slice()]);
  }
  // `structuredClone` would refuse the proxies in which frameworks such as Vue wrap their state.
  return JSON.parse(JSON.stringify(body));
}

function withId<T extends { id: string }>(all: Iterable<T>, id: string) {
  return [...all].filter((each) => each.id === id);
}
