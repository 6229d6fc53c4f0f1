// Waits in the queue for an opponent.

import type { Challenge, QueueEntry } from "./schema.js";
import { pause, type Timer, type Transport } from "./transport.js";

// A ticket lapses after five seconds.
const ASK_EVERY_MS = 1000;
const LEAVE_WITHIN_MS = 3000;

export interface FindMatchOptions extends QueueEntry {
  /** Leaves the queue. */
  signal?: AbortSignal;
  /** Called about once a second, while there is no opponent yet. */
  onWait?: (waitedMs: number) => void;
}

/** @internal */
export async function findMatch(transport: Transport, options: FindMatchOptions) {
  const { signal, onWait, ...body } = options;
  signal?.throwIfAborted();
  // `signal` does not cut a request short: it could then arrive after we have left, and join again.
  const giveUp = new AbortController();
  let timer: Timer | undefined;
  const startLeaving = () => {
    timer = setTimeout(() => giveUp.abort(signal?.reason), LEAVE_WITHIN_MS);
  };
  signal?.addEventListener("abort", startLeaving);
  const bounded = { signal: giveUp.signal };
  try {
    while (!signal?.aborted) {
      const status = await transport.call("POST /v1/queue", { body, ...bounded });
      const id = status.challenge_id;
      if (id) return await transport.call("GET /v1/challenges/{id}", { path: { id }, ...bounded });
      if (!signal?.aborted) onWait?.(status.waited_ms);
      await pause(ASK_EVERY_MS, signal);
    }
    const match = await leave(transport, giveUp.signal);
    if (match) return match;
  } catch (error) {
    // Once, and without waiting: the ticket lapses soon in any case.
    void transport.attempt(LEAVE_WITHIN_MS, "DELETE /v1/queue", {});
    throw error;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", startLeaving);
  }
  throw signal.reason;
}

/** Gives the match that was made since the last request, if any. Staying away would lose it. */
async function leave(transport: Transport, signal: AbortSignal): Promise<Challenge | undefined> {
  await transport.call("DELETE /v1/queue", { signal });
  const query = { kind: "match", limit: 1 } as const;
  const [last] = (await transport.call("GET /v1/players/me/challenges", { query, signal })).items;
  const isNew = last?.standing.status === "ready" && last.challenge.status !== "closed";
  return isNew ? last.challenge : undefined;
}
