// Where the service is, who the player is, and the calls that are about no open game.

import { Connection } from "./client";
import type { NewGame } from "./schema";

const baseUrl = (
  new URLSearchParams(location.search).get("api") ?? "http://127.0.0.1:8000"
).replace(/\/$/, "");

// Anyone can write a link with `?api=`. So a token is kept under the address that gave it, and
// no other address ever gets it.
const TOKEN_KEY = `token ${baseUrl}`;

export const token = localStorage.getItem(TOKEN_KEY) ?? undefined;

export class Service extends Connection {
  constructor(onConnection: (connected: boolean) => void) {
    super({ baseUrl, token, onConnection });
  }

  getConfig() {
    return this.call((api, signal) => api.GET("/v1/config", { signal }));
  }

  createGame(body: NewGame) {
    return this.call((api, signal) => api.POST("/v1/games", { body, signal }));
  }

  getGame(id: string) {
    const params = { path: { id } };
    return this.call((api, signal) => api.GET("/v1/games/{id}", { params, signal }));
  }

  getPlayer() {
    return this.call((api, signal) => api.GET("/v1/players/me", { signal }));
  }

  /** Makes a guest, whose token replaces this page's from the next page load. */
  async signUp() {
    // Another tab may have signed up meanwhile, and a token that is overwritten is lost for good.
    const stored = localStorage.getItem(TOKEN_KEY);
    if (stored && stored !== token) return;
    // No name yet: if the reply were lost, the name would be taken and nobody would have its token.
    const player = await this.call((api, signal) => api.POST("/v1/players", { signal }));
    localStorage.setItem(TOKEN_KEY, player.token);
  }

  setName(name: string) {
    return this.call((api, signal) => api.PATCH("/v1/players/me", { body: { name }, signal }));
  }
}
