// One challenge: its standings, and its times by the server's clock.

import type { Challenge, ChallengeEvent, ChallengeStatus, Standing } from "../schema";
import { ApiError, type Timer } from "./transport";

export interface ChallengeListener {
  /** There is something new to draw, or the countdown has reached zero. */
  onChange: () => void;
  /** The challenge was removed. The code is `challenge_not_found`, and nothing more comes. */
  onError?: (error: ApiError) => void;
}

/** One followed challenge, from `Connection.followChallenge`. */
export class LiveChallenge {
  /** The first 50. Empty until the first event. */
  standings: Standing[] = [];
  // The server's time less `performance.now()`. The device's date may be wrong, so it is not used.
  private clockOffset: number;
  private openingTimer?: Timer;

  constructor(
    /** The newest. Events are anonymous, so do not read your `game_id` from it. */
    public challenge: Challenge,
    private readonly listener: ChallengeListener,
    private readonly unfollow: () => void,
  ) {
    this.clockOffset = clockOffsetOf(challenge);
    this.awaitOpening();
  }

  get id() {
    return this.challenge.id;
  }

  /** It turns `open` at zero, since the event that says so may come a second later. */
  get status(): ChallengeStatus {
    const { status } = this.challenge;
    return status === "waiting" && this.opensInMs === 0 ? "open" : status;
  }

  /** Undefined until the host starts the race. */
  get opensInMs() {
    return this.msUntil(this.challenge.opens_at);
  }

  get closesInMs() {
    return this.msUntil(this.challenge.closes_at);
  }

  /** Stops following, and calls the listener no more. */
  close() {
    clearTimeout(this.openingTimer);
    this.unfollow();
  }

  accept({ challenge, standings }: ChallengeEvent) {
    this.challenge = challenge;
    this.standings = standings;
    // Each `now` is late by its time on the way. The highest is the best, and is never early.
    this.clockOffset = Math.max(this.clockOffset, clockOffsetOf(challenge));
    this.changed();
  }

  vanish() {
    this.close();
    this.listener.onError?.(new ApiError("This challenge was removed.", "challenge_not_found"));
  }

  private changed() {
    this.awaitOpening();
    this.listener.onChange();
  }

  private awaitOpening() {
    clearTimeout(this.openingTimer);
    const waitMs = this.opensInMs;
    if (waitMs) this.openingTimer = setTimeout(() => this.changed(), waitMs);
  }

  private msUntil(time: string | null) {
    if (time === null) return undefined;
    return Math.max(0, Date.parse(time) - this.clockOffset - performance.now());
  }
}

const clockOffsetOf = ({ now }: Challenge) => Date.parse(now) - performance.now();
