// The client's moves and stream, over a network that loses them. See test_client.py.

import assert from "node:assert/strict";
import { beforeEach, mock, test } from "node:test";
import { Connection } from "minesweeper-client";
import { event, GAME, posts, reads, settle, streams, wait } from "./scripted-network.mjs";

let errors, notices, connection, live;

function click(action, col = 1) {
  live.move(action, { row: 0, col });
  return settle();
}

const numbers = (post) => [post.seq, post.moves.length];
const routes = () => posts.map((post) => post.url.split("/").at(-1));

beforeEach(async () => {
  [errors, notices] = [[], []];
  const onConnection = (connected) => notices.push(connected);
  connection = new Connection({ baseUrl: "http://127.0.0.1", token: "secret", onConnection });
  live = connection.follow("g", { onChange() {}, onError: ({ code }) => errors.push(code) });
  await wait(50);
  await streams[0].write(event("game", GAME));
});

test("each click goes at once with all that is unconfirmed, and with the token", async () => {
  await click("flag");
  await click("chord", 0);
  await posts[0].confirm(1);
  await click("reveal", 2);
  assert.deepEqual(posts.map(numbers), [[1, 1], [1, 2], [2, 2]]);
  assert.equal(posts[0].headers.get("Authorization"), "Bearer secret");
  assert.equal(streams[0].headers.get("Authorization"), null);
});

test("a mark shows before its reply, and a late reply does not undo a newer one", async () => {
  await click("flag");
  await click("flag", 0);
  assert.deepEqual([live.game.board, live.game.mines_left], [["1#**"], 1]);
  await click("unflag");
  const flagged = { version: 2, board: ["1#**"], flags: 1, mines_left: 1 };
  await streams[0].write(event("game", { ...GAME, ...flagged }));
  assert.deepEqual([live.game.board, live.game.mines_left], [["1***"], 2]);
  await posts[2].confirm(3, { version: 3 });
  await posts[0].confirm(1, flagged);
  assert.deepEqual([live.game.version, live.game.board, live.unconfirmed], [3, ["1***"], 0]);
});

test("a frozen server gets four requests at a time, of 32 moves at most", async () => {
  for (let count = 0; count < 40; count++) await click("reveal");
  assert.equal(posts.length, 4);
  await wait(2000);
  assert.deepEqual([connection.connected, notices], [false, [false]]);
  assert.deepEqual(posts.filter((post) => post.open).map(numbers), [[1, 32]]);
  await posts.at(-1).confirm(32);
  assert.deepEqual(numbers(posts.at(-1)), [33, 8]);
  assert.deepEqual(notices, [false, true]);
});

test("a lost move is sent again after a wait that doubles", async () => {
  await click("reveal");
  const failures = [(post) => post.cut(), ...[408, 500, 502].map((s) => (p) => p.answer("", s))];
  for (const [count, fail] of failures.entries()) {
    await fail(posts[count]);
    await wait(100 * 2 ** count - 50);
    assert.equal(posts.length, count + 1);
    await wait(50);
    assert.deepEqual([posts.at(-1).sender, ...numbers(posts[count + 1])], [posts[0].sender, 1, 1]);
  }
  assert.deepEqual(errors, []);
});

for (const status of [429, 503]) {
  test(`not even a new click is sent before the Retry-After of a ${status}`, async () => {
    await click("reveal");
    await posts[0].answer({}, status, { "Retry-After": "3" });
    await click("flag");
    await wait(2950);
    assert.equal(posts.length, 1);
    await wait(50);
    assert.deepEqual(posts.map(numbers), [[1, 1], [1, 2]]);
  });
}

for (const [status, code] of [[401, "unauthorized"], [403, "forbidden"], [409, "sequence_gap"]]) {
  test(`${code} drops the moves once, and the next come from a new sender`, async () => {
    for (const col of [1, 2, 3]) await click("flag", col);
    await posts[0].answer({ code }, status);
    await posts[1].answer({ code }, status);
    assert.deepEqual([errors, live.game.board], [[code], GAME.board]);
    await click("reveal");
    await posts[2].confirm(3);
    assert.notEqual(posts[3].sender, posts[0].sender);
    assert.deepEqual([numbers(posts[3]), live.unconfirmed], [[1, 1], 1]);
  });
}

