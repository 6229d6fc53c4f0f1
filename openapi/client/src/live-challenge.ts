// One challenge: its standings, and its times by the server's clock.

import { ApiError } from "./errors.js";
import { OwnStanding } from "./own-standing.js";
import type { Challenge, ChallengeEvent, ChallengeStatus, Game, Standing } from "./schema.js";
import type { Timer, Transport } from "./transport.js";

export interface ChallengeListener {
  /** There is something new to draw, or the countdown has reached zero. */
  onChange: () => void;
  /** The challenge was removed. The code is `challenge_not_found`, and nothing more comes. */
  onError?: (error: ApiError) => void;
}

/** One followed challenge, from `Connection.followChallenge`. */
export class LiveChallenge {
  private latest: ChallengeEvent;
  // The server's time less `performance.now()`. The device's date may be wrong, so it is not used.
  private clockOffset: number;
  private openingTimer?: Timer;
  private readonly own: OwnStanding;

  /** @internal */
  constructor(
    challenge: Challenge,
    private readonly listener: ChallengeListener,
    transport: Transport,
    private readonly unfollow: () => void,
  ) {
    this.latest = { challenge, standings: [] };
    this.clockOffset = clockOffsetOf(challenge);
    this.own = new OwnStanding(challenge.id, transport, () => listener.onChange());
    this.own.read();
    this.awaitOpening();
  }

  get id() {
    return this.challenge.id;
  }

  /** The newest. Events are anonymous, so do not read your `game_id` from it. */
  get challenge(): Challenge {
    return this.latest.challenge;
  }

  /** The first 50. Empty until the first event. */
  get standings(): Standing[] {
    return this.latest.standings;
  }

  /** The player's own standing, at any rank. Undefined if they have none, or until it is read. */
  get me(): Standing | undefined {
    return this.own.row;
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
    this.own.close();
    this.unfollow();
  }

  /** @internal */
  accept(event: ChallengeEvent) {
    this.latest = event;
    this.own.acceptEvent(event);
    // Each `now` is late by its time on the way. The highest is the best, and is never early.
    this.clockOffset = Math.max(this.clockOffset, clockOffsetOf(event.challenge));
    this.changed();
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
    const detail = "This challenge was removed.";
    this.listener.onError?.(new ApiError({ code: "challenge_not_found", detail }));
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
