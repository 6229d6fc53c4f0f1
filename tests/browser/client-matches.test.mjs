// These tests cover `findMatch`, and the clock and the start of a race. See test_client.py.

import assert from "node:assert/strict";
import { beforeEach, mock, test } from "node:test";
import { Connection } from "minesweeper-client";
import { event, posts, reads, settle, streams, wait } from "./scripted-network.mjs";

const WAITING = { preset: "expert", challenge_id: null, waited_ms: 40 };
const played = (id, status, own = "ready") => ({
  items: [{ challenge: { id, status }, standing: { status: own } }],
});
const EARLIER = played("earlier", "closed", "won");

let service;
beforeEach(() => {
  service = new Connection({ baseUrl: "http://127.0.0.1", token: "secret", onConnection() {} });
});

const deletions = () => reads.filter(({ request }) => request.method === "DELETE");

/** Answers every open request to leave the queue, and every open read of the player's history. */
async function serve(history = EARLIER) {
  await settle();
  for (const read of reads) {
    if (read.open && /queue|me\/challenges/.test(read.url)) await read.answer(history);
  }
}

/** Starts a search. Its `outcome` becomes the id of the match, or the name of the error. */
function search(options) {
  const leaving = new AbortController();
  const state = { cancel: () => leaving.abort() };
  service.findMatch({ signal: leaving.signal, ...options }).then(
    ({ id }) => (state.outcome = id),
    ({ code, name }) => (state.outcome = typeof code === "string" ? code : name),
  );
  return state;
}

test("findMatch asks each second, through an outage, until it has the match", async () => {
  const waits = [];
  const found = search({ preset: "expert", onWait: (ms) => waits.push(ms) });
  await serve();
  await posts[0].answer(WAITING);
  await wait(950);
  assert.equal(posts.length, 1);
  await wait(50);
  await posts[1].cut();
  await serve();
  await wait(100);
  await posts[2].answer({ ...WAITING, challenge_id: "m" });
  assert.match(reads.at(-1).url, /challenges\/m$/);
  await reads.at(-1).answer({ id: "m" });
  assert.deepEqual([found.outcome, waits, posts[2].preset], ["m", [40], "expert"]);
});

for (const status of ["waiting", "closed"]) {
  test(`a hung pairing gives its ${status} match in two seconds, and queues nobody`, async () => {
    const found = search();
    await serve();
    await wait(2000);
    await serve(played("m", status));
    assert.deepEqual([found.outcome, posts.length], ["m", 1]);
  });
}

test("a hung read of the match is repeated within the countdown", async () => {
  const found = search();
  await serve();
  await posts[0].answer({ ...WAITING, challenge_id: "m" });
  await wait(2100);
  await reads.filter(({ url }) => url.endsWith("/m"))[1].answer({ id: "m" });
  assert.equal(found.outcome, "m");
});

test("a match that ends between two requests is given, and the new ticket is dropped", async () => {
  const found = search();
  await serve();
  await posts[0].answer(WAITING);
  await wait(1000);
  await posts[1].answer({ ...WAITING, waited_ms: 0 });
  await serve(played("m", "closed"));
  assert.deepEqual([found.outcome, deletions().length], ["m", 1]);
});

test("after the device slept, a missed match is given before the player queues again", async () => {
  let dateMs = 0;
  mock.method(Date, "now", () => dateMs);
  const found = search();
  await serve();
  await posts[0].answer(WAITING);
  dateMs += 60_000;
  await wait(1000);
  await serve(played("m", "closed"));
  assert.deepEqual([found.outcome, posts.length], ["m", 1]);
});

for (const [history, outcome] of [
  [played("m", "waiting"), "m"],
  [played("m", "closed"), "m"],
  [played("earlier", "open", "lost"), "AbortError"],
  [{ items: [] }, "AbortError"],
]) {
  const last = history.items[0]?.challenge.status ?? "missing";
  test(`a cancel leaves again after its last request, and the last match is ${last}`, async () => {
    const found = search();
    await serve();
    found.cancel();
    await serve(history);
    await wait(500);
    assert.deepEqual([posts[0].open, deletions().length, found.outcome], [true, 1, undefined]);
    await posts[0].answer(WAITING);
    await serve(history);
    assert.deepEqual([found.outcome, deletions().length, posts.length], [outcome, 2, 1]);
  });
}

