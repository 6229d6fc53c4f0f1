// These are the ways to deal with a lost reply. `repeat-rules.ts` gives one of them to each route.

import type { ErrorCode } from "./error-codes.js";
import type { ApiError } from "./errors.js";
import type { Messages } from "./messages.js";
import type { Reply, Route } from "./routes.js";
import type { BulkResult, Game, LogEntry, LogPage } from "./schema.js";
import type { AnyOptions } from "./transport.js";

// The service remembers an idempotency key for an hour. A device may sleep for longer than that.
const KEY_LIFETIME_MS = 55 * 60_000;
const LOG_PAGE_SIZE = 1000;

/** A call that may have been carried out, although no reply says so. */
export interface LostCall extends Pick<AnyOptions, "path" | "body"> {
  /** The time since the call began, including any time for which the device slept. */
  ageMs: number;
  /** The version that the game had before the call. It is set if the rule `needsVersion`. */
  version: number;
  /** Reads a route with the call's token and `path`. */
  read<R extends Route>(route: R, query?: AnyOptions["query"]): Promise<Reply<R>>;
}

/** The call has succeeded with this reply, or may be sent again, or has an unknown outcome. */
export type Finding<T> = { reply: T } | "repeat" | "unknown";

export interface RepeatRule<T> {
  /** Whether every attempt carries the same `Idempotency-Key`. */
  isKeyed?: boolean;
  /** Whether the game's version must be known before the first attempt. */
  needsVersion?: boolean;
  /** Decides what to do about a lost reply. It runs just before each repeat. */
  afterLoss(call: LostCall): Finding<T> | Promise<Finding<T>>;
  /** Interprets a refusal that follows a lost reply. By default, the refusal is thrown. */
  afterRefusal?(error: ApiError, path: LostCall["path"]): { reply: T } | "unknown" | undefined;
  /** Corrects a successful reply that follows a lost one. By default, it is returned unchanged. */
  afterSuccess?(reply: T, body: unknown, messages: Messages): T;
}

const DONE = { reply: undefined };

/** The request changes nothing. */
export const READ: RepeatRule<never> = { afterLoss: () => "repeat" };

/** The service answers a repeat as it did the first request, and changes nothing more. */
export const SAFE: RepeatRule<never> = READ;

/** The request could be carried out twice, and no read shows whether it was carried out. */
export const NEVER: RepeatRule<never> = { afterLoss: () => "unknown" };

/** The service recognises a repeat by its `Idempotency-Key`. */
export const KEYED: RepeatRule<never> = {
  isKeyed: true,
  afterLoss: ({ ageMs }) => (ageMs < KEY_LIFETIME_MS ? "repeat" : "unknown"),
};

/** The deletion is permanent. A repeat that gets one of these codes finds the work already done. */
export function deletion(...codes: ErrorCode[]): RepeatRule<undefined> {
  return { ...SAFE, afterRefusal: ({ code }) => (code && codes.includes(code) ? DONE : undefined) };
}

/** A 401 shows only that the caller's own token is gone. Another device may have revoked it. */
export const REVOCATION: RepeatRule<undefined> = {
  ...SAFE,
  afterRefusal({ code }, path) {
    if (code === "unauthorized") return path?.token_id === "current" ? DONE : "unknown";
    return code === "not_found" ? DONE : undefined;
  },
};

/**
 * The deletion can be undone, so it is never repeated. A read shows whether it took effect. If it
 * seems not to have, it may also have been undone since.
 */
export function verified<R extends Route>(
  route: R,
  isDone: (reply: Reply<R>) => boolean,
): RepeatRule<undefined> {
  return { afterLoss: async ({ read }) => (isDone(await read(route)) ? DONE : "unknown") };
}

export const RESIGNATION: RepeatRule<Game> = {
  ...SAFE,
  afterRefusal: ({ game }) => (game?.status === "resigned" ? { reply: game } : undefined),
};

// If the repeat of a move gets one of these codes, the lost attempt was refused too. Any other
// refusal may have a later cause, such as the lost attempt itself or a ban.
const REFUSED_BEFORE: ErrorCode[] = [
  "challenge_not_open",
  "invalid_request",
  "out_of_bounds",
  "start_required",
];

const afterRefusedMove = ({ code = "" }: ApiError) =>
  REFUSED_BEFORE.includes(code) ? undefined : "unknown";

