// Plays and follows games over a network that is slow and loses requests. Copy this folder whole.
// It needs `openapi-fetch` and the generated types, and runs in a browser or in Node.js.

import type { Challenge, Game } from "../schema";
import { type ChallengeListener, LiveChallenge } from "./live-challenge";
import { type GameListener, LiveGame } from "./live-game";
import { type EventData, EventStream } from "./stream";
import { type Call, type Options, Transport } from "./transport";

export type { LiveChallenge } from "./live-challenge";
export { type GameListener, isOver, type LiveGame } from "./live-game";
export { ApiError } from "./transport";

// The service's own limit for one stream.
const MAX_FOLLOWED = 50;

/** The service, as one page sees it. Make only one: all that it follows shares a stream. */
export class Connection {
  private readonly transport: Transport;
  private readonly stream: EventStream;
  private readonly games = new Set<LiveGame>();
  private readonly challenges = new Set<LiveChallenge>();
  private streaming = true;

  constructor(options: Options) {
    this.transport = new Transport(options);
    this.stream = new EventStream(
      this.transport,
      () => this.games.forEach((live) => live.streamConnects()),
      (data) => this.dispatch(data),
    );
  }

  /** False while the stream, a move or a call has waited two seconds or more for an answer. */
  get connected() {
    return this.transport.connected;
  }

  /** For a visitor who has just signed up. */
  setToken(token: string) {
    this.transport.setToken(token);
  }

  /** Another route that answers with JSON. It is sent until answered, so it may be done twice. */
  call<T>(call: Call<T>) {
    return this.transport.call(call);
  }

  /** Takes a game that you have, or only its id. Then the stream brings the game. */
  follow(game: Game | string, listener: GameListener) {
    this.requireRoom();
    const live: LiveGame = new LiveGame(game, listener, this.transport, () => {
      if (live.closed) this.games.delete(live);
      this.reopenStream();
    });
    this.games.add(live);
    this.reopenStream();
    return live;
  }

  followChallenge(challenge: Challenge, listener: ChallengeListener) {
    this.requireRoom();
    const live: LiveChallenge = new LiveChallenge(challenge, listener, () => {
      this.challenges.delete(live);
      this.reopenStream();
    });
    this.challenges.add(live);
    this.reopenStream();
    return live;
  }

  /** All tabs share a host's six connections, so turn the stream off in a hidden tab. */
  setStreaming(on: boolean) {
    if (on === this.streaming) return;
    this.streaming = on;
    this.reopenStream();
  }

  private get followed() {
    return [...this.games, ...this.challenges];
  }

  private requireRoom() {
    if (this.followed.length < MAX_FOLLOWED) return;
    throw new RangeError(`At most ${MAX_FOLLOWED} games and challenges.`);
  }

  private reopenStream() {
    if (!this.streaming || !this.followed.length) return this.stream.close();
    const ids = (all: Set<{ id: string }>) => [...all].map(({ id }) => id);
    this.stream.open({ game: ids(this.games), challenge: ids(this.challenges) });
  }

  private dispatch(data: EventData) {
    if ("board" in data) {
      for (const live of withId(this.games, data.id)) live.acceptEvent(data);
    } else if ("standings" in data) {
      for (const live of withId(this.challenges, data.challenge.id)) live.accept(data);
    } else {
      for (const live of withId(this.followed, data.id)) live.vanish();
    }
  }
}

function withId<T extends { id: string }>(all: Iterable<T>, id: string) {
  return [...all].filter((each) => each.id === id);
}
