// The client's calls, token, clocks and own standing. See test_client.py.

import assert from "node:assert/strict";
import { mock, test } from "node:test";
import { Connection } from "minesweeper-client";
import { event, GAME, posts, reads, settle, streams, wait } from "./scripted-network.mjs";

const baseUrl = "http://127.0.0.1";
const connect = (options) => new Connection({ baseUrl, onConnection() {}, ...options });
const tokenOf = (request) => request.headers.get("Authorization");

function newStorage() {
  const kept = new Map();
  return {
    getItem: (key) => kept.get(key) ?? null,
    setItem: (key, value) => kept.set(key, value),
    removeItem: (key) => kept.delete(key),
  };
}

test("an address without its scheme is refused, and a last slash is the same service", () => {
  assert.throws(() => connect({ baseUrl: "127.0.0.1:8000" }), /must start with http/);
  const storage = newStorage();
  connect({ storage }).token = "kept";
  assert.equal(connect({ storage, baseUrl: `${baseUrl}/` }).token, "kept");
  assert.equal(connect({ storage, baseUrl: `${baseUrl}:9000` }).token, undefined);
});

test("the language goes with calls, moves and the stream", async () => {
  const service = connect({ language: "zh" });
  const config = service.call("GET /v1/config");
  const live = service.follow(GAME);
  live.move("flag", { row: 0, col: 1 });
  await wait(100);
  const sent = [reads[0], posts[0], streams[0]].map(({ headers }) => headers.get("Accept-Language"));
  assert.deepEqual(sent, ["zh", "zh", "zh"]);
  await reads[0].answer({});
  await config;
  live.close();
});

test("two calls at once sign up one guest, whose token a later page uses", async () => {
  const storage = newStorage();
  const service = connect({ storage });
  const both = Promise.all([service.ensurePlayer(), service.ensurePlayer()]);
  await settle();
  await posts[0].answer({ id: "p", token: "new" }, 201);
  assert.deepEqual([await both, posts.length], [[{ id: "p" }, { id: "p" }], 1]);

  const later = connect({ storage }).ensurePlayer();
  await settle();
  await reads[0].answer({ id: "p" });
  assert.deepEqual([await later, tokenOf(reads[0]), posts.length], [{ id: "p" }, "Bearer new", 1]);
});

test("a slower tab's sign-up does not overwrite the token of a quicker one", async () => {
  const storage = newStorage();
  const players = Promise.all([1, 2].map(() => connect({ storage }).ensurePlayer()));
  await settle();
  await posts[1].answer({ id: "quick", token: "first" }, 201);
  await posts[0].answer({ id: "slow", token: "second" }, 201);
  await reads[0].answer({ id: "quick" });
  assert.deepEqual(await players, [{ id: "quick" }, { id: "quick" }]);
  assert.equal(connect({ storage }).token, "first");
});

test("an unknown token is kept until the page asks to replace it, and a ban never is", async () => {
  const service = connect({ token: "old" });
  for (const [status, code, replaceInvalid] of [[401, "unauthorized"], [403, "banned", true]]) {
    const refused = assert.rejects(service.ensurePlayer({ replaceInvalid }), { code, status });
    await settle();
    await reads.at(-1).answer({ code }, status);
    await refused;
  }
  assert.deepEqual([service.token, posts], ["old", []]);

  const replaced = service.ensurePlayer({ replaceInvalid: true });
  await settle();
  await reads.at(-1).answer({ code: "unauthorized" }, 401);
  await posts[0].answer({ id: "p", token: "new" }, 201);
  assert.deepEqual([await replaced, service.token], [{ id: "p" }, "new"]);
});

test("a list's next page is read only when it is asked for, with the same filters", async () => {
  const pages = connect().pages("GET /v1/games", { query: { status: ["won", "lost"] } });
  for (const [count, next_cursor] of ["a&b", null].entries()) {
    const next = pages.next();
    await settle();
    await reads[count].answer({ items: [count], next_cursor });
    assert.deepEqual([(await next).value.items, reads.length], [[count], count + 1]);
  }
  assert.equal((await pages.next()).done, true);
  assert.equal(new URL(reads[1].url).search, "?status=won&status=lost&cursor=a%26b");
});

test("a call waits out a 503, and its signal stops the repeats", async () => {
  const stop = new AbortController();
  const call = connect().call("GET /v1/games/{id}", { path: { id: "a/b" }, signal: stop.signal });
  const stopped = assert.rejects(call, { name: "AbortError" });
  await settle();
  await reads[0].answer({}, 503, { "Retry-After": "2" });
  await wait(2000);
  assert.equal(reads.length, 1);
  await wait(100);
  assert.equal(reads[1].url, `${baseUrl}/v1/games/a%2Fb`);
  stop.abort();
  await wait(5000);
  await stopped;
  assert.equal(reads.length, 2);
});

test("a sign-in is repeated with the same idempotency key, and the next has another", async () => {
  const signIn = () => connect().call("POST /v1/sign-ins", { body: { id_token: "once" } });
  const first = signIn();
  await settle();
  await posts[0].cut();
  await wait(200);
  await posts[1].answer({ token: "new" });
  assert.deepEqual(await first, { token: "new" });
  const second = signIn();
  await settle();
  await posts[2].answer({});
  await second;
  const keys = posts.map(({ headers }) => headers.get("Idempotency-Key"));
  assert.match(keys[0], /^[0-9a-f]{32}$/);
  assert.deepEqual(keys.map((key) => keys.indexOf(key)), [0, 0, 2]);
});

