import type { FieldError, Game, Problem } from "./schema.js";

/** The service said no. Branch on `code`. `message` says what went wrong, for a person. */
export class ApiError extends Error {
  override readonly name = "ApiError";
  /** Undefined if the answer was not the service's, such as a proxy's error page. */
  readonly code?: string;
  /** Undefined for a move that the rules refused, and for news from the stream. */
  readonly status?: number;
  /** With `invalid_request`: each field's fault, in words that can stand beside that field. */
  readonly errors: FieldError[];
  /** The game as it is, if its state was the cause. */
  readonly game?: Game;
  /** How long the service asks you to wait, as with `rate_limited`. Otherwise 0. */
  readonly retryAfterMs: number;

  constructor(problem: Partial<Problem>, response?: Response) {
    super(problem.detail ?? `The service answered ${response?.status}.`);
    this.code = problem.code;
    this.status = response?.status;
    this.errors = problem.errors ?? [];
    this.game = problem.game;
    this.retryAfterMs = Number(response?.headers.get("Retry-After")) * 1000 || 0;
  }
}