test("after a gap the service's game counts, even if its version is lower", async () => {
  await click("reveal");
  await posts[0].answer({ code: "sequence_gap", game: { ...GAME, version: 0 } }, 409);
  assert.equal(live.game.version, 0);
});

test("an event that a reply overtook is not taken for a database that went back", async () => {
  await click("reveal");
  await posts[0].confirm(1, { version: 3 });
  await streams[0].write(event("game", { ...GAME, version: 2 }));
  assert.deepEqual([live.game.version, errors], [3, []]);
});

for (const stream of [0, 1]) {
  test(`a database that went back is followed on ${stream ? "a new" : "the"} stream`, async () => {
    await click("reveal");
    await posts[0].confirm(1, { version: 2, status: "lost" });
    if (stream) await streams[0].cut().then(() => wait(2000));
    else await streams[0].write(event("game", live.game));
    await streams[stream].write(event("game", GAME));
    await click("reveal");
    assert.deepEqual([live.game.version, errors, posts[1].seq], [1, ["sequence_gap"], 1]);
  });
}

test("a refused move is reported and not sent again", async () => {
  await click("flag");
  await posts[0].confirm(1, { refused: [{ seq: 1, code: "game_paused" }] });
  await wait(3000);
  assert.deepEqual([errors, live.game.board, posts.length], [["game_paused"], GAME.board, 1]);
});

test("the end of the game drops the other moves without an error", async () => {
  await click("reveal");
  await click("flag", 2);
  await posts[0].confirm(1, { version: 2, status: "lost" });
  await posts[1].cut();
  await click("flag", 3);
  await wait(3000);
  assert.deepEqual([errors, notices, live.game.board, posts.length], [[], [], GAME.board, 2]);
});

test("a deleted game is reported once, and followed no more", async () => {
  await click("reveal");
  await posts[0].answer({ code: "game_not_found" }, 404);
  await click("reveal");
  await wait(3000);
  assert.deepEqual([errors, live.closed], [["game_not_found"], true]);
  assert.deepEqual([posts.length, streams.length, notices], [1, 1, []]);
});

test("a command waits for the moves before it, and holds those after it", async () => {
  await click("flag");
  const paused = live.control("pause");
  const resumed = live.control("resume");
  await click("flag", 2);
  assert.deepEqual([routes(), live.game.board], [["moves"], ["1##*"]]);
  await posts[0].confirm(1);
  await posts[1].cut();
  await wait(100);
  await reads[0].answer(GAME);
  await posts[2].answer({ ...GAME, version: 3, status: "paused" });
  await paused;
  assert.deepEqual(routes(), ["moves", "pause", "pause", "resume"]);
  await posts[3].answer({ ...GAME, version: 4 });
  await resumed;
  assert.deepEqual(numbers(posts[4]), [2, 1]);
});

test("a refused hint fails, and lets the held moves go", async () => {
  const failed = assert.rejects(live.hint(), { code: "rate_limited", message: "Wait." });
  await click("reveal");
  await posts[0].answer({ code: "rate_limited", detail: "Wait." }, 429, { "Retry-After": "60" });
  await failed;
  assert.deepEqual(routes(), ["hint", "moves"]);
});

test("a resignation whose reply was lost succeeds", async () => {
  const resigned = live.control("resign");
  await settle();
  await posts[0].cut();
  await wait(100);
  const game = { ...GAME, version: 2, status: "resigned" };
  await posts[1].answer({ code: "game_over", game }, 409);
  await resigned;
  assert.equal(live.game.status, "resigned");
});

test("moves are still delivered after close", async () => {
  await click("reveal");
  live.close();
  await posts[0].cut();
  await wait(100);
  assert.deepEqual(posts.map(numbers), [[1, 1], [1, 1]]);
});

test("an event may come in pieces, and unknown events are skipped", async () => {
  const text = event("news", 1) + event("game", { ...GAME, version: 2 });
  await streams[0].write(text.slice(0, 40));
  await streams[0].write(text.slice(40));
  assert.equal(live.game.version, 2);
});

