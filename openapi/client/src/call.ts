// This module carries out one call. It repeats the request as far as the route's rule allows.

import { ApiError, OutcomeUnknownError } from "./errors.js";
import { randomName } from "./random-name.js";
import { isUrgent, repeatRuleOf } from "./repeat-rules.js";
import type { Finding, LostCall } from "./repeat-strategies.js";
import type { Reply, Route } from "./routes.js";
import { pause } from "./signals.js";
import { type AnyOptions, backoffMs, timeoutMs, type Transport } from "./transport.js";

// After these statuses, as after no reply at all, a write may or may not have been saved.
const UNCERTAIN = [502, 503, 504];
// The service did not get the whole request, so it saved nothing.
const REQUEST_TIMEOUT = 408;

export interface CallSettings extends AnyOptions {
  /** Whether to use short timeouts. By default, the route decides. */
  urgent?: boolean;
  /** The game's version, if the caller knows it. Some rules would otherwise have to read it. */
  version?: number;
  /** An idempotency key to use in place of a new one. */
  key?: string;
}

/**
 * Returns whether a request that failed in this way is worth sending again. A 429 or a 500 is not,
 * because a hint that keeps being refused would block the moves that are queued behind it.
 */
export function isTemporary(error?: ApiError) {
  return !error || [REQUEST_TIMEOUT, ...UNCERTAIN].includes(error.status ?? 0);
}

/** Returns the route's reply, or throws an `ApiError` or an `OutcomeUnknownError`. */
export async function call<R extends Route>(
  transport: Transport,
  route: R,
  settings: CallSettings,
): Promise<Reply<R>> {
  const rule = repeatRuleOf(route);
  // Read the token only once. If another tab signs in, a retry must not act as the new player.
  const { path, body, signal, token = transport.token.get() ?? "" } = settings;
  const urgent = settings.urgent ?? isUrgent(route);
  const headers = rule.isKeyed ? { "Idempotency-Key": settings.key ?? randomName() } : undefined;
  const options = { ...settings, token, headers };
  const read: LostCall["read"] = (route, query) =>
    call(transport, route, { path, query, signal, token, urgent });
  const unknown = (cause?: unknown) =>
    new OutcomeUnknownError(transport.messages.outcome_unknown, { cause });

  /** Interprets a refusal that came after an attempt which may have been carried out. */
  function afterRefusal(error: ApiError) {
    const finding = rule.afterRefusal?.(error, path);
    if (!finding) throw error;
    if (finding === "unknown") throw unknown(error);
    return finding;
  }

  async function afterLoss(): Promise<Finding<Reply<R>>> {
    try {
      return await rule.afterLoss({ path, body, read, version, ageMs: Date.now() - beganAt });
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      // If the game is gone, a repeat would be told the same. Any other refusal of a read says
      // nothing about the write.
      if (error.code === "game_not_found") return afterRefusal(error);
      throw unknown(error);
    }
  }

  const beganAt = Date.now();
  const version =
    settings.version ?? (rule.needsVersion ? (await read("GET /v1/games/{id}")).version : 0);
  const caller = {};
  let mayHaveArrived = false;
  transport.waiting(caller, body);
  try {
    for (let failures = 0; ; failures++) {
      const attempt = () => transport.attempt(timeoutMs(urgent, failures), route, options);
      const answer = await transport[urgent ? "inTurn" : "inSlowTurn"](attempt, signal);
      if (answer.ok) {
        if (!mayHaveArrived || !rule.afterSuccess) return answer.data;
        return rule.afterSuccess(answer.data, body, transport.messages);
      }
      const { error, wasSent } = answer;
      if (error && !isTemporary(error)) {
        if (mayHaveArrived) return afterRefusal(error).reply;
        throw error;
      }
      mayHaveArrived ||= wasSent && error?.status !== REQUEST_TIMEOUT;
      await pause((error?.retryAfterMs ?? 0) + backoffMs(failures), signal);
      signal?.throwIfAborted();
      const finding = mayHaveArrived ? await afterLoss() : "repeat";
      if (finding === "unknown") throw unknown(error);
      if (finding !== "repeat") return finding.reply;
    }
  } finally {
    transport.answered(caller);
  }
}
