// This is the public API. Everything that is exported here keeps working in later releases.

export { Connection, type ConnectionOptions } from "./connection.js";
export type { ErrorCode } from "./error-codes.js";
export { ApiError, OutcomeUnknownError } from "./errors.js";
export type { FindMatchOptions } from "./find-match.js";
export type { ChallengeListener, LiveChallenge } from "./live-challenge.js";
export type { GameListener, LiveGame } from "./live-game.js";
export { isOver } from "./move-effects.js";
export type { CallOptions, Reply, Route } from "./routes.js";
export type * from "./schema.js";
export type { EnsurePlayerOptions } from "./sign-up.js";
export type { WaitOptions } from "./signals.js";
export type { TokenStorage } from "./token-store.js";
