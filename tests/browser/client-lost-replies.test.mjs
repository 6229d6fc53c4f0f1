// These tests cover what the client does when a reply is lost. See test_client.py.

import assert from "node:assert/strict";
import { beforeEach, mock, test } from "node:test";
import { Connection } from "minesweeper-client";
import { GAME, posts, reads, settle, wait } from "./scripted-network.mjs";

const path = { id: "g", player_id: "p", token_id: "current" };
const UNKNOWN = { name: "OutcomeUnknownError" };
const log = (...actions) => ({
  items: actions.map((action, index) => ({ action, version: index + 2, player_id: "p" })),
  next_cursor: null,
});

let service, errors;
beforeEach(() => {
  service = new Connection({ baseUrl: "http://127.0.0.1", token: "secret", onConnection() {} });
  errors = [];
});

const follow = (game) =>
  service.follow({ ...GAME, ...game }, { onError: ({ code }) => errors.push(code) });

async function lose(request) {
  await request.cut();
  await wait(200);
}

test("a hung resume holds the next move back for about two seconds", async () => {
  const live = follow({ status: "paused" });
  live.control("resume");
  live.move("reveal", { row: 0, col: 1 });
  await wait(2200);
  await reads[0].answer({ ...GAME, version: 2 });
  assert.deepEqual([live.game.status, posts.length, posts[1].seq], ["playing", 2, 1]);
});

test("a hung hint is asked for again after about two seconds", async () => {
  const hint = follow().hint();
  await wait(2200);
  await reads[0].answer({ ...GAME, version: 2 });
  await reads[1].answer(log("hint"));
  await posts[1].answer({ row: 0, col: 2 });
  assert.equal((await hint).col, 2);
});

test("a hint is not counted twice if the game has moved on", async () => {
  const failed = assert.rejects(follow().hint(), UNKNOWN);
  await wait(2200);
  await reads[0].answer({ ...GAME, version: 3 });
  await reads[1].answer(log("hint", "reveal"));
  await failed;
  assert.equal(posts.length, 1);
});

test("a rate limit on a repeated hint does not claim that no hint was taken", async () => {
  const failed = assert.rejects(follow().hint(), UNKNOWN);
  await wait(2200);
  await reads[0].answer(GAME);
  await posts[1].answer({ code: "rate_limited" }, 429);
  await failed;
});

test("a hung pause that was undone elsewhere is not sent again", async () => {
  const live = follow();
  const paused = live.control("pause");
  await wait(2200);
  await reads[0].answer({ ...GAME, version: 3 });
  await reads[1].answer({ ...log(), next_cursor: "more" });
  await reads[2].answer(log("pause", "resume"));
  await paused;
  assert.deepEqual([live.game.status, live.game.version, posts.length], ["playing", 3, 1]);
});

test("a lost resume of a running game does not undo a later pause", async () => {
  const failed = assert.rejects(follow().control("resume"), UNKNOWN);
  await wait(2200);
  await reads[0].answer({ ...GAME, version: 2, status: "paused" });
  await reads[1].answer(log("pause"));
  await failed;
  assert.equal(posts.length, 1);
});

test("a keyed write is not repeated once the service may have forgotten its key", async () => {
  let dateMs = 0;
  mock.method(Date, "now", () => dateMs);
  const failed = assert.rejects(service.call("POST /v1/games"), UNKNOWN);
  await settle();
  await lose(posts[0]);
  dateMs += 3_600_000;
  await lose(posts[1]);
  await failed;
  assert.equal(posts.length, 2);
});

for (const [route, status, code] of [
  ["DELETE /v1/games/{id}", 404, "game_not_found"],
  ["DELETE /v1/players/me", 401, "unauthorized"],
  ["DELETE /v1/players/me/tokens/{token_id}", 401, "unauthorized"],
]) {
  test(`${route} takes ${code} for success only after a lost reply`, async () => {
    const deleted = service.call(route, { path });
    await settle();
    await lose(reads[0]);
    await reads[1].answer({ code }, status);
    assert.equal(await deleted, undefined);

    // After a 408, the service has not carried out the first attempt.
    const refused = assert.rejects(service.call(route, { path }), { code });
    await settle();
    await reads[2].answer({}, 408);
    await wait(100);
    await reads[3].answer({ code }, status);
    await refused;
  });
}

test("a lost reply to leaving a game resolves", async () => {
  const left = service.call("DELETE /v1/games/{id}/members/{player_id}", { path });
  await settle();
  await reads[0].answer(GAME);
  await lose(reads[1]);
  await reads[2].answer({ ...GAME, version: 2 });
  await reads[3].answer(log("leave"));
  assert.deepEqual([await left, reads.length], [undefined, 4]);
});

test("a write that the client does not know is never repeated", async () => {
  const failed = assert.rejects(service.call("POST /v1/novelties"), UNKNOWN);
  await settle();
  await posts[0].answer({}, 503);
  await wait(20_000);
  await failed;
  assert.equal(posts.length, 1);
});

test("any write is repeated if Node.js could not connect", async () => {
  const cause = Object.assign(new Error("refused"), { code: "ECONNREFUSED" });
  const refuse = () => Promise.reject(new TypeError("fetch failed", { cause }));
  mock.method(globalThis, "fetch", refuse, { times: 1 });
  const revealed = service.call("POST /v1/games/{id}/reveal", { path, body: { row: 0, col: 1 } });
  await wait(200);
  await posts[0].answer(GAME);
  assert.equal((await revealed).id, "g");
});

const READY = { status: "ready", board: ["****"], start: { row: 0, col: 0 } };