/** A move is repeated only if it is numbered, or names the version that it expects. */
export const MOVE: RepeatRule<never> = {
  afterLoss({ body }) {
    const isGuarded = ["sender", "expected_version"].some((name) => fieldOf(body, name) != null);
    return isGuarded ? "repeat" : "unknown";
  },
  afterRefusal: afterRefusedMove,
};

/** A bulk request is repeated only if each of its games names the version that it expects. */
export const BULK_MOVES: RepeatRule<BulkResult> = {
  afterLoss: ({ body }) => (expectedVersions(body).includes(undefined) ? "unknown" : "repeat"),
  afterRefusal: afterRefusedMove,
  afterSuccess(reply, body, messages) {
    const error = { code: "outcome_unknown", detail: messages.outcome_unknown, move_index: null };
    const versions = expectedVersions(body);
    const items = reply.items.map((item, index) => {
      const expected = versions[index] ?? 0;
      // Either the lost attempt or another client has changed such a game.
      return item.error && item.game && item.game.version > expected ? { ...item, error } : item;
    });
    return { ...reply, items };
  },
};

/** Returns the `expected_version` of each game in a bulk request, or undefined if it has none. */
function expectedVersions(body: unknown) {
  const games = fieldOf(body, "games");
  const versions = Array.isArray(games) ? games.map((it) => fieldOf(it, "expected_version")) : [];
  return versions.map((version) => (typeof version === "number" ? version : undefined));
}

function fieldOf(value: unknown, name: string): unknown {
  return typeof value === "object" && value !== null ? Reflect.get(value, name) : undefined;
}

/** The game's log shows whether the game was paused or resumed, even if that was undone since. */
export function pausing(action: "pause" | "resume"): RepeatRule<Game> {
  const [status, opposite] = action === "pause" ? ["paused", "resume"] : ["playing", "pause"];
  return {
    needsVersion: true,
    async afterLoss(call) {
      const game = await call.read("GET /v1/games/{id}");
      if (game.status === status) return { reply: game };
      return findIn(await newEntries(call, game), action, opposite, game);
    },
  };
}

/** The service counts a hint only once, provided that nothing else is logged before the repeat. */
export const HINT: RepeatRule<never> = {
  needsVersion: true,
  async afterLoss(call) {
    const entries = await newEntries(call, await call.read("GET /v1/games/{id}"));
    const isHint = entries.map(({ action }) => action === "hint");
    return isHint.includes(true) && !isHint.at(-1) ? "unknown" : "repeat";
  },
  // The lost attempt may have taken the last call that the limit allows, and unranked the game.
  afterRefusal: ({ code }) => (code === "rate_limited" ? "unknown" : undefined),
};

export const JOINING: RepeatRule<Game> = {
  needsVersion: true,
  async afterLoss(call) {
    const { id } = await call.read("GET /v1/players/me");
    const game = await call.read("GET /v1/games/{id}");
    const own = (await newEntries(call, game)).filter(({ player_id }) => player_id === id);
    return findIn(own, "join", "leave", game);
  },
};

export const LEAVING: RepeatRule<undefined> = {
  // Leaving a finished game is not logged, but nobody can join such a game again.
  ...deletion("player_not_found", "game_not_found"),
  needsVersion: true,
  async afterLoss(call) {
    const entries = await newEntries(call, await call.read("GET /v1/games/{id}"));
    const theirs = entries.filter(({ player_id }) => player_id === call.path?.player_id);
    return findIn(theirs, "leave", "join", undefined);
  },
};

/** Looks for a lost call's action among the entries that were logged since the call began. */
function findIn<T>(entries: LogEntry[], action: string, opposite: string, reply: T): Finding<T> {
  const actions: string[] = entries.map((entry) => entry.action);
  if (actions.includes(action)) return { reply };
  // The call may have had nothing to change. A repeat would then undo somebody's later choice.
  return actions.includes(opposite) ? "unknown" : "repeat";
}

/** Returns the log entries that lead from the version before the call to `game`. */
async function newEntries({ read, version }: LostCall, game: Game) {
  const entries: LogEntry[] = [];
  if (game.version === version) return entries;
  let cursor: string | null = null;
  do {
    const page: LogPage = await read("GET /v1/games/{id}/moves", { limit: LOG_PAGE_SIZE, cursor });
    entries.push(...page.items.filter((it) => version < it.version && it.version <= game.version));
    cursor = page.next_cursor;
  } while (cursor);
  return entries;
}