test("a cancel while the pairing's reply hangs gives the match", async () => {
  const found = search();
  await serve();
  found.cancel();
  await serve();
  await wait(2000);
  await serve(played("m", "waiting"));
  assert.equal(found.outcome, "m");
});

test("a cancel over a link with a round trip of over a second gives the match", async () => {
  const found = search();
  await serve();
  found.cancel();
  for (let trip = 0; trip < 3; trip++) {
    await wait(1100);
    for (const sent of [...posts, ...reads].filter(({ open }) => open)) {
      await sent.answer(posts.includes(sent) ? WAITING : played("m", "waiting"));
    }
  }
  assert.equal(found.outcome, "m");
});

test("a cancel that the service never answers has an unknown outcome", async () => {
  const found = search();
  await serve();
  found.cancel();
  await wait(8100);
  assert.equal(found.outcome, "OutcomeUnknownError");
  const count = reads.length;
  await wait(20_000);
  assert.deepEqual([reads.length, posts.length], [count, 1]);
});

test("a search that is cancelled at once, as under StrictMode, sends nothing", async () => {
  const first = search();
  first.cancel();
  const second = search();
  await serve();
  await posts[0].answer(WAITING);
  await wait(500);
  assert.deepEqual([first.outcome, second.outcome], ["AbortError", undefined]);
  assert.deepEqual([posts.length, deletions()], [1, []]);
});

test("a cancelled search leaves the ticket to a live one, and the last one drops it", async () => {
  const first = search();
  await serve();
  await posts[0].answer(WAITING);
  first.cancel();
  const second = search();
  await settle();
  assert.deepEqual(deletions(), []);
  // The first search's ticket is paired, and the second is cancelled before it has sent a request.
  await reads.at(-1).answer(EARLIER);
  second.cancel();
  await serve(played("m", "waiting"));
  assert.deepEqual([second.outcome, deletions().length > 0], ["m", true]);
});

test("a new search waits until the last one has left", async () => {
  const first = search();
  await serve();
  await posts[0].answer(WAITING);
  first.cancel();
  await settle();
  search();
  await wait(1000);
  assert.deepEqual([posts.length, reads.length], [1, 2]);
  await serve();
  assert.deepEqual([first.outcome, posts.length], ["AbortError", 2]);
});

test("findMatch leaves the queue after a refusal, and when the connection closes", async () => {
  const refused = search();
  await serve();
  await posts[0].answer({ code: "rate_limited" }, 429);
  await serve();
  assert.deepEqual([refused.outcome, deletions().length], ["rate_limited", 1]);

  const closed = search();
  await serve();
  await posts[1].answer(WAITING);
  service.close();
  await serve();
  assert.deepEqual([closed.outcome, deletions().length], ["AbortError", 2]);
});

const at = (seconds) => new Date(seconds * 1000).toISOString();
const RACE = { id: "r", status: "waiting", now: at(0), opens_at: null, closes_at: null };
const raceEvent = (fields) => event("challenge", { challenge: { ...RACE, ...fields }, standings: [] });

test("a race starts within two seconds although its stream has stalled", async () => {
  service.token = undefined;
  const race = service.followChallenge(RACE, { onChange() {} });
  await wait(50);
  await streams[0].write(raceEvent());
  await wait(1950);
  await reads[0].answer({ ...RACE, status: "open", now: at(2), opens_at: at(1) });
  assert.equal(race.status, "open");
  // The stream is replaced, an older event changes nothing, and the reads stop.
  await wait(50);
  await streams[1].write(raceEvent());
  await wait(5000);
  assert.deepEqual([race.status, reads.length], ["open", 1]);
});

test("a race's clock runs from its opening to its close, on the server's time", async () => {
  const race = service.followChallenge({ ...RACE, opens_at: at(2), closes_at: at(60) });
  await wait(1000);
  assert.equal(race.elapsedMs, 0);
  await wait(2500);
  // This event was two seconds on its way.
  await streams[0].write(raceEvent({ status: "open", now: at(1.5), opens_at: at(2) }));
  assert.equal(race.elapsedMs, 1500);
  await streams[0].write(raceEvent({ status: "closed", opens_at: at(2), closes_at: at(3.5) }));
  await wait(1000);
  assert.equal(race.elapsedMs, 1500);
});
