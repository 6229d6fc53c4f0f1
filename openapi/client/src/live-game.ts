// This module follows one game. It merges replies, events and unconfirmed moves into one state.

import { call } from "./call.js";
import { ApiError } from "./errors.js";
import { GameClock } from "./game-clock.js";
import { isMark, isOver, withMarks } from "./move-effects.js";
import { MoveQueue, type Refusal } from "./move-queue.js";
import type { Route } from "./routes.js";
import type { BatchMove, Cell, Game, Hint, MoveAction } from "./schema.js";
import type { Scope, WaitOptions } from "./signals.js";
import { isolated, type Subscribe, Subscribers } from "./subscribers.js";
import { timeoutMs, type Transport } from "./transport.js";

export interface GameListener {
  /** This is called when the game changes, whether through this client or through another. */
  onChange?: (game: Game) => void;
  /**
   * This is called when a move was not played, or when the game no longer exists. After the code
   * `game_not_found`, the listener is not called again.
   */
  onError?: (error: ApiError) => void;
}

/** The callbacks that a `LiveGame` gets from the `Connection` that created it. */
interface Owner {
  listener: GameListener;
  onChange: (game: Game) => void;
  reopenStream: () => void;
}

/**
 * A game that is kept up to date. `Connection.follow` creates it. Your moves and commands are
 * carried out once each, in the order in which you made them. `game` and `pending` are snapshots:
 * each stays the same object until a change replaces it.
 */
export class LiveGame {
  readonly id: string;
  private readonly subscribers = new Subscribers();
  /** Subscribes to changes of `game`, `pending`, `unconfirmed` and `closed`. */
  readonly subscribe: Subscribe = this.subscribers.subscribe;
  private readonly queue: MoveQueue;
  private readonly clock = new GameClock();
  private readonly closing = new AbortController();
  private latest?: Game;
  // This caches `latest` with the unconfirmed marks applied, along with what it was made from.
  private shown?: { game: Game; latest: Game; marks: BatchMove[] };
  // The stream's next event has at least this version, unless the database has lost moves.
  private streamedVersion = 0;

  /** @internal */
  constructor(
    game: Game | string,
    private readonly transport: Transport,
    scope: Scope,
    private readonly owner: Owner,
  ) {
    this.id = typeof game === "string" ? game : game.id;
    this.queue = new MoveQueue(this.id, transport, scope, {
      onReply: (game, refusals) => this.acceptReply(game, refusals),
      onFailure: (error) => this.giveUp(error),
    });
    if (typeof game === "string") return;
    this.latest = game;
    this.clock.set(game);
    // Call the listener later, because it may use the value that `follow` has yet to return.
    queueMicrotask(() => this.changed());
    if (game.status === "ready") this.warmUp();
  }

  /**
   * The latest state of the game. It already shows the flags and question marks that the service
   * has not confirmed yet. Use it to decide which move a click should make.
   */
  get game(): Game | undefined {
    const { latest, shown } = this;
    if (!latest) return undefined;
    const marks = this.pending.filter(isMark);
    if (shown?.latest === latest && areSame(shown.marks, marks)) return shown.game;
    this.shown = { game: withMarks(latest, marks), latest, marks };
    return this.shown.game;
  }

  /** This is true after you call `close`, and after the game is deleted. */
  get closed() {
    return this.closing.signal.aborted;
  }

  /** The moves that the service has not confirmed, oldest first. Draw their cells as pressed. */
  get pending(): readonly BatchMove[] {
    return this.queue.moves;
  }

  /** The number of `pending` moves. They may be lost if the page closes. */
  get unconfirmed() {
    return this.pending.length;
  }

  /** The time on the game's clock. It follows the server's, and does not run back during play. */
  get elapsedMs() {
    return this.clock.elapsedMs;
  }

  /**
   * Sends a move. Each move is played once and in order, so you do not need to wait between calls.
   * This does nothing if the game is over.
   */
  move(action: MoveAction, { row, col }: Cell) {
    if (this.closed || (this.latest && isOver(this.latest))) return;
    const move = { action, row, col };
    this.queue.add(move);
    if (isMark(move)) this.changed();
    else this.subscribers.notify();
  }

  /** Resolves when all earlier moves have been played or refused, and `game` shows the result. */
  settled({ signal }: WaitOptions = {}): Promise<void> {
    return this.queue.command(signal, async () => {});
  }

  /**
   * Pauses, resumes or resigns the game. The request is sent after all earlier moves, and later
   * moves wait for its reply. If the service refuses it, this throws an `ApiError`.
   */
  control(action: "pause" | "resume" | "resign", { signal }: WaitOptions = {}): Promise<void> {
    return this.queue.command(signal, async (signal) => {
      try {
        this.accept(await this.send(`POST /v1/games/{id}/${action}`, signal));
      } catch (error) {
        // Resigning twice, as with a double click, is not an error.
        const isResigned = error instanceof ApiError && error.game?.status === "resigned";
        if (action !== "resign" || !isResigned) throw error;
      }
    });
  }

