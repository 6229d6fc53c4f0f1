// This module gives a connection its player, and signs up at most one guest for it.

import { call } from "./call.js";
import { ApiError } from "./errors.js";
import { randomName } from "./random-name.js";
import type { Player } from "./schema.js";
import { untilAborted, type WaitOptions } from "./signals.js";
import type { Transport } from "./transport.js";

export interface EnsurePlayerOptions extends WaitOptions {
  /** Whether to sign up a new guest if the service no longer accepts the saved token. */
  replaceInvalid?: boolean;
}

/** @internal */
export class SignUp {
  private running?: Promise<Player>;
  // The key outlives a cancelled sign-up, so that the next one gets the same guest.
  private key?: string;

  constructor(
    private readonly transport: Transport,
    private readonly saveToken: (token: string) => void,
  ) {}

  async ensurePlayer(replaceInvalid: boolean, signal: AbortSignal): Promise<Player> {
    const token = this.transport.token.get();
    try {
      if (token) return await call(this.transport, "GET /v1/players/me", { signal });
    } catch (error) {
      const isInvalid = error instanceof ApiError && error.code === "unauthorized";
      if (!isInvalid || !replaceInvalid) throw error;
    }
    // Another caller or tab may have replaced the invalid token during that request.
    if (this.transport.token.get() !== token) return this.ensurePlayer(replaceInvalid, signal);
    // Share another caller's sign-up, and take over if that one fails or is cancelled.
    while (this.running) {
      const shared = this.running.catch(() => undefined);
      const player = await untilAborted(shared, signal);
      if (player) return player;
    }
    this.running = this.signUp(token, signal).finally(() => (this.running = undefined));
    return this.running;
  }

  private async signUp(replaced: string | undefined, signal: AbortSignal): Promise<Player> {
    const options = { key: (this.key ??= randomName()), token: "", signal };
    const { token, ...guest } = await call(this.transport, "POST /v1/players", options).finally(
      () => signal.aborted || (this.key = undefined),
    );
    // Another tab may have signed up in the meantime. Overwriting its token would lose that
    // account.
    const saved = this.transport.token.get();
    if (saved && saved !== replaced) return call(this.transport, "GET /v1/players/me", { signal });
    this.saveToken(token);
    return guest;
  }
}
