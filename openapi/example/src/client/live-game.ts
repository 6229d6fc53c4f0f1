// One game: its newest state, and its moves, which are numbered so that each lands once, in order.

import type { BatchMove, Cell, Game, MoveAction } from "../schema";
import type { Timer, Transport } from "./transport";
import { ApiError, backoffMs, errorOf, retryAfterMs } from "./transport";

// The service's own limit.
const MAX_MOVES_IN_REQUEST = 32;
// Short, since a move is safe to repeat. It doubles twice, so that a very slow network still works.
const MOVE_TIMEOUT_MS = 2000;

const MARKS: Partial<Record<MoveAction, string>> = { flag: "#", question: "?", unflag: "*" };
const REFUSALS: Record<string, string> = {
  challenge_not_open: "The race has not begun.",
  game_paused: "The game is paused. Resume it first.",
  start_required: "This game must begin at its start cell.",
};

export interface GameListener {
  /** There is something new to draw. */
  onChange: (game: Game) => void;
  /** A move was not played. After the code `game_not_found`, nothing more comes. */
  onError?: (error: ApiError) => void;
}

export const isOver = (game: Game) => ["won", "lost", "resigned"].includes(game.status);

/** One followed game, from `Connection.follow`. What you ask of it is done once, in order. */
export class LiveGame {
  readonly id: string;
  closed = false;
  private latest?: Game;
  private receivedAt = performance.now();
  // The stream's next event has at least this version, unless the database went back.
  private streamedVersion = 0;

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
    private readonly listener: GameListener,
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

  streamConnects() {
    this.streamedVersion = this.latest?.version ?? 0;
  }

  acceptEvent(game: Game) {
    const wentBack = game.version < this.streamedVersion;
    this.streamedVersion = game.version;
    if (!wentBack) return this.accept(game);
    this.giveUp(new ApiError("", "sequence_gap", game));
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
    if (this.latest && !isNewer(game, this.latest)) return false;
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

/** When its challenge closes, a lost game gains its mines and its `result` at the same version. */
function isNewer(game: Game, than: Game) {
  if (game.version !== than.version) return game.version > than.version;
  return Boolean(game.result && !than.result);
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

// Not `randomUUID`, which a page served over plain HTTP does not have.
function newSender() {
  return [...crypto.getRandomValues(new Uint32Array(3))].map((part) => part.toString(36)).join("-");
}
