// Plays and follows games over a network that is slow and loses requests. Copy this file whole.
// It needs `openapi-fetch` and the generated types, and runs in a browser or in Node.js.

import createClient, { type Client } from "openapi-fetch";
import type { BatchMove, Cell, Game, Gone, MoveAction, paths, Problem } from "./schema";

// The service's own limits.
const MAX_MOVES_IN_REQUEST = 32;
const MAX_FOLLOWED = 50;
// A browser gives a host six connections. The stream takes one, and one is left for your own use.
const MAX_IN_FLIGHT = 4;
// Short, since a move is safe to repeat. It doubles twice, so that a very slow network still works.
const MOVE_TIMEOUT_MS = 2000;
const CALL_TIMEOUT_MS = 10_000;
// The service writes to a stream every 15 seconds, so one that is quiet for longer is dead.
const STREAM_TIMEOUT_MS = 20_000;
// A shorter outage is mended without a word.
const NOTICE_AFTER_MS = 2000;

const MARKS: Partial<Record<MoveAction, string>> = { flag: "#", question: "?", unflag: "*" };
const REFUSALS: Record<string, string> = {
  game_paused: "The game is paused. Resume it first.",
  start_required: "This game must begin at its start cell.",
};

type Timer = ReturnType<typeof setTimeout>;
type Reply<T> = { data?: T; error?: Problem; response: Response };
type Call<T> = (api: Client<paths>, signal: AbortSignal) => Promise<Reply<T>>;

export interface Options {
  baseUrl: string;
  /** A player's token. Without it you can watch any game, and play those that have no owner. */
  token?: string;
  /** Called when `connected` changes. */
  onConnection?: (connected: boolean) => void;
}

export interface Listener {
  /** There is something new to draw. */
  onChange: (game: Game) => void;
  /** A move was not played. After the code `game_not_found`, nothing more comes. */
  onError?: (error: ApiError) => void;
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

export const isOver = (game: Game) => ["won", "lost", "resigned"].includes(game.status);

/** The service, as one page sees it. Make only one: its games share a stream and connections. */
export class Connection {
  private readonly transport: Transport;
  private readonly games = new Set<LiveGame>();
  private streaming = true;
  private stream?: AbortController;
  private streamTimer?: Timer;

  constructor(options: Options) {
    this.transport = new Transport(options);
  }

  /** False while the stream, a move or a call has waited two seconds or more for an answer. */
  get connected() {
    return this.transport.connected;
  }

  /** Another route that answers with JSON. It is sent until answered, so it may be done twice. */
  call<T>(call: Call<T>) {
    return this.transport.call(call);
  }

  /** Takes a game that you have, or only its id. Then the stream brings the game. */
  follow(game: Game | string, listener: Listener) {
    if (this.games.size >= MAX_FOLLOWED) throw new RangeError(`At most ${MAX_FOLLOWED} games.`);
    const live: LiveGame = new LiveGame(game, listener, this.transport, () => {
      if (live.closed) this.games.delete(live);
      this.reopenStream();
    });
    this.games.add(live);
    this.reopenStream();
    return live;
  }

  /** All tabs share a host's six connections, so turn the stream off in a hidden tab. */
  setStreaming(on: boolean) {
    if (on === this.streaming) return;
    this.streaming = on;
    this.reopenStream();
  }

  // The timer lets many calls of `follow` in a row share one request.
  private reopenStream(delayMs = 0, failures = 0) {
    this.stream?.abort();
    this.stream = undefined;
    clearTimeout(this.streamTimer);
    if (!this.streaming || !this.games.size) return this.transport.answered(this);
    this.transport.waiting(this);
    this.streamTimer = setTimeout(() => this.readStream(failures), delayMs);
  }

