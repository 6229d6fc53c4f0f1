import type { ErrorCode } from "./error-codes.js";
import type { BatchMove, FieldError, Game, Problem } from "./schema.js";

// A longer delay overflows `setTimeout`, which then fires at once.
const MAX_DELAY_MS = 2 ** 31 - 10_000;

/** An error from the service. Branch on `code`, and show `message` to the user. */
export class ApiError extends Error {
  override readonly name = "ApiError";
  /** The error code. It is undefined if the reply came from something else, such as a proxy. */
  readonly code?: ErrorCode;
  /**
   * The HTTP status. It is undefined if the error did not come from an HTTP error reply, as with a
   * refused move or an event of the stream.
   */
  readonly status?: number;
  /** For `invalid_request`, this has a message for each invalid field, to show beside the field. */
  readonly errors: FieldError[];
  /** The current state of the game, if that state caused the error. */
  readonly game?: Game;
  /** The move that the rules refused, if the error is about one move of a `LiveGame`. */
  readonly move?: BatchMove;
  /** How long the service asks you to wait, as with `rate_limited`. Otherwise it is 0. */
  readonly retryAfterMs: number;

  constructor(problem: Partial<Problem> & { move?: BatchMove }, response?: Response) {
    super(problem.detail ?? `The service answered ${response?.status}.`);
    this.code = problem.code;
    this.status = response?.status;
    this.errors = problem.errors ?? [];
    this.game = problem.game;
    this.move = problem.move;
    this.retryAfterMs = response ? retryAfterMs(response.headers) : 0;
  }
}

/**
 * A reply was lost, and the client can neither find out what the service did nor safely ask again.
 * Read the current state, and let the player decide whether to try again.
 */
export class OutcomeUnknownError extends Error {
  override readonly name = "OutcomeUnknownError";
}

/** Reads `Retry-After`, which is either a number of seconds or a date. */
function retryAfterMs(headers: Headers) {
  const value = headers.get("Retry-After") ?? "";
  // The device's clock may be wrong, so prefer the server's. A page on another origin may not be
  // allowed to read that header.
  const now = Date.parse(headers.get("Date") ?? "") || Date.now();
  const ms = Number.isNaN(Number(value)) ? Date.parse(value) - now : Number(value) * 1000;
  return Math.min(Math.max(ms || 0, 0), MAX_DELAY_MS);
}
