// This program follows a game, and closes it after a garbage collection. It must then end by
// itself. See test_client.py.

import { setTimeout as sleep } from "node:timers/promises";
import { Connection } from "minesweeper-client";

const [baseUrl, id, whatToClose] = process.argv.slice(2);
const service = new Connection({ baseUrl });
const live = service.follow(id);
while (!live.game) await sleep(10);
for (let round = 0; round < 3; round++) await sleep(10).then(globalThis.gc);

({ live, service })[whatToClose].close();
// The server's next heartbeat, which would also end a forgotten stream, comes after this deadline.
setTimeout(() => process.exit(1), 12_000).unref();
