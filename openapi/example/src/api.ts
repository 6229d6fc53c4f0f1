// Every call to the service.

import createClient from "openapi-fetch";
import type { Cell, Game, MoveAction, NewGame, paths, Problem } from "./schema";

// Fix this address before you add tokens, or a crafted link could send them to another server.
const baseUrl = (
  new URLSearchParams(location.search).get("api") ?? "http://127.0.0.1:8000"
).replace(/\/$/, "");
const client = createClient<paths>({ baseUrl });

const REOPEN_MS = 3000;

export class ApiError extends Error {
  constructor(
    message: string,
    readonly problem?: Problem,
  ) {
    super(message);
  }
}

async function unwrap<T>(call: Promise<{ data?: T; error?: Problem; response: Response }>) {
  const { data, error, response } = await call.catch(() => {
    throw new ApiError(`No answer from ${baseUrl}. Is the service running?`);
  });
  if (data !== undefined) return data;
  // A proxy's error page is no Problem, and has no detail.
  throw new ApiError(error?.detail ?? `${baseUrl} answered ${response.status}.`, error);
}

export const getConfig = () => unwrap(client.GET("/v1/config"));

export const createGame = (body: NewGame) => unwrap(client.POST("/v1/games", { body }));

export const getGame = (id: string) =>
  unwrap(client.GET("/v1/games/{id}", { params: { path: { id } } }));

export const getHint = (id: string) =>
  unwrap(client.POST("/v1/games/{id}/hint", { params: { path: { id } } }));

export const move = (id: string, action: MoveAction, body: Cell) =>
  unwrap(client.POST(`/v1/games/{id}/${action}`, { params: { path: { id } }, body }));

export const isOver = (game: Game) => ["won", "lost", "resigned"].includes(game.status);

/** Reports the game now and after each change, whoever made it, while the page is visible. */
export function follow(id: string, onGame: (game: Game) => void, onGone: (error: Error) => void) {
  let stream: EventSource | undefined;

  function reopen() {
    stream?.close();
    // Over HTTP/1.1 all tabs share six connections to a host, so a hidden tab gives its own back.
    if (document.hidden) return;
    stream = new EventSource(`${baseUrl}/v1/games/${id}/events`);
    stream.addEventListener("game", (event) => {
      const game: Game = JSON.parse(event.data);
      if (isOver(game)) stream?.close();
      onGame(game);
    });
    stream.addEventListener("error", recover);
  }

  // EventSource mends a dropped connection itself. It gives up on an error reply, and hides which.
  async function recover() {
    if (stream?.readyState !== EventSource.CLOSED) return;
    try {
      onGame(await getGame(id));
    } catch (error) {
      if (error instanceof ApiError && error.problem?.code === "game_not_found") {
        return onGone(error);
      }
    }
    setTimeout(reopen, REOPEN_MS);
  }

  document.addEventListener("visibilitychange", reopen);
  reopen();
}