  // Not EventSource: that hides the heartbeat and Retry-After, and gives up after an error reply.
  private async readStream(failures: number) {
    const stream = (this.stream = new AbortController());
    const allowSilence = (ms: number) => {
      clearTimeout(this.streamTimer);
      this.streamTimer = setTimeout(() => stream.abort(), ms);
    };
    let waitMs = 0;
    try {
      allowSilence(CALL_TIMEOUT_MS);
      const { data, response } = await this.transport.api.GET("/v1/events", {
        params: { query: { game: [...this.games].map((live) => live.id) } },
        // Watching needs no token, and without one the browser needs no preflight.
        headers: { Authorization: null },
        parseAs: "stream",
        signal: stream.signal,
      });
      waitMs = retryAfterMs(response);
      const reader = data?.pipeThrough(new TextDecoderStream()).getReader();
      let unfinished = "";
      while (reader) {
        const { value, done } = await reader.read();
        if (done || stream !== this.stream) break;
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
      // Cut, silent or replaced. A new stream starts with every game as it is, so nothing is lost.
    }
    if (stream === this.stream) this.reopenStream(waitMs + backoffMs(failures + 2), failures + 1);
  }

  private dispatch(event: string) {
    this.transport.answered(this);
    const [, name, json] = /^event: (game|gone)\ndata: (.*)/s.exec(event) ?? [];
    if (!json) return;
    const data: Game | Gone = JSON.parse(json);
    for (const live of [...this.games].filter(({ id }) => id === data.id)) {
      if (name === "gone") live.vanish();
      else if ("board" in data) live.accept(data);
    }
  }
}

/** One followed game, from `Connection.follow`. What you ask of it is done once, in order. */
export class LiveGame {
  readonly id: string;
  closed = false;
  private latest?: Game;
  private receivedAt = performance.now();

  // What no reply has confirmed, oldest first: moves, and commands that have no number.
  private queue: (BatchMove | (() => Promise<void>))[] = [];
  private sender = newSender();
  private confirmedSeq = 0;
  private sentSeq = 0;
  private requests = 0;
  private failures = 0;
  private commandRuns = false;
  private waitsForTurn = false;
  private retryAfterTimers = 0;
  private resendTimer?: Timer;

  constructor(
    game: Game | string,
    private readonly listener: Listener,
    private readonly transport: Transport,
    private readonly reopenStream: () => void,
  ) {
    this.id = typeof game === "string" ? game : game.id;
    if (typeof game !== "string") this.latest = game;
  }

  /** The newest game, with the marks that are still on their way. Decide each click from this. */
  get game(): Game | undefined {
    return this.latest && withMarks(this.latest, this.moves());
  }

  /** How many moves are still on their way. */
  get unconfirmed() {
    return this.moves().length;
  }

  /** The server's clock at the last reply, and the time since then. */
  get elapsedMs() {
    const runs = this.latest?.status === "playing" && !this.closed;
    return (this.latest?.elapsed_ms ?? 0) + (runs ? performance.now() - this.receivedAt : 0);
  }

  move(action: MoveAction, { row, col }: Cell) {
    if (this.closed || (this.latest && isOver(this.latest))) return;
    this.queue.push({ action, row, col });
    this.advance();
    if (MARKS[action]) this.changed();
  }

  control(action: "pause" | "resume" | "resign") {
    return this.command(async () => {
      const game = await this.transport
        .call((api, signal) => api.POST(`/v1/games/{id}/${action}`, this.init(signal)))
        .catch((error: ApiError) => {
          // An earlier try did resign, and its reply was lost.
          if (action === "resign" && error.game?.status === "resigned") return error.game;
          throw error;
        });
      this.accept(game);
    });
  }

  hint() {
    return this.command(() =>
      this.transport.call((api, signal) => api.POST("/v1/games/{id}/hint", this.init(signal))),
    );
  }

