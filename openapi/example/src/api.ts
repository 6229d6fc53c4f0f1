// Where the service is, who the player is, and the calls that are about no open game.

import { Connection } from "./client";
import { setText } from "./dom";
import type { NewGame, Preset } from "./schema";

const baseUrl = (
  new URLSearchParams(location.search).get("api") ?? "http://127.0.0.1:8000"
).replace(/\/$/, "");

// Anyone can write a link with `?api=`. So a token is kept under the address that gave it, and
// no other address ever gets it.
const TOKEN_KEY = `token ${baseUrl}`;

export let token = localStorage.getItem(TOKEN_KEY) ?? undefined;

const byId = (id: string, signal: AbortSignal) => ({ params: { path: { id } }, signal });

class Service extends Connection {
  createGame(body: NewGame) {
    return this.call((api, signal) => api.POST("/v1/games", { body, signal }));
  }

  getGame(id: string) {
    return this.call((api, signal) => api.GET("/v1/games/{id}", byId(id, signal)));
  }

  getPlayer() {
    return this.call((api, signal) => api.GET("/v1/players/me", { signal }));
  }

  /** Makes a guest, whose token replaces this page's. */
  async signUp() {
    // Another tab may have signed up meanwhile, and a token that is overwritten is lost for good.
    let stored = localStorage.getItem(TOKEN_KEY);
    if (!stored || stored === token) {
      // No name yet: if the reply were lost, the name would be taken and nobody have its token.
      stored = (await this.call((api, signal) => api.POST("/v1/players", { signal }))).token;
      localStorage.setItem(TOKEN_KEY, stored);
    }
    token = stored;
    this.setToken(token);
  }

  setName(name: string) {
    return this.call((api, signal) => api.PATCH("/v1/players/me", { body: { name }, signal }));
  }

  getDaily(preset: Preset) {
    const params = { path: { preset } };
    return this.call((api, signal) => api.GET("/v1/challenges/daily/{preset}", { params, signal }));
  }

  createRace(preset: Preset) {
    return this.call((api, signal) =>
      api.POST("/v1/challenges", { body: { kind: "race", preset }, signal }),
    );
  }

  getChallenge(id: string) {
    return this.call((api, signal) => api.GET("/v1/challenges/{id}", byId(id, signal)));
  }

  enterChallenge(id: string) {
    const body = { protect_flags: true };
    return this.call((api, signal) =>
      api.POST("/v1/challenges/{id}/games", { ...byId(id, signal), body }),
    );
  }

  startRace(id: string) {
    return this.call((api, signal) =>
      api.POST("/v1/challenges/{id}/start", { ...byId(id, signal), body: { countdown_s: 5 } }),
    );
  }

  async getOwnStanding(id: string) {
    const params = { path: { id }, query: { limit: 1 } };
    const page = await this.call((api, signal) =>
      api.GET("/v1/challenges/{id}/standings", { params, signal }),
    );
    return page.me;
  }
}

export const service = new Service({
  baseUrl,
  token,
  onConnection: (connected) =>
    setText("notice", connected ? "" : "No answer from the service. Reconnecting…"),
});
