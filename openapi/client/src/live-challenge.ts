// This module follows one challenge: its standings, and its countdowns on the server's clock.

import { call } from "./call.js";
import { ApiError } from "./errors.js";
import { OwnStanding } from "./own-standing.js";
import type { Challenge, ChallengeEvent, ChallengeStatus, Game, Standing } from "./schema.js";
import { pause, type Timer } from "./signals.js";
import { isolated, type Subscribe, Subscribers } from "./subscribers.js";
import { timeoutMs, type Transport } from "./transport.js";

// A stalled stream looks like a quiet one until its heartbeat is overdue. That is too late for the
// start of a race, so a race that has not been started is also read at this interval.
const START_CHECK_MS = 1500;
const STANDINGS_IN_EVENT = 50;

/** What a `LiveChallenge` gets from the `Connection` that created it. */
interface Owner {
  listener: ChallengeListener;
  isStreaming: () => boolean;
  reopenStream: () => void;
}

export interface ChallengeListener {
  /** This is called when the challenge or its standings change, and when the countdown ends. */
  onChange?: () => void;
  /**
   * This is called with the code `challenge_not_found` if the challenge is removed. The listener is
   * not called again after that.
   */
  onError?: (error: ApiError) => void;
}

/**
 * A challenge that is kept up to date. `Connection.followChallenge` creates it. `challenge`,
 * `standings` and `me` are snapshots: each stays the same object until a change replaces it.
 */
export class LiveChallenge {
  private readonly subscribers = new Subscribers();
  /** Subscribes to changes of `challenge`, `standings`, `me`, `status` and `closed`. */
  readonly subscribe: Subscribe = this.subscribers.subscribe;
  private latest: ChallengeEvent;
  private hasStandings = false;
  // This is the server's time minus `performance.now()`. We do not use the device's date, because
  // it may be wrong.
  private clockOffset: number;
  private openingTimer?: Timer;
  private readonly own: OwnStanding;
  private readonly closing = new AbortController();

  /** @internal */
  constructor(
    challenge: Challenge,
    private readonly transport: Transport,
    private readonly owner: Owner,
  ) {
    this.latest = { challenge, standings: [] };
    this.clockOffset = clockOffsetOf(challenge);
    this.own = new OwnStanding(challenge.id, transport, () => this.changed());
    this.own.read();
    this.awaitOpening();
    void this.watchForStart();
  }

  get id() {
    return this.challenge.id;
  }

  /**
   * The latest state of the challenge. Do not read the player's `game_id` from it: the event stream
   * is opened without a token, so its events do not have that id.
   */
  get challenge(): Challenge {
    return this.latest.challenge;
  }

  /** The first 50 standings. The list is empty until the first event arrives. */
  get standings(): Standing[] {
    return this.latest.standings;
  }

  /**
   * The player's own standing, even if it is not among the first 50. It is undefined if the player
   * has no standing, or if it has not been fetched yet.
   */
  get me(): Standing | undefined {
    return this.own.row;
  }

  /**
   * The challenge's status. It becomes `open` as soon as the countdown reaches zero, because the
   * service's event may arrive up to a second later.
   */
  get status(): ChallengeStatus {
    const { status } = this.challenge;
    return status === "waiting" && this.opensInMs === 0 ? "open" : status;
  }

  /** The time left until the challenge opens. It is undefined until the host starts the race. */
  get opensInMs() {
    return this.msUntil(this.challenge.opens_at);
  }

  get closesInMs() {
    return this.msUntil(this.challenge.closes_at);
  }

  /**
   * The time on a race's clock, which is the same for every entrant. It is 0 until the challenge
   * opens, and it stops when the challenge closes.
   */
  get elapsedMs() {
    const { opens_at, closes_at } = this.challenge;
    if (opens_at === null) return 0;
    const end = closes_at ? Date.parse(closes_at) : Infinity;
    return Math.max(0, Math.min(this.serverTime, end) - Date.parse(opens_at));
  }

  /** This is true after you call `close`, and after the challenge is removed. */
  get closed() {
    return this.closing.signal.aborted;
  }

  /** Stops following the challenge. The listener is not called again. */
  close() {
    if (this.closed) return;
    this.closing.abort();
    clearTimeout(this.openingTimer);
    this.own.close();
    this.owner.reopenStream();
    this.subscribers.notify();
  }

  /** @internal */
  accept(event: ChallengeEvent) {
    this.hasStandings = true;
    // A read may have shown the start of the race before this older event arrived.
    const isStale = isUnstarted(event.challenge) && !isUnstarted(this.challenge);
    this.update(isStale ? { ...event, challenge: this.challenge } : event);
  }

  /** @internal Reads the standings once, if no event has brought them. */
  async load() {
    if (this.hasStandings) return;
    const { signal } = this.closing;
    const options = { path: { id: this.id }, query: { limit: STANDINGS_IN_EVENT }, signal };
    const page = await call(this.transport, "GET /v1/challenges/{id}/standings", options)
      // If the read fails, the stream brings the standings once it is turned on.
      .catch(() => undefined);
    if (!page || this.hasStandings) return;
    this.hasStandings = true;
    this.update({ ...this.latest, standings: page.items });
  }

  /** @internal */
  acceptGame(game: Game) {
    if (game.challenge_id === this.id) this.own.acceptGame(game);
  }

  /** @internal */
  readOwnStanding() {
    this.own.read();
  }

  /** @internal */
  vanish() {
    this.close();
    const detail = this.transport.messages.challenge_not_found;
    const error = new ApiError({ code: "challenge_not_found", detail });
    isolated(() => this.owner.listener.onError?.(error));
  }

  private update(event: ChallengeEvent) {
    this.latest = event;
    this.own.acceptEvent(event);
    // Network delay makes each offset too low, and never too high. So the highest one is the best.
    this.clockOffset = Math.max(this.clockOffset, clockOffsetOf(event.challenge));
    this.changed();
  }

  private changed() {
    if (this.closed) return;
    this.awaitOpening();
    isolated(() => this.owner.listener.onChange?.());
    this.subscribers.notify();
  }

  private async watchForStart() {
    const { signal } = this.closing;
    const isWaiting = () => isUnstarted(this.challenge) && !this.closed;
    // Send no token, like the stream, so that the read needs no CORS preflight.
    const options = { path: { id: this.id }, token: "", signal };
    for (let failures = 0; isWaiting(); ) {
      await pause(START_CHECK_MS, signal);
      if (!isWaiting() || !this.owner.isStreaming()) continue;
      const limitMs = timeoutMs(true, Math.min(failures, 1));
      const answer = await this.transport.attempt(limitMs, "GET /v1/challenges/{id}", options);
      failures = answer.ok ? 0 : failures + 1;
      if (!answer.ok) await pause(answer.error?.retryAfterMs ?? 0, signal);
      else if (isWaiting() && !isUnstarted(answer.data)) {
        // The stream has not brought this news, so it may have stalled.
        this.owner.reopenStream();
        this.update({ ...this.latest, challenge: answer.data });
      }
    }
  }

  private awaitOpening() {
    clearTimeout(this.openingTimer);
    const waitMs = this.opensInMs;
    if (waitMs) this.openingTimer = setTimeout(() => this.changed(), waitMs);
  }

  private msUntil(time: string | null) {
    if (time === null) return undefined;
    return Math.max(0, Date.parse(time) - this.serverTime);
  }

  private get serverTime() {
    return this.clockOffset + performance.now();
  }
}

const isUnstarted = ({ status, opens_at }: Challenge) => status === "waiting" && opens_at === null;
const clockOffsetOf = ({ now }: Challenge) => Date.parse(now) - performance.now();
