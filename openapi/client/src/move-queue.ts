// This module delivers one game's moves and commands. The moves are numbered, so that the service
// plays each one exactly once and in order.

import type { ErrorCode } from "./error-codes.js";
import type { ApiError } from "./errors.js";
import { refusalOf } from "./move-effects.js";
import { randomName } from "./random-name.js";
import type { BatchMove, BatchResult, Game } from "./schema.js";
import { pause, type Scope, untilAborted } from "./signals.js";
import { backoffMs, timeoutMs, type Transport } from "./transport.js";

// The service accepts at most this many numbered moves in one request.
const MAX_MOVES_IN_REQUEST = 32;
// The player is waiting, so the timeout of a move grows to only four times the first one.
const MAX_DOUBLINGS = 2;

/** A command, such as a pause or a hint, has no sequence number. */
type Command = () => Promise<unknown>;

export interface Refusal {
  code: ErrorCode;
  move?: BatchMove;
}

interface Listener {
  /** A reply has arrived. The moves that it confirms have already left the queue. */
  onReply: (game: Game, refusals: Refusal[]) => void;
  /** A request got an error that a retry cannot fix. */
  onFailure: (error: ApiError) => void;
}

export class MoveQueue {
  /** The unconfirmed moves, oldest first. The array is replaced whenever they change. */
  moves: readonly BatchMove[] = [];
  private items: (BatchMove | Command)[] = [];
  private sender = randomName();
  private confirmedSeq = 0;
  private sentSeq = 0;
  // These are the numbers of the refused moves that were reported before their own reply came.
  private readonly inferred = new Set<number>();
  private requests = 0;
  private failures = 0;
  private commandRuns = false;
  private waitsForTurn = false;
  private holds = 0;
  private backoff?: AbortController;

  constructor(
    private readonly gameId: string,
    private readonly transport: Transport,
    private readonly scope: Scope,
    private readonly listener: Listener,
  ) {}

  add(move: BatchMove) {
    this.items.push(move);
    this.moves = [...this.moves, move];
    this.advance();
  }

  /**
   * Runs a command after the earlier moves, and holds later moves back until it ends. If both were
   * in flight at once, they could reach the service in the wrong order.
   */
  command<T>(given: AbortSignal | undefined, run: (signal: AbortSignal) => Promise<T>) {
    return this.scope.run(given, (signal) => {
      const result = new Promise<T>((resolve, reject) => {
        this.items.push(async () => signal.aborted || run(signal).then(resolve, reject));
        this.advance();
      });
      return untilAborted(result, signal);
    });
  }

  /**
   * Drops the unconfirmed moves and starts a new sequence. A dropped move may still have reached
   * the service, so its number must not be used again with the same sender id.
   */
  startAsNewSender() {
    this.setItems(this.items.filter((item) => typeof item === "function"));
    this.sender = randomName();
    this.confirmedSeq = this.sentSeq = this.failures = 0;
    this.inferred.clear();
    this.backoff?.abort();
    this.transport.answered(this);
    this.advance();
  }

  private setItems(items: (BatchMove | Command)[]) {
    this.items = items;
    const moves = items.filter((item) => typeof item !== "function");
    if (moves.length !== this.moves.length) this.moves = moves;
  }

  /** Sends the next command or the next moves in the queue, unless they have to wait. */
  private advance() {
    const [first] = this.items;
    if (!first || this.commandRuns || this.scope.closed) return;
    if (typeof first === "function") {
      this.commandRuns = true;
      first().finally(() => {
        this.commandRuns = false;
        this.items.shift();
        this.advance();
      });
      return;
    }
    this.transport.waiting(this);
    if (this.waitsForTurn) return;
    // Queue only one request. When its turn comes, it takes the moves that were made in the
    // meantime.
    this.waitsForTurn = true;
    this.transport.inTurn(() => {
      this.waitsForTurn = false;
      return this.sendMoves();
    });
  }

  private async sendMoves() {
    const firstCommand = this.items.findIndex((item) => typeof item === "function");
    const count = Math.min(firstCommand < 0 ? Infinity : firstCommand, MAX_MOVES_IN_REQUEST);
    const moves = this.moves.slice(0, count);
    const lastSeq = this.confirmedSeq + moves.length;
    if (!moves.length || lastSeq <= this.sentSeq) return;
    if (this.holds || this.scope.closed) return;
    this.sentSeq = lastSeq;
    this.backoff?.abort();

    const body = { sender: this.sender, seq: this.confirmedSeq + 1, moves };
    const request = ++this.requests;
    const answer = await this.scope.run(undefined, (signal) => {
      const options = { path: { id: this.gameId }, body, signal };
      const limitMs = timeoutMs(true, Math.min(this.failures, MAX_DOUBLINGS));
      return this.transport.attempt(limitMs, "POST /v1/games/{id}/moves", options);
    });
    if (this.scope.closed) return;
    // If the sender id has changed since this request, the reply's sequence numbers no longer
    // apply.
    if (body.sender !== this.sender) {
      if (answer.ok) this.listener.onReply(answer.data, []);
    } else if (answer.ok) {
      const refusals = this.refusalsIn(answer.data, body.seq, moves);
      this.confirm(answer.data.last_seq ?? 0);
      this.listener.onReply(answer.data, refusals);
      this.advance();
    } else if (answer.error && isFinal(answer.error)) {
      this.listener.onFailure(answer.error);
    } else {
      void this.holdFor(answer.error?.retryAfterMs ?? 0);
      // A later request includes these moves too, so only the latest request schedules a retry.
      if (request === this.requests) void this.resendLater();
    }
  }

  /** Returns the refusals that a reply shows, except those that an earlier reply has shown. */
  private refusalsIn(reply: BatchResult, firstSeq: number, sent: BatchMove[]) {
    const refusals: Refusal[] = [];
    const lastSeq = reply.last_seq ?? 0;
    const confirmed = this.moves.slice(0, Math.max(lastSeq - this.confirmedSeq, 0));
    for (const [index, move] of confirmed.entries()) {
      const seq = this.confirmedSeq + 1 + index;
      // The reply does not list the refusal of a move that another request delivered first.
      const isRepeat = seq <= lastSeq - reply.applied;
      const code = isRepeat && refusalOf(move, confirmed.slice(index + 1), reply);
      if (!code) continue;
      this.inferred.add(seq);
      refusals.push({ code, move });
    }
    for (const { seq, code } of reply.refused) {
      if (!this.inferred.delete(seq)) refusals.push({ code, move: sent[seq - firstSeq] });
    }
    return refusals;
  }

  private confirm(lastSeq: number) {
    if (lastSeq <= this.confirmedSeq) return;
    this.setItems(this.items.slice(lastSeq - this.confirmedSeq));
    this.confirmedSeq = lastSeq;
    this.failures = 0;
    this.transport.answered(this);
  }

  // Holds moves back for a `Retry-After`. A new click skips our own backoff, but not this wait.
  private async holdFor(ms: number) {
    if (!ms) return;
    this.holds++;
    await this.scope.run(undefined, (signal) => pause(ms, signal));
    this.holds--;
    this.advance();
  }

  private async resendLater() {
    const { signal: skipped } = (this.backoff = new AbortController());
    await this.scope.run(skipped, (signal) => pause(backoffMs(this.failures++), signal));
    if (skipped.aborted) return;
    this.sentSeq = this.confirmedSeq;
    this.advance();
  }
}

const isFinal = ({ status = 0 }: ApiError) =>
  status >= 400 && status < 500 && status !== 408 && status !== 429;