test("an event counts by its name, whatever its shape", async () => {
  const live = connect().follow("g", { onChange() {} });
  await wait(50);
  await streams[0].write(event("game", GAME) + event("rematch", { ...GAME, version: 9 }));
  await streams[0].write(event("seat", { id: "g" }));
  assert.deepEqual([live.game.version, live.closed], [1, false]);
});

test("after the device slept, the timer catches up at the same version", async () => {
  let dateMs = 0;
  mock.method(performance, "now", () => 0);
  mock.method(Date, "now", () => dateMs);
  const live = connect().follow("g", { onChange() {} });
  await wait(50);
  await streams[0].write(event("game", { ...GAME, elapsed_ms: 1000 }));
  await wait(3000);
  assert.equal(streams.length, 1);
  dateMs += 5000;
  await wait(1100);
  await streams[1].write(event("game", { ...GAME, elapsed_ms: 6000 }));
  assert.equal(live.elapsedMs, 6000);
});

const DAILY = { id: "d", status: "open", now: "2026-01-01", opens_at: null, entrants: 100 };
const row = (player_id, rank) => ({ player_id, rank });
const dailyEvent = (...standings) => event("challenge", { challenge: DAILY, standings });

test("the player's own rank follows them out of the list, at a bounded rate", async () => {
  const daily = connect({ token: "secret" }).followChallenge(DAILY, { onChange() {} });
  await wait(50);
  await reads[0].answer({ me: row("me", 1) });
  await streams[0].write(dailyEvent(row("other", 1), row("me", 2)));
  assert.deepEqual([daily.me.rank, reads.length], [2, 1]);

  // However late a reply is, it counts, and no second read goes beside it.
  for (let second = 0; second < 9; second++) {
    await streams[0].write(dailyEvent(row("other", 1)));
    await wait(1000);
  }
  await reads[1].answer({ me: row("me", 51) });
  await wait(1950);
  assert.deepEqual([daily.me.rank, reads.length], [51, 2]);
  await wait(50);
  await reads[2].answer({ me: row("me", 60) });
  await wait(10_000);
  assert.deepEqual([daily.me.rank, reads.length], [60, 3]);
});

test("the own standing is always that of the token's player", async () => {
  const service = connect({ token: "first" });
  const daily = service.followChallenge(DAILY, { onChange() {} });
  await wait(50);
  await reads[0].answer({ me: row("a", 1) });
  await streams[0].write(dailyEvent(row("a", 1), row("b", 2)));
  service.token = "second";
  await settle();
  assert.deepEqual([daily.me, tokenOf(reads[1])], [undefined, "Bearer second"]);
  await reads[1].answer({ me: row("b", 2) });
  assert.equal(daily.me.player_id, "b");
  service.token = undefined;
  assert.equal(daily.me, undefined);
});

test("a repeated call stays its first player's, and gets more time", async () => {
  const service = connect({ token: "first" });
  const deleted = service.call("DELETE /v1/players/me");
  await settle();
  service.token = "second";
  await wait(10_200 + 19_000);
  assert.deepEqual(reads.map(tokenOf), ["Bearer first", "Bearer first"]);
  await reads[1].answer({});
  await deleted;
});

test("a call that waits for a connection can be stopped, and gives up its place", async () => {
  const [service, stop] = [connect(), new AbortController()];
  for (let count = 0; count < 3; count++) service.call("GET /v1/config");
  const stopped = service.call("GET /v1/games", { signal: stop.signal });
  service.call("GET /health");
  stop.abort();
  await assert.rejects(stopped, { name: "AbortError" });
  await settle();
  await reads[0].answer({});
  assert.equal(reads[3].url, `${baseUrl}/health`);
});

test("options in the wrong place are named, and nothing is sent", async () => {
  await assert.rejects(connect().call("POST /v1/games", { preset: "expert" }), /"preset" is not/);
  await assert.rejects(connect().call("GET /v1/games/{id}"), /needs `path: { id }`/);
  assert.deepEqual([posts, reads], [[], []]);
});

test("a pasted token loses its line break, and one that cannot be sent is refused", () => {
  assert.equal(connect({ token: "mst_a\n" }).token, "mst_a");
  assert.throws(() => connect({ token: "\u201cmst_a\u201d" }), /plain ASCII/);
});

test("slow calls leave a connection for moves, and each of them gets its turn", async () => {
  const service = connect();
  const review = (id) => service.call("GET /v1/games/{id}/review", { path: { id } });
  const reviews = Promise.all(["a", "b", "c", "d", "e"].map(review));
  const live = service.follow(GAME);
  live.move("flag", { row: 0, col: 1 });
  await settle();
  assert.deepEqual([reads.length, posts.length], [3, 1]);
  for (let index = 0; index < 5; index++) await reads[index].answer(index);
  assert.deepEqual(await reviews, [0, 1, 2, 3, 4]);
  service.close();
});
