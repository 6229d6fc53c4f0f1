// This module waits in the matchmaking queue for an opponent.
//
// The queue names a match only while it is running, and a reply can be lost. So the player's
// history decides whether a match was made: its latest match is compared with the one from before
// the search.

import { call, isTemporary } from "./call.js";
import { ApiError, OutcomeUnknownError } from "./errors.js";
import type { Challenge, QueueEntry } from "./schema.js";
import { pause, untilAborted } from "./signals.js";
import { isolated } from "./subscribers.js";
import { backoffMs, timeoutMs, type Transport } from "./transport.js";

// The service drops a player from the queue five seconds after their last request.
const ASK_EVERY_MS = 1000;
// After a longer gap than this, as when a hidden tab's timers are slowed, a whole match may have
// been missed.
const MAX_GAP_MS = 3000;
const LEAVE_WITHIN_MS = 8000;

export interface FindMatchOptions extends QueueEntry {
  /** Abort this signal to leave the queue. */
  signal?: AbortSignal;
  /** This is called about once a second until an opponent is found. */
  onWait?: (waitedMs: number) => void;
}

/** @internal A player has one ticket in the queue, which all their searches share. */
export class MatchQueue {
  // These are the signals of the searches that are still looking for an opponent.
  private readonly searches = new Set<AbortSignal>();
  private mayHaveTicket = false;
  private readonly joins = new Set<Promise<unknown>>();
  private leaving: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly transport: Transport,
    readonly token: string,
  ) {}

  async search(options: FindMatchOptions, signal: AbortSignal): Promise<Challenge> {
    let previousId: string | null | undefined;
    let failure: unknown;
    let match: Challenge | undefined;
    this.searches.add(signal);
    try {
      // An earlier search that is still leaving would take the new ticket with it.
      await untilAborted(this.leaving, signal);
      previousId = (await this.latestMatch(signal))?.challenge.id ?? null;
      match = await this.wait(options, previousId, signal);
      if (match.status !== "closed") {
        this.mayHaveTicket = false;
        return match;
      }
    } catch (error) {
      failure = error;
    } finally {
      this.searches.delete(signal);
    }
    try {
      match = (await this.finish(previousId)) ?? match;
    } catch (cause) {
      // A player who is signed out or banned can have no match to play.
      const isLockedOut = cause instanceof ApiError && [401, 403].includes(cause.status ?? 0);
      if (!match && !isLockedOut) {
        throw new OutcomeUnknownError(this.transport.messages.match_unknown, { cause });
      }
    }
    if (match) return match;
    throw failure;
  }

  /** Keeps the ticket alive until there is a match, which may already have closed. */
  private async wait(options: FindMatchOptions, previousId: string | null, signal: AbortSignal) {
    const { onWait, ...body } = options;
    const caller = {};
    let [failures, waitedMs] = [0, -1];
    try {
      while (true) {
        signal.throwIfAborted();
        this.transport.waiting(caller);
        const askedAt = Date.now();
        const answer = await untilAborted(this.join(body, failures, signal), signal);
        let isInDoubt = true;
        if (answer.ok) {
          this.transport.answered(caller);
          const { challenge_id: id, waited_ms } = answer.data;
          const read = { path: { id }, token: this.token, signal };
          if (id) return await call(this.transport, "GET /v1/challenges/{id}", read);
          // If the wait has started again, a match may have used up the earlier ticket.
          isInDoubt = waited_ms <= waitedMs;
          [failures, waitedMs] = [0, waited_ms];
          isolated(() => onWait?.(waited_ms));
          if (!isInDoubt) await pause(ASK_EVERY_MS, signal);
          if (!isInDoubt && Date.now() - askedAt < MAX_GAP_MS) continue;
        } else {
          if (!isTemporary(answer.error)) throw answer.error;
          failures++;
        }
        const latest = (await this.latestMatch(signal))?.challenge;
        if (latest && latest.id !== previousId) return latest;
        if (!answer.ok) await pause(answer.error?.retryAfterMs || backoffMs(failures - 1), signal);
        else if (isInDoubt) await pause(ASK_EVERY_MS, signal);
      }
    } finally {
      this.transport.answered(caller);
    }
  }

  // Aborting `signal` does not cancel a request in flight. A cancelled request could still reach
  // the service after we have left the queue, and would put the player back in it.
  private join(body: QueueEntry, failures: number, signal: AbortSignal) {
    const send = () => {
      this.mayHaveTicket = true;
      const limitMs = timeoutMs(true, Math.min(failures, 1));
      const sent = this.transport.attempt(limitMs, "POST /v1/queue", { body, token: this.token });
      this.joins.add(sent);
      return sent.finally(() => this.joins.delete(sent));
    };
    return this.transport.inTurn(send, signal);
  }

  /** Leaves the queue, and returns the match if the player was paired before that. */
  private async finish(previousId: string | null | undefined) {
    // Without `previousId`, the search ended before it asked for an opponent. It may still have
    // taken over the ticket of an earlier search.
    if (previousId === undefined && !this.mayHaveTicket) return undefined;
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(), LEAVE_WITHIN_MS);
    try {
      const left = this.leaving.then(() => this.leave(deadline.signal));
      this.leaving = left.catch(() => {});
      await left;
      const latest = await this.latestMatch(deadline.signal);
      if (!latest) return undefined;
      const { challenge, standing } = latest;
      const isUnplayed = standing.status === "ready" && challenge.status !== "closed";
      const isNew = previousId !== undefined && challenge.id !== previousId;
      return isUnplayed || isNew ? challenge : undefined;
    } finally {
      clearTimeout(timer);
    }
  }

  /** Gives up the ticket, unless another search still needs it. */
  private async leave(signal: AbortSignal) {
    if (!this.mayHaveTicket || [...this.searches].some((search) => !search.aborted)) return;
    const options = { token: this.token, urgent: true, signal };
    if (this.joins.size) {
      // Leave at once, because the page may be closing. Then leave again after the last request to
      // join, which this one may have overtaken.
      const early = this.transport.attempt(timeoutMs(true, 0), "DELETE /v1/queue", options);
      await untilAborted(Promise.allSettled([early, ...this.joins]), signal);
    }
    await call(this.transport, "DELETE /v1/queue", options);
    this.mayHaveTicket = false;
  }

  private async latestMatch(signal: AbortSignal) {
    const options = { query: { kind: "match", limit: 1 }, token: this.token, urgent: true, signal };
    return (await call(this.transport, "GET /v1/players/me/challenges", options)).items[0];
  }
}