  /** Gets the browser's CORS preflight for moves done, which would slow the first click down. */
  warmUp() {
    const headers = { "Content-Type": "application/json" };
    this.transport.inTurn(() =>
      this.transport.attempt(MOVE_TIMEOUT_MS, (api, signal) =>
        api.GET("/v1/games/{id}/moves", { ...this.init(signal), headers }),
      ),
    );
  }

  /** Stops following, and calls the listener no more. Moves already made are still delivered. */
  close() {
    if (this.closed) return;
    this.latest &&= { ...this.latest, elapsed_ms: this.elapsedMs };
    this.closed = true;
    this.reopenStream();
  }

  /** Replies and events arrive in any order, and each is the whole game: the newest wins. */
  accept(game: Game) {
    if (this.keepIfNewer(game)) this.changed();
  }

  /** The game is unknown to the service, or was deleted. */
  vanish() {
    if (this.closed) return;
    this.startAsNewSender();
    this.changed();
    this.close();
    const message = "No game has this id. It may have been deleted.";
    this.listener.onError?.(new ApiError(message, "game_not_found"));
  }

  private keepIfNewer(game: Game) {
    if (this.latest && game.version <= this.latest.version) return false;
    this.latest = game;
    this.receivedAt = performance.now();
    if (isOver(game)) this.startAsNewSender();
    return true;
  }

  // A command has no number, so it must not travel beside a move: either could overtake the other.
  private command<T>(run: () => Promise<T>) {
    return new Promise<T>((resolve, reject) => {
      this.queue.push(() =>
        run().then(resolve, (error: ApiError) => {
          reject(error);
          if (error.game) this.accept(error.game);
        }),
      );
      this.advance();
    });
  }

  /** Sends whatever may go now. */
  private advance() {
    const [first] = this.queue;
    if (!first || this.commandRuns) return;
    if (typeof first === "function") {
      this.commandRuns = true;
      first().finally(() => {
        this.commandRuns = false;
        this.queue.shift();
        this.advance();
      });
      return;
    }
    this.transport.waiting(this);
    if (this.waitsForTurn) return;
    // One place in the line is enough: the request takes all the moves made until its turn.
    this.waitsForTurn = true;
    this.transport.inTurn(() => {
      this.waitsForTurn = false;
      return this.sendMoves();
    });
  }

  private async sendMoves() {
    const firstCommand = this.queue.findIndex((item) => typeof item === "function");
    const count = Math.min(firstCommand < 0 ? Infinity : firstCommand, MAX_MOVES_IN_REQUEST);
    const moves = this.moves().slice(0, count);
    const lastSeq = this.confirmedSeq + moves.length;
    if (!moves.length || lastSeq <= this.sentSeq || this.retryAfterTimers) return;
    this.sentSeq = lastSeq;
    clearTimeout(this.resendTimer);

    const body = { sender: this.sender, seq: this.confirmedSeq + 1, moves };
    const request = ++this.requests;
    const timeoutMs = MOVE_TIMEOUT_MS * 2 ** Math.min(this.failures, 2);
    const reply = await this.transport.attempt(timeoutMs, (api, signal) =>
      api.POST("/v1/games/{id}/moves", { ...this.init(signal), body }),
    );
    // The numbers in a reply to an earlier sender mean nothing now.
    if (body.sender !== this.sender) return reply?.data && this.accept(reply.data);

    const status = reply?.response.status ?? 0;
    if (reply?.data) {
      this.confirm(reply.data.last_seq ?? 0);
      this.keepIfNewer(reply.data);
      this.advance();
      this.changed();
      for (const { code } of reply.data.refused) {
        this.report(new ApiError(REFUSALS[code] ?? `The move was refused: ${code}.`, code));
      }
    } else if (reply && status >= 400 && status < 500 && status !== 408 && status !== 429) {
      this.giveUp(errorOf(reply));
    } else {
      this.holdFor(retryAfterMs(reply?.response));
      // A later request carries these moves too, so only the failure of the last one matters.
      if (request !== this.requests) return;
      this.resendTimer = setTimeout(() => {
        this.sentSeq = this.confirmedSeq;
        this.advance();
      }, backoffMs(this.failures++));
    }
  }