for (const [name, game, moves, codes] of [
  ["a reveal away from the start", READY, "reveal 2", ["start_required"]],
  ["a reveal before the start", { start: READY.start }, "reveal 2,reveal 0", ["start_required"]],
  ["an early start", { ...READY, challenge_id: "r" }, "reveal 0", ["challenge_not_open"]],
  ["a flag during a pause", { status: "paused" }, "flag 1", ["game_paused"]],
  ["a flag during a pause that has ended", {}, "flag 1", ["move_not_played"]],
  ["a chord during a pause that has ended", { board: ["#1**"] }, "chord 1", ["move_not_played"]],
  ["a reveal off the board", {}, "reveal 9", ["out_of_bounds"]],
  ["moves that were played", { board: ["11*#"] }, "reveal 1,flag 2,unflag 2,flag 3", []],
  ["a chord before its flag", { board: ["#1**"] }, "chord 1,flag 0", []],
  ["a reveal of a protected flag", { board: ["1#**"], protect_flags: true }, "reveal 1", []],
]) {
  test(`after a lost reply to ${name}, the page hears [${codes}]`, async () => {
    const live = follow();
    for (const [action, col] of moves.split(",").map((move) => move.split(" "))) {
      live.move(action, { row: 0, col: Number(col) });
    }
    await settle();
    for (const post of [...posts]) await post.cut();
    await wait(100);
    await posts.at(-1).confirm(live.unconfirmed, { ...game, version: 2, applied: 0 });
    assert.deepEqual([errors, live.unconfirmed], [codes, 0]);
  });
}

test("a refusal whose reply is overtaken is reported once, with its move", async () => {
  const live = service.follow({ ...GAME, ...READY }, { onError: ({ move }) => errors.push(move) });
  live.move("reveal", { row: 0, col: 2 });
  live.move("question", { row: 0, col: 3 });
  await settle();
  await posts[1].confirm(2, { ...READY, board: ["***?"], version: 2, applied: 1 });
  await posts[0].confirm(1, { ...READY, applied: 1, refused: [{ seq: 1, code: "start_required" }] });
  assert.deepEqual(errors, [{ action: "reveal", row: 0, col: 2 }]);
});

test("the timer does not run back when the round trip jumps", async () => {
  const live = follow({ elapsed_ms: 1000 });
  const seen = [];
  // The second reply covers two moves, so it could also hide a pause.
  for (const [index, version] of [2, 4].entries()) {
    const elapsed_ms = live.elapsedMs + 850;
    live.move("reveal", { row: 0, col: 1 });
    await wait(1600);
    seen.push(live.elapsedMs);
    await posts[index].confirm(index + 1, { version, elapsed_ms });
    seen.push(live.elapsedMs);
  }
  assert.deepEqual(seen, [2600, 2600, 4200, 4200]);
  await wait(1000);
  assert.equal(live.elapsedMs, 4450);
});

test("the timer takes the server's time after a long pause that it did not see", async () => {
  const live = follow({ elapsed_ms: 1000 });
  await wait(15_000);
  live.move("reveal", { row: 0, col: 1 });
  await settle();
  await posts[0].confirm(1, { version: 4, elapsed_ms: 2000 });
  assert.equal(live.elapsedMs, 2000);
});

test("a 401 does not show that another device's token was revoked", async () => {
  const options = { path: { token_id: "stolen" } };
  const failed = assert.rejects(service.call("DELETE /v1/players/me/tokens/{token_id}", options), UNKNOWN);
  await settle();
  await lose(reads[0]);
  await reads[1].answer({ code: "unauthorized" }, 401);
  await failed;
});

const GUARDED = { row: 0, col: 1, expected_version: 1 };

for (const [route, body] of [
  ["POST /v1/games/{id}/reveal", GUARDED],
  ["POST /v1/moves", { games: [{ id: "g", moves: [], expected_version: 1 }] }],
]) {
  for (const [status, code, expected] of [
    [429, "rate_limited", UNKNOWN],
    [403, "forbidden", UNKNOWN],
    [401, "unauthorized", UNKNOWN],
    [422, "invalid_request", { code: "invalid_request" }],
  ]) {
    test(`a repeat of ${route} that gets ${code} throws ${Object.values(expected)}`, async () => {
      const failed = assert.rejects(service.call(route, { path, body }), expected);
      await settle();
      await lose(posts[0]);
      await posts[1].answer({ code }, status);
      await failed;
    });
  }
}

test("a repeat has the first request's options, even if the caller has changed them", async () => {
  const options = { path: { id: "g" }, query: { a: ["b"] }, body: { ...GUARDED } };
  service.call("POST /v1/games/{id}/reveal", options);
  await settle();
  options.path.id = "other";
  options.query.a.push("c");
  options.body.expected_version = 2;
  await lose(posts[0]);
  assert.deepEqual([posts[1].url, posts[1].expected_version], [posts[0].url, 1]);
});

test("a member who sends their code again, and then leaves, is not joined again", async () => {
  const failed = assert.rejects(service.call("POST /v1/games/{id}/members", { path }), UNKNOWN);
  await settle();
  await reads[0].answer(GAME);
  await lose(posts[0]);
  await reads[1].answer({ id: "p" });
  await reads[2].answer({ ...GAME, version: 2 });
  await reads[3].answer(log("leave"));
  assert.equal(posts.length, 1);
  await failed;
});

test("a player who joins after a lost request to remove them is not removed", async () => {
  const failed = assert.rejects(service.call("DELETE /v1/games/{id}/members/{player_id}", { path }), UNKNOWN);
  await settle();
  await reads[0].answer(GAME);
  await lose(reads[1]);
  await reads[2].answer({ ...GAME, version: 2 });
  await reads[3].answer(log("join"));
  assert.equal(reads.length, 4);
  await failed;
});