  /** Asks for a hint after all earlier moves are played. This makes the game unranked. */
  hint({ signal }: WaitOptions = {}): Promise<Hint> {
    return this.queue.command(signal, (signal) => this.send("POST /v1/games/{id}/hint", signal));
  }

  /**
   * Stops following the game. The listener is not called again, but the moves that you have already
   * made are still delivered.
   */
  close() {
    if (this.closed) return;
    this.closing.abort();
    this.clock.stop();
    this.owner.reopenStream();
    this.subscribers.notify();
  }

  /** @internal Reads the game once, if no event has brought it. */
  async load() {
    if (this.latest) return;
    try {
      this.accept(await this.send("GET /v1/games/{id}", this.closing.signal));
    } catch (error) {
      if (!(error instanceof ApiError)) return;
      if (error.code === "game_not_found") this.vanish();
      else this.report(error);
    }
  }

  /** @internal */
  streamConnects() {
    this.streamedVersion = this.latest?.version ?? 0;
  }

  /** @internal */
  acceptEvent(game: Game) {
    const wentBack = game.version < this.streamedVersion;
    this.streamedVersion = game.version;
    if (!wentBack) return this.accept(game);
    this.giveUp(new ApiError({ code: "sequence_gap", game }));
  }

  /** @internal Handles a game that the service does not know, or that was deleted. */
  vanish() {
    this.queue.startAsNewSender();
    if (this.closed) return;
    this.changed();
    this.close();
    const detail = this.transport.messages.game_not_found;
    isolated(() => this.owner.listener.onError?.(new ApiError({ code: "game_not_found", detail })));
  }

  private async send<R extends Route>(route: R, signal: AbortSignal) {
    const options = { path: { id: this.id }, version: this.latest?.version, signal };
    try {
      return await call(this.transport, route, options);
    } catch (error) {
      if (error instanceof ApiError && error.game) this.accept(error.game);
      throw error;
    }
  }

  /**
   * Triggers the CORS preflight for moves in advance, so that it does not delay the first click.
   */
  private warmUp() {
    // No preflight is needed in Node.js, which has no origin, or on the service's own origin.
    if (!globalThis.origin || new URL(this.transport.baseUrl).origin === origin) return;
    const options = { path: { id: this.id }, headers: { "Content-Type": "application/json" } };
    this.transport.inTurn(() =>
      this.transport.attempt(timeoutMs(true, 0), "GET /v1/games/{id}/moves", options),
    );
  }

  /** Keeps the game if it is newer than ours. Replies and events can arrive in any order. */
  private accept(game: Game) {
    if (this.keepIfNewer(game)) this.changed();
  }

  private acceptReply(game: Game, refusals: Refusal[]) {
    this.keepIfNewer(game);
    this.changed();
    const { messages } = this.transport;
    for (const { code, move } of refusals) {
      this.report(new ApiError({ code, move, detail: messages[code] ?? messages.move_not_played }));
    }
  }

  private keepIfNewer(game: Game) {
    if (this.latest && !this.isNewer(game, this.latest)) return false;
    this.latest = game;
    this.clock.set(game);
    if (this.closed) this.clock.stop();
    if (isOver(game)) this.queue.startAsNewSender();
    return true;
  }

  /**
   * Drops the unconfirmed moves and reports the error. It is for errors that a retry cannot fix.
   */
  private giveUp(error: ApiError) {
    if (error.code === "game_not_found") return this.vanish();
    if (error.code === "sequence_gap" && error.game) {
      // The database may have been restored from a backup, so accept even a lower version.
      this.latest = undefined;
      this.clock.stop();
      this.keepIfNewer(error.game);
      this.owner.reopenStream();
      error.message = this.transport.messages.sequence_gap;
    }
    this.queue.startAsNewSender();
    this.changed();
    this.report(error);
  }

  private changed() {
    const game = this.game;
    if (game && !this.closed) {
      this.owner.onChange(game);
      isolated(() => this.owner.listener.onChange?.(game));
    }
    // Subscribers are told even after `close`, because `pending` goes on changing.
    this.subscribers.notify();
  }

  private report(error: ApiError) {
    if (!this.closed) isolated(() => this.owner.listener.onError?.(error));
  }

  private isNewer(game: Game, than: Game) {
    if (game.version !== than.version) return game.version > than.version;
    // When a challenge closes, a lost game gains its mines and its `result` without a new version.
    if (game.result && !than.result) return true;
    // Network delay makes each reading of the clock too low, so the highest one is the best.
    return game.elapsed_ms > this.elapsedMs;
  }
}

const areSame = <T>(some: T[], others: T[]) =>
  some.length === others.length && some.every((each, index) => each === others[index]);
