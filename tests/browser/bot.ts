// A program on the client package, for Node.js. See test_client.py.

import { ApiError, Connection, type ErrorCode, isOver, type MoveAction } from "minesweeper-client";

export async function play(baseUrl: string) {
  const service = new Connection({ baseUrl });
  await service.ensurePlayer();

  async function finish(...moves: [MoveAction, number, number][]) {
    const body = { layout: ["0001", "0000", "0001"] };
    const live = service.follow(await service.call("POST /v1/games", { body }));
    for (const [action, row, col] of moves) live.move(action, { row, col });
    await live.settled();
    live.close();
    if (!live.game || !isOver(live.game)) throw new Error("The game goes on.");
    return live.game;
  }

  await finish(["reveal", 0, 3]);
  const won = await finish(["reveal", 0, 0], ["flag", 0, 3], ["chord", 0, 2]);

  const pages = [];
  for await (const { items } of service.pages("GET /v1/players/me/games", { query: { limit: 1 } })) {
    pages.push(items.map(({ status }) => status));
  }
  const text = await service.call("GET /v1/games/{id}/board.txt", { path: { id: won.id } });
  const exported = await service.call("GET /v1/players/me/export");
  const refusal = await service
    .call("PATCH /v1/players/me", { body: { name: "x".repeat(99) } })
    .catch((error) => error instanceof ApiError && [error.status, error.code, error.errors[0]?.pointer]);

  console.log(
    JSON.stringify({
      board: won.board.join("/"),
      pages,
      text: text.includes("#"),
      exported: (await exported.text()).includes(won.id),
      refusal,
    }),
  );
}

/** Never run: the compiler must refuse each of these. */
export function mistakes(service: Connection) {
  // @ts-expect-error No such route.
  service.call("GET /v1/game");
  // @ts-expect-error The path is missing.
  service.call("GET /v1/games/{id}");
  // @ts-expect-error No such field.
  service.call("POST /v1/games", { body: { size: 9 } });
  // @ts-expect-error The body is missing.
  service.call("POST /v1/games/{id}/reveal", { path: { id: "" } });
  // @ts-expect-error Not a list.
  service.pages("GET /v1/config");
}

// The compiler keeps the known codes apart from other strings, so an editor can complete them.
export const known: Extract<ApiError["code"], "game_over"> = "game_over";
export const later: ErrorCode = "a_code_of_a_later_release";