  private confirm(lastSeq: number) {
    if (lastSeq <= this.confirmedSeq) return;
    this.queue.splice(0, lastSeq - this.confirmedSeq);
    this.confirmedSeq = lastSeq;
    this.failures = 0;
    this.transport.answered(this);
  }

  // A new click cuts our own backoff short, but not a wait that the service asked for.
  private holdFor(ms: number) {
    if (!ms) return;
    this.retryAfterTimers++;
    setTimeout(() => {
      this.retryAfterTimers--;
      this.advance();
    }, ms);
  }

  /** Sending again would get the same answer. */
  private giveUp(error: ApiError) {
    this.startAsNewSender();
    if (error.code === "game_not_found") return this.vanish();
    if (error.code === "sequence_gap" && error.game) {
      // The database may be back at an older backup, so even a lower version is the truth.
      this.latest = undefined;
      this.keepIfNewer(error.game);
      this.reopenStream();
      error.message = "The service lost track of your last moves. Look at the board, and play on.";
    }
    this.changed();
    this.report(error);
  }

  // A dropped move may have arrived all the same, so its number is never used again.
  private startAsNewSender() {
    this.queue = this.queue.filter((item) => typeof item === "function");
    this.sender = newSender();
    this.confirmedSeq = this.sentSeq = this.failures = 0;
    clearTimeout(this.resendTimer);
    this.transport.answered(this);
    this.advance();
  }

  private moves() {
    return this.queue.filter((item) => typeof item !== "function");
  }

  private init(signal: AbortSignal) {
    return { params: { path: { id: this.id } }, signal };
  }

  private changed() {
    const game = this.game;
    if (game && !this.closed) this.listener.onChange(game);
  }

  private report(error: ApiError) {
    if (!this.closed) this.listener.onError?.(error);
  }
}

/** Limits the requests in flight, times them out, and knows who waits for an answer. */
class Transport {
  readonly api: Client<paths>;
  private inFlight = 0;
  private readonly line: (() => void)[] = [];
  private readonly waits = new Map<object, Timer>();
  private readonly overdue = new Set<object>();

  constructor(private readonly options: Options) {
    const { baseUrl, token } = options;
    const headers = token ? { Authorization: `Bearer ${token}` } : {};
    this.api = createClient<paths>({ baseUrl, headers });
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

/** A mark sets a state and never toggles, so it does no harm if the game has it already. */
function withMarks(game: Game, moves: BatchMove[]): Game {
  const board = [...game.board];
  let added = 0;
  for (const { action, row, col } of moves) {
    const [mark, line] = [MARKS[action], board[row]];
    const symbol = line?.[col];
    if (!mark || !symbol || !"*#?".includes(symbol)) continue;
    board[row] = line.slice(0, col) + mark + line.slice(col + 1);
    added += Number(mark === "#") - Number(symbol === "#");
  }
  return { ...game, board, flags: game.flags + added, mines_left: game.mines_left - added };
}

function errorOf({ error, response }: Reply<unknown>) {
  // A proxy's error page is no Problem, and has none of these fields.
  const message = error?.detail ?? `The service answered ${response.status}.`;
  return new ApiError(message, error?.code, error?.game);
}

// Not `randomUUID`, which a page served over plain HTTP does not have.
function newSender() {
  return [...crypto.getRandomValues(new Uint32Array(3))].map((part) => part.toString(36)).join("-");
}

// Partly random, so that a server that comes back is not met by all its clients at once.
function backoffMs(failures: number) {
  return Math.min(100 * 2 ** failures, 3000) * (0.5 + Math.random() / 2);
}

function retryAfterMs(response?: Response) {
  return Number(response?.headers.get("Retry-After")) * 1000 || 0;
}