test("a silent stream is replaced, and a refused one waits for its Retry-After", async () => {
  await wait(15_000);
  await streams[0].write(": still here\n\n");
  await wait(19_950);
  assert.equal(streams.length, 1);
  await wait(500);
  await streams[1].answer({}, 429, { "Retry-After": "5" });
  await wait(5000);
  assert.deepEqual([streams.length, notices], [2, [false]]);
  await wait(1000);
  await streams[2].write(event("game", { ...GAME, version: 5 }));
  assert.deepEqual([live.game.version, notices], [5, [false, true]]);
});

test("fifty games share one stream, and a closed one makes room", async () => {
  const follow = (id) => connection.follow(id, { onChange() {} });
  for (let count = 1; count < 50; count++) follow(`other${count}`);
  assert.throws(() => follow("extra"), RangeError);
  live.close();
  follow("extra");
  await wait(50);
  const ids = new URL(streams[1].url).searchParams.getAll("game");
  assert.deepEqual([streams.length, ids.length, ids.includes("g")], [2, 50, false]);
  assert.equal(streams[0].request.signal.aborted, true);
});

test("a ban is final, for a move and for a call", async () => {
  const banned = { code: "banned", detail: "This player is banned." };
  await click("flag");
  await posts[0].answer(banned, 403);
  const refusal = assert.rejects(live.control("pause"), { code: "banned" });
  await settle();
  await posts[1].answer(banned, 403);
  await refusal;
  await wait(10_000);
  assert.deepEqual([routes(), errors], [["moves", "pause"], ["banned"]]);
  assert.deepEqual([live.game.board, live.unconfirmed, notices], [["1***"], 0, []]);
});

const at = (seconds) => new Date(seconds * 1000).toISOString();
const RACE = { id: "r", status: "waiting", now: at(0), opens_at: null, closes_at: null };
const raceEvent = (fields) => event("challenge", { challenge: { ...RACE, ...fields }, standings: [] });

test("a countdown ends with no event, and a late event does not put it back", async () => {
  let nowMs = 0;
  mock.method(performance, "now", () => nowMs);
  const pass = (ms) => ((nowMs += ms), wait(ms));
  const seen = [];
  const race = connection.followChallenge(RACE, { onChange: () => seen.push(race.status) });
  await pass(1000);
  await streams[1].write(raceEvent({ now: at(1), opens_at: at(4) }));
  await pass(2000);
  await streams[1].write(raceEvent({ now: at(2), opens_at: at(4) }));
  assert.equal(race.opensInMs, 1000);
  await pass(1000);
  assert.deepEqual(seen, ["waiting", "waiting", "open"]);
});

test("the close of a challenge brings a lost game's mines, once and for good", async () => {
  connection.followChallenge(RACE, { onChange() {} });
  await wait(50);
  const sealed = { ...GAME, status: "lost", version: 2, board: ["1X**"], result: null };
  const closing = raceEvent({ status: "closed" });
  await streams[1].write(event("game", sealed) + closing);
  await streams[1].write(event("game", { ...sealed, board: ["1X*M"], result: {} }));
  await streams[1].write(event("game", sealed));
  await wait(50);
  assert.deepEqual([live.game.board, streams.length], [["1X*M"], 2]);
});

test("a removed challenge is reported, and the game is still followed", async () => {
  connection.followChallenge(RACE, { onChange() {}, onError: ({ code }) => errors.push(code) });
  await wait(50);
  await streams[1].write(event("gone", { id: "r" }));
  await wait(50);
  assert.deepEqual([errors, new URL(streams[2].url).search], [["challenge_not_found"], "?game=g"]);
});

test("an upload is not an outage until it has had the time that its size needs", async () => {
  const body = new Blob([JSON.stringify({}).padEnd(300_000)]);
  const imported = connection.call("POST /v1/replays", { query: { format: "evf" }, body });
  await wait(4900);
  assert.deepEqual(notices, []);
  await wait(200);
  assert.deepEqual(notices, [false]);
  await posts[0].answer(GAME, 201);
  assert.equal((await imported).id, GAME.id);
});
