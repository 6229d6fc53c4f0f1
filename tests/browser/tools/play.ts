// Uses a client from @hey-api/openapi-ts. Prints what came back, for test_generated_clients.py.

import { createGame, type Game, playMoves, watchEvents, watchGame } from "./generated";
import { client } from "./generated/client.gen";

export async function play(baseUrl: string) {
  client.setConfig({ baseUrl });
  const layout = ["0001", "0000", "0001"];
  const { data: created } = await createGame({ body: { layout }, throwOnError: true });
  const path = { id: created.id };
  const { data: played } = await playMoves({
    path,
    body: { sender: "hey-api", seq: 1, moves: [{ action: "reveal", row: 0, col: 0 }] },
    throwOnError: true,
  });

  const leave = new AbortController();
  const seen: Game[] = [];
  for await (const game of (await watchGame({ path, signal: leave.signal })).stream) {
    // The generator counts the route's 204 as an event with no data.
    if (game) seen.push(game);
    break;
  }
  const many = await watchEvents({ query: { game: [created.id] }, signal: leave.signal });
  for await (const event of many.stream) {
    if ("board" in event) seen.push(event);
    break;
  }
  leave.abort();
  console.log(JSON.stringify([played.last_seq, ...seen.map((game) => game.board.join("/"))]));
}
