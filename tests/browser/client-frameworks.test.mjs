// These tests cover what a UI framework needs: snapshots, cancelling and closing. They also cover
// the connection's options. See test_client.py.

import assert from "node:assert/strict";
import { beforeEach, mock, test } from "node:test";
import { Connection } from "minesweeper-client";
import { event, GAME, posts, reads, settle, streams, wait } from "./scripted-network.mjs";

const connect = (options) =>
  new Connection({ baseUrl: "http://127.0.0.1", onConnection() {}, ...options });
const ABORTED = { name: "AbortError" };
const DAILY = { id: "d", status: "open", now: "2026-01-01", opens_at: "2026-01-01", entrants: 1 };

let service;
beforeEach(() => (service = connect()));

/** Records each new snapshot, as React does. It calls `subscribe` without a `this`. */
function record({ subscribe }, read) {
  const seen = [read()];
  const unsubscribe = subscribe(() => read() !== seen.at(-1) && seen.push(read()));
  return { seen, unsubscribe };
}

test("a game's snapshot is replaced when it changes, and only then", async () => {
  const live = service.follow(GAME);
  const first = live.game;
  assert.equal(live.game, first);
  const { seen, unsubscribe } = record(live, () => live.game);
  live.move("reveal", { row: 0, col: 3 });
  assert.equal(live.game, first);
  live.move("flag", { row: 0, col: 1 });
  assert.equal(live.game, live.game);
  await wait(50);
  await streams[0].write(event("game", { ...GAME, version: 2, board: ["1**1"] }));
  unsubscribe();
  live.move("flag", { row: 0, col: 2 });
  assert.deepEqual(seen.map(({ board }) => board[0]), ["1***", "1#**", "1#*1"]);
});

test("a move is pending until the reply that shows its result", async () => {
  const live = service.follow(GAME);
  const { seen } = record(live, () => live.pending);
  const frames = [];
  await settle();
  live.subscribe(() => frames.push([live.game.board[0], live.pending.length]));
  live.move("reveal", { row: 0, col: 3 });
  await settle();
  await posts[0].confirm(1, { version: 2, board: ["1**1"] });
  assert.deepEqual(seen, [[], [{ action: "reveal", row: 0, col: 3 }], []]);
  assert.deepEqual(frames, [["1***", 1], ["1**1", 0]]);
});

test("a challenge and the connection have snapshots too", async () => {
  const daily = service.followChallenge(DAILY);
  const standings = record(daily, () => daily.standings);
  const closed = record(daily, () => daily.closed);
  const connected = record(service, () => service.connected);
  const token = record(service, () => service.token);
  await wait(2050);
  await streams[0].write(event("challenge", { challenge: DAILY, standings: [{ rank: 1 }] }));
  daily.close();
  service.token = "new";
  assert.deepEqual(standings.seen, [[], [{ rank: 1 }]]);
  assert.deepEqual([closed.seen, token.seen], [[false, true], [undefined, "new"]]);
  assert.deepEqual(connected.seen, [true, false, true]);
});

test("a listener that throws is reported, and stops neither other listeners nor moves", async () => {
  const live = service.follow(GAME);
  await settle();
  live.subscribe(() => assert.fail("a bug in the page"));
  const { seen } = record(live, () => live.unconfirmed);
  const reports = mock.method(globalThis, "queueMicrotask", () => {}, { times: 1 });
  live.move("reveal", { row: 0, col: 1 });
  assert.throws(reports.mock.calls[0].arguments[0], /a bug in the page/);
  await settle();
  assert.deepEqual([seen, posts.length], [[0, 1], 1]);
});

test("hint, control and settled can be cancelled, whether they wait or run", async () => {
  const live = service.follow(GAME);
  const stop = new AbortController();
  const { signal } = stop;
  const waits = [live.hint({ signal }), live.control("pause", { signal }), live.settled({ signal })];
  live.move("reveal", { row: 0, col: 1 });
  await settle();
  stop.abort();
  await Promise.all(waits.map((each) => assert.rejects(each, ABORTED)));
  await settle();
  const sent = posts.map(({ url, open }) => [url.split("/").at(-1), open]);
  assert.deepEqual(sent, [["hint", false], ["moves", true]]);
});

test("a cancelled ensurePlayer hands its sign-up to the next caller", async () => {
  const stop = new AbortController();
  const cancelled = assert.rejects(service.ensurePlayer({ signal: stop.signal }), ABORTED);
  const player = service.ensurePlayer();
  await settle();
  stop.abort();
  await cancelled;
  await settle();
  await posts[1].answer({ id: "p", token: "new" }, 201);
  const keys = new Set(posts.map(({ headers }) => headers.get("Idempotency-Key")));
  assert.deepEqual([await player, service.token, keys.size], [{ id: "p" }, "new", 1]);
});

test("a closed connection ends every wait, and sends nothing more", async () => {
  const [live, daily] = [service.follow(GAME), service.followChallenge(DAILY)];
  live.move("reveal", { row: 0, col: 1 });
  const waits = [live.settled(), service.call("GET /v1/config"), service.ensurePlayer()];
  await wait(50);
  await posts[0].answer({}, 503, { "Retry-After": "5" });
  service.close();
  waits.push(service.call("GET /health"), live.hint(), service.findMatch());
  await Promise.all(waits.map((each) => assert.rejects(each, ABORTED)));
  assert.throws(() => service.follow("g"), ABORTED);
  await wait(30_000);
  assert.deepEqual([service.closed, live.closed, daily.closed], [true, true, true]);
  assert.deepEqual([...posts, ...reads, ...streams].map(({ open }) => open), Array(4).fill(false));
});

for (const [language, message] of [
  ["zh", /起始格/],
  ["fr, en;q=0.5, zh-TW;q=0.8", /起始格/],
  ["zh;q=0, fr", /start cell/],
]) {
  test(`a refused move is explained in the language "${language}"`, async () => {
    const errors = [];
    const live = connect({ language }).follow(GAME, { onError: (error) => errors.push(error) });
    live.move("reveal", { row: 0, col: 1 });
    await settle();
    await posts[0].confirm(1, { refused: [{ seq: 1, code: "start_required" }] });
    assert.match(errors[0].message, message);
  });
}

test("a date in Retry-After is waited for, on the server's clock", async () => {
  service.call("GET /v1/config");
  await settle();
  const [now, then] = [0, 3000].map((ms) => new Date(1e12 + ms).toUTCString());
  await reads[0].answer({}, 503, { Date: now, "Retry-After": then });
  await wait(3000);
  assert.equal(reads.length, 1);
  await wait(100);
  assert.equal(reads.length, 2);
});

test("a page may give a path as the address", async (context) => {
  assert.throws(() => connect({ baseUrl: "/api" }), /in a web page/);
  globalThis.location = new URL("http://127.0.0.1:5173/games/1?tab=2");
  context.after(() => delete globalThis.location);
  connect({ baseUrl: "/api/" }).call("GET /health");
  await settle();
  assert.equal(reads[0].url, "http://127.0.0.1:5173/api/health");
});

for (const when of ["before", "just after"]) {
  test(`a game and standings load when streaming is turned off ${when} they are followed`, async () => {
    if (when === "before") service.setStreaming(false);
    const [live, daily] = [service.follow("g"), service.followChallenge(DAILY)];
    service.setStreaming(false);
    await wait(50);
    await reads[0].answer(GAME);
    await reads[1].answer({ items: [{ rank: 1 }] });
    assert.deepEqual([live.game, daily.standings, streams], [GAME, [{ rank: 1 }], []]);
  });
}

test("an error that is not the service's is explained in the player's language", async () => {
  const failed = assert.rejects(connect({ language: "zh" }).call("GET /v1/config"), /服务器.*413/);
  await settle();
  await reads[0].answer({}, 413);
  await failed;
});

test("an id from a link cannot lead to another route", async () => {
  for (const id of ["..", "."]) {
    const refused = assert.rejects(service.call("POST /v1/challenges/{id}/games", { path: { id } }), TypeError);
    await settle();
    assert.deepEqual(posts, []);
    await refused;
  }
});

test("following something that has no id is refused at once", () => {
  for (const game of [null, Promise.resolve(GAME)]) assert.throws(() => service.follow(game), /a game or its id/);
  assert.throws(() => service.followChallenge("d"), /a whole challenge/);
});

test("two calls that replace one invalid token sign up one guest", async () => {
  service.token = "revoked";
  const players = [1, 2].map(() => service.ensurePlayer({ replaceInvalid: true }));
  await settle();
  await reads[0].answer({ code: "unauthorized" }, 401);
  await posts[0].answer({ id: "p", token: "new" }, 201);
  await reads[1].answer({ code: "unauthorized" }, 401);
  assert.equal(posts.length, 1);
  await reads[2].answer({ id: "p" });
  assert.deepEqual(await Promise.all(players), [{ id: "p" }, { id: "p" }]);
});
