// Each scenario uses the client through a faulty proxy, and then checks what the client reported
// against the server's own state. `me.ask` reaches the server directly, like another window of the
// same player. client-faults.mjs runs the scenarios.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { OutcomeUnknownError } from "minesweeper-client";

// Revealing (0, 0) opens the two left columns and the numbers beside them.
const LAYOUT = ["000100", "000000", "000100", "000001"];
const UNKNOWN = Symbol("unknown");

/** Gives `UNKNOWN` if the client cannot tell the outcome. Few routes are allowed that answer. */
const orUnknown = (call) =>
  call.catch((error) => (error instanceof OutcomeUnknownError ? UNKNOWN : Promise.reject(error)));

async function until(isTrue) {
  while (!(await isTrue())) await sleep(20);
}

const ids = ({ items }) => items.map(({ id }) => id);

async function startedGame(player, options) {
  const { id } = await player.ask("POST", "/games", { layout: LAYOUT, ...options });
  const game = await player.ask("POST", `/games/${id}/reveal`, { row: 0, col: 0 });
  return {
    game,
    path: { id },
    do: (action, body) => player.ask("POST", `/games/${id}/${action}`, body),
    read: () => player.ask("GET", `/games/${id}`),
    async actions() {
      const { items } = await player.ask("GET", `/games/${id}/moves`);
      return items.slice(1).map(({ action }) => action);
    },
  };
}

async function win(player, id, cells) {
  for (const [row, col] of cells) {
    // A win in no time would get no rank.
    await sleep(5);
    await player.ask("POST", `/games/${id}/reveal`, { row, col });
  }
}
const CHALLENGE_CLICKS = [[4, 4], [0, 0], [0, 8]];

export const SCENARIOS = {
  async "signing up"({ connect, direct, adminKey, proxy, random }) {
    const service = connect();
    const name = `P${Math.floor(random() * 1e9)}`;
    const named = await service.call("POST /v1/players", { body: { name } });
    assert.deepEqual(ids(await direct(adminKey)("GET", `/admin/players?name=${name}`)), [named.id]);

    const guests = await Promise.all([service.ensurePlayer(), service.ensurePlayer()]);
    const { id } = await direct(service.token)("GET", "/players/me");
    assert.deepEqual(ids({ items: [...guests, await service.ensurePlayer()] }), [id, id, id]);

    proxy.loseReply(/^DELETE/);
    await service.call("DELETE /v1/players/me");
    assert.equal((await direct()("GET", `/players/${id}`)).code, "player_not_found");
  },

  async "a change of profile that is undone"({ service, me, proxy }) {
    proxy.loseReply(/^PATCH/, () => me.ask("PATCH", "/players/me", { public: false }));
    const told = await service.call("PATCH /v1/players/me", { body: { public: true } });
    assert.deepEqual([told.public, (await me.ask("GET", "/players/me")).public], [false, false]);
  },

  async "tokens"({ service, me, direct, proxy }) {
    const count = async () => (await me.ask("GET", "/players/me/tokens")).items.length;
    const { token } = await service.call("POST /v1/players/me/tokens");
    assert.deepEqual([(await direct(token)("GET", "/players/me")).id, await count()], [me.id, 2]);

    const told = await orUnknown(service.call("DELETE /v1/players/me/tokens"));
    assert.equal(await count(), told === UNKNOWN ? 2 : 1);

    proxy.loseReply(/^DELETE/);
    await service.call("DELETE /v1/players/me/tokens/{token_id}", { path: { token_id: "current" } });
    assert.equal((await me.ask("GET", "/players/me")).code, "unauthorized");
  },

  async "a device that signs in after the others were signed out"({ service, me, direct, proxy }) {
    let later;
    proxy.loseReply(/^DELETE/, async () => (later = await me.ask("POST", "/players/me/tokens")));
    while (!later) await orUnknown(service.call("DELETE /v1/players/me/tokens"));
    assert.equal((await direct(later.token)("GET", "/players/me")).id, me.id);
  },

  async "signing in"({ service, me, idToken }) {
    const body = { id_token: idToken, link: true };
    assert.equal((await service.call("POST /v1/sign-ins", { body })).id, me.id);
    assert.equal((await me.ask("GET", "/players/me/tokens")).items.length, 2);
    const told = await orUnknown(service.call("DELETE /v1/players/me/link"));
    assert.equal((await me.ask("GET", "/players/me")).linked, told === UNKNOWN);
  },

  async "creating, listing and deleting games"({ service, me, proxy }) {
    const made = await Promise.all([1, 2, 3].map(() => service.call("POST /v1/games")));
    const listed = [];
    for await (const page of service.pages("GET /v1/players/me/games", { query: { limit: 2 } })) {
      listed.push(...ids(page));
    }
    assert.deepEqual(listed, ids(await me.ask("GET", "/players/me/games")));
    assert.deepEqual(listed.sort(), ids({ items: made }).sort());

    proxy.loseReply(/^DELETE/);
    await service.call("DELETE /v1/games/{id}", { path: { id: listed[0] } });
    assert.deepEqual(ids(await me.ask("GET", "/players/me/games")).sort(), listed.slice(1));
  },

  async "a live game"({ service, me }) {
    const { path, read, actions } = await startedGame(me);
    service.setStreaming(false);
    const errors = [];
    const live = service.follow(path.id, { onError: (error) => errors.push(error) });
    await new Promise((resolve) => live.subscribe(resolve));
    service.setStreaming(true);

    const expected = ["flag", "unflag", "question", "flag"];
    for (const action of expected) live.move(action, { row: 0, col: 3 });
    assert.deepEqual([live.pending.length, live.unconfirmed], [4, 4]);
    const commands = [live.control("pause"), live.control("resume"), live.hint()];
    live.move("chord", { row: 0, col: 2 });
    await Promise.all([...commands, live.control("resign"), live.settled()]);

    assert.deepEqual(await actions(), [...expected, "pause", "resume", "hint", "chord", "resign"]);
    const truth = await read();
    assert.deepEqual([live.id, live.game.board, live.elapsedMs], [truth.id, truth.board, truth.elapsed_ms]);
    assert.deepEqual([errors, truth.result.idle_clicks], [[], 0]);
    live.close();
    assert.ok(live.closed);
  },

  async "a refused move"({ service, me, proxy }) {
    const game = await me.ask("POST", "/games", { no_guess: true, start: { row: 4, col: 4 } });
    const errors = [];
    const live = service.follow(game, { onError: ({ code }) => errors.push(code) });
    proxy.loseReply(/^POST .*start_required/);
    live.move("reveal", { row: 0, col: 0 });
    await live.settled();
    assert.deepEqual(errors, ["start_required"]);
  },

  async "pauses that are undone"({ service, me, proxy }) {
    const remote = await startedGame(me);
    const { path, game } = remote;
    proxy.loseReply(/^POST/, () => remote.do("resume"));
    await service.follow(game).control("pause");
    proxy.loseReply(/^POST/, () => remote.do("resume"));
    assert.equal((await service.call("POST /v1/games/{id}/pause", { path })).status, "playing");
    await remote.do("pause");
    proxy.loseReply(/^POST/, () => remote.do("pause"));
    assert.equal((await service.call("POST /v1/games/{id}/resume", { path })).status, "paused");
    proxy.loseReply(/^POST/);
    assert.equal((await service.call("POST /v1/games/{id}/resign", { path })).status, "resigned");
    const undone = ["pause", "resume"];
    assert.deepEqual(await remote.actions(), [...undone, ...undone, ...undone, "pause", "resign"]);
  },

  async "hints"({ service, me, proxy }) {
    const remote = await startedGame(me);
    const { path, game } = remote;
    const hint = await service.call("POST /v1/games/{id}/hint", { path });
    const body = { board: game.board, mines: game.mines };
    assert.equal((await service.call("POST /v1/hint", { body })).row, hint.row);
    const move = { ...body, row: hint.row, col: hint.col };
    const judged = await service.call("POST /v1/verdict", { body: move });
    assert.equal(judged.mine_probability, hint.mine_probability);
    assert.deepEqual(await service.call("POST /v1/analysis", { body }), await me.ask("POST", "/analysis", body));

    await remote.do("flag", { row: 0, col: 3 });
    proxy.loseReply(/^POST/, () => remote.do("unflag", { row: 0, col: 3 }));
    assert.equal(await orUnknown(service.call("POST /v1/games/{id}/analysis", { path })), UNKNOWN);
    assert.deepEqual(await remote.actions(), ["hint", "flag", "hint", "unflag"]);
  },

  async "moves without numbers"({ service, me, proxy }) {
    const cell = { row: 1, col: 3 };
    for (const [action, body] of [
      ["reveal", cell],
      ["reveal", { ...cell, expected_version: 2 }],
      ["flag", cell],
      ["question", cell],
      ["unflag", { row: 0, col: 3 }],
      ["chord", { row: 0, col: 2 }],
      ["moves", { moves: [{ action: "flag", ...cell }] }],
    ]) {
      const remote = await startedGame(me);
      await remote.do("flag", { row: 0, col: 3 });
      const told = await orUnknown(service.call(`POST /v1/games/{id}/${action}`, { path: remote.path, body }));
      await proxy.idle();
      const { version, result } = await remote.do("resign");
      assert.ok(told === UNKNOWN ? version <= 4 : version === 4 && told.version === 3);
      assert.equal(result.idle_clicks, 0);
    }
  },

  async "moves in many games at once"({ service, me, proxy }) {
    const [played, paused, unguarded] = [await startedGame(me), await startedGame(me), await startedGame(me)];
    await paused.do("pause");
    const moves = [{ action: "flag", row: 0, col: 3 }];
    const send = (...games) => service.call("POST /v1/moves", { body: { games } });

    proxy.loseReply(/^POST/, () => played.do("unflag", { row: 0, col: 3 }));
    const { items } = await send(
      { ...played.path, moves, expected_version: 1 },
      { ...paused.path, moves, expected_version: 2 },
    );
    const told = items.map(({ error, game }) => [error.code, game.version]);
    assert.deepEqual(told, [["outcome_unknown", 3], ["game_paused", 2]]);
    assert.deepEqual([await played.actions(), await paused.actions()], [["flag", "unflag"], ["pause"]]);

    proxy.loseReply(/^POST/, () => unguarded.do("unflag", { row: 0, col: 3 }));
    const mixed = send({ ...played.path, moves, expected_version: 3 }, { ...unguarded.path, moves });
    assert.equal(await orUnknown(mixed), UNKNOWN);
    await proxy.idle();
    assert.equal((await unguarded.read()).flags, 0);
  },

  async "a tournament"({ service, me, newPlayer, proxy, random }) {
    async function itemsOf(route, path) {
      const items = [];
      for await (const page of service.pages(route, { path, query: { limit: 1 } })) items.push(...page.items);
      return items;
    }
    const earlier = await me.ask("POST", "/tournaments", {});
    proxy.loseReply(/^POST/);
    const { id, invitations } = await service.call("POST /v1/tournaments", { body: { seats: 2 } });
    assert.deepEqual(ids({ items: await itemsOf("GET /v1/players/me/tournaments") }).sort(), [id, earlier.id].sort());

    const [path, url] = [{ id }, `/tournaments/${id}`];
    const rival = await newPlayer({ name: `对手${Math.floor(random() * 1e9)}` });
    await rival.ask("POST", `${url}/entrants`, { code: invitations[1] });
    proxy.loseReply(/^POST/);
    const entered = await service.call("POST /v1/tournaments/{id}/entrants", { path, body: { code: invitations[0] } });
    assert.equal(entered.player_id, me.id);

    proxy.loseReply(/^POST/);
    const dealt = await service.call("POST /v1/tournaments/{id}/games", { path, body: { count: 2 } });
    const listed = await itemsOf("GET /v1/tournaments/{id}/games", path);
    assert.deepEqual([ids({ items: listed }).reverse(), dealt.remaining], [ids(dealt), 8]);

    let closed;
    proxy.loseReply(/^POST/, async () => (closed = await me.ask("GET", url)));
    const told = await service.call("POST /v1/tournaments/{id}/close", { path });
    assert.deepEqual([told.status, told.closes_at], ["closed", closed.closes_at]);
    const standings = await itemsOf("GET /v1/tournaments/{id}/standings", path);
    assert.deepEqual(standings.map((each) => [each.player_id, each.dealt]), [[rival.id, 0], [me.id, 2]]);

    const file = await service.call("GET /v1/tournaments/{id}/standings.csv", { path });
    const text = Buffer.from(await file.arrayBuffer()).toString();
    assert.ok(text.startsWith("\uFEFFrank,") && text.includes(rival.name), text);
  },

  async "co-op"({ service, me, newPlayer, connect, proxy }) {
    const remote = await startedGame(me, { coop: true });
    const friend = await newPlayer();
    const theirs = connect(friend.token);
    const path = { ...remote.path, player_id: friend.id };
    const body = await service.call("POST /v1/games/{id}/invitation", { path });
    const [members, invited] = [`/games/${path.id}/members`, { code: body.code }];

    proxy.loseReply(/^POST/, () => friend.ask("DELETE", `${members}/${friend.id}`));
    await theirs.call("POST /v1/games/{id}/members", { path, body: invited });
    await friend.ask("POST", members, invited);
    proxy.loseReply(/^DELETE/, () => friend.ask("POST", members, invited));
    await theirs.call("DELETE /v1/games/{id}/members/{player_id}", { path });
    assert.deepEqual(await remote.actions(), ["join", "leave", "join", "leave", "join"]);

    await remote.do("resign");
    proxy.loseReply(/^DELETE/);
    await theirs.call("DELETE /v1/games/{id}/members/{player_id}", { path });
    assert.equal((await remote.read()).members.length, 1);
  },

  async "importing a replay"({ service, me, proxy }) {
    const remote = await startedGame(me);
    const lost = await remote.do("reveal", { row: 0, col: 3 });
    const file = await service.call("GET /v1/games/{id}/replay.evf", { path: remote.path });
    const imported = [];
    for (const body of [file, new Uint8Array(await file.arrayBuffer())]) {
      proxy.loseReply(/^POST/);
      imported.unshift(await service.call("POST /v1/replays", { query: { format: "evf" }, body }));
      assert.deepEqual(imported[0].board, lost.board);
    }
    assert.deepEqual(ids(await me.ask("GET", "/players/me/games")), ids({ items: [...imported, lost] }));
  },

  async "puzzles"({ service, me }) {
    const { id, board } = await service.call("POST /v1/puzzles", { body: { theme: "single" } });
    const row = board.findIndex((line) => line.includes("*"));
    const body = { row, col: board[row].indexOf("*") };
    const told = await service.call("POST /v1/puzzles/{id}/answer", { path: { id }, body });
    assert.deepEqual(told, await me.ask("GET", `/puzzles/${id}`));
    const { items } = await me.ask("GET", "/players/me/training");
    assert.equal(items.find(({ theme }) => theme === "single").attempts, 1);
  },

  async "a race"({ service, me }) {
    const created = await service.call("POST /v1/challenges", { body: { kind: "race" } });
    const path = { id: created.id };
    const race = service.followChallenge(created);
    const game = await service.call("POST /v1/challenges/{id}/games", { path });
    assert.deepEqual([race.id, race.status, race.opensInMs, race.elapsedMs], [path.id, "waiting", undefined, 0]);
    const seen = new Set();
    race.subscribe(() => seen.add(race.status));
    const started = await service.call("POST /v1/challenges/{id}/start", { path, body: { countdown_s: 0 } });
    await until(() => seen.has("open"));
    await win(me, game.id, CHALLENGE_CLICKS);
    await until(() => race.status === "closed" && race.me?.rank);

    const truth = await me.ask("GET", `/challenges/${path.id}`);
    assert.deepEqual([truth.entrants, truth.game_id, truth.opens_at], [1, game.id, started.opens_at]);
    assert.deepEqual([race.challenge.closes_at, race.standings.length, race.closesInMs], [truth.closes_at, 1, 0]);
    const rematch = await service.call("POST /v1/challenges/{id}/rematch", { path });
    assert.equal((await me.ask("GET", `/challenges/${path.id}`)).next_id, rematch.id);
    race.close();
    assert.ok(race.closed);
  },

  async "moderating a player"({ me, connect, direct, adminKey, proxy }) {
    const [admin, path] = [connect(adminKey), { id: me.id }];
    const issued = await orUnknown(admin.call("POST /v1/admin/players/{id}/tokens", { path }));
    const { items } = await me.ask("GET", "/players/me/tokens");
    assert.ok(issued === UNKNOWN ? items.length <= 2 : items.length === 2);

    const lift = () => direct(adminKey)("PATCH", `/admin/players/${me.id}`, { banned: false });
    proxy.loseReply(/^PATCH/, lift);
    const banned = admin.call("PATCH /v1/admin/players/{id}", { path, body: { banned: true } });
    assert.equal(await orUnknown(banned), UNKNOWN);
    await proxy.idle();
    assert.equal((await me.ask("GET", "/players/me")).banned, false);

    proxy.loseReply(/^DELETE/);
    await admin.call("DELETE /v1/admin/players/{id}", { path });
    assert.equal((await me.ask("GET", "/players/me")).code, "unauthorized");
  },

  async "voiding wins"({ newPlayer, connect, adminKey, proxy, random }) {
    const winner = await newPlayer({ name: `W${Math.floor(random() * 1e9)}` });
    const admin = connect(adminKey);
    const { id } = await winner.ask("POST", "/games");
    await win(winner, id, [[0, 0], [0, 8]]);
    const { record_id } = (await winner.ask("GET", "/leaderboards/beginner")).me;
    proxy.loseReply(/^DELETE/);
    await admin.call("DELETE /v1/admin/records/{record_id}", { path: { record_id } });
    assert.equal((await winner.ask("GET", `/games/${id}`)).unranked_reason, "voided");

    const trial = await winner.ask("POST", "/challenges", { kind: "trial" });
    await win(winner, (await winner.ask("POST", `/challenges/${trial.id}/games`)).id, CHALLENGE_CLICKS);
    const path = { id: trial.id, player_id: winner.id };
    proxy.loseReply(/^DELETE/);
    await admin.call("DELETE /v1/admin/challenges/{id}/standings/{player_id}", { path });
    assert.equal((await winner.ask("GET", `/challenges/${trial.id}/standings`)).me.unranked_reason, "voided");
  },

  async "closing"({ service, proxy }) {
    const closed = new Promise((resolve) => service.subscribe(() => service.closed && resolve()));
    assert.ok(service.connected);
    proxy.loseReply(/^GET/, () => service.close());
    await assert.rejects(service.call("GET /v1/config"), { name: "AbortError" });
    await closed;
  },
};

const matchesOf = async (player) =>
  (await player.ask("GET", "/players/me/challenges?kind=match")).items.map(({ challenge }) => challenge);

/** Checks that the player has no ticket, by showing that a newcomer finds no opponent. */
async function assertNotQueued(newPlayer, proxy) {
  await proxy.idle();
  const newcomer = await newPlayer();
  assert.equal((await newcomer.ask("POST", "/queue")).challenge_id, null);
  await newcomer.ask("DELETE", "/queue");
}

/** Keeps a rival in the queue until `search` has ended, and returns the result of the search. */
async function withRival(rival, search) {
  let isOver = false;
  const ended = search.finally(() => (isOver = true));
  const waiting = until(async () => isOver || (await rival.ask("POST", "/queue")).challenge_id);
  const [result] = await Promise.all([ended, waiting]);
  await rival.ask("DELETE", "/queue");
  return result;
}

const PAIRING = /^POST .*"challenge_id":"/;

export const QUEUE_SCENARIOS = {
  async "a pairing whose match is over before the client hears of it"({ service, me, newPlayer, proxy }) {
    const rival = await newPlayer();
    await rival.ask("POST", "/queue");
    proxy.loseReply(PAIRING, async () => rival.ask("DELETE", `/games/${(await matchesOf(rival))[0].game_id}`));
    const match = await withRival(rival, service.findMatch());
    const truth = await matchesOf(me);
    assert.deepEqual(truth.map(({ id, game_id }) => [id, game_id]), [[match.id, match.game_id]]);
    await assertNotQueued(newPlayer, proxy);
  },

  async "a cancel at any moment"({ service, me, newPlayer, proxy, random }) {
    const leaving = new AbortController();
    const rival = await newPlayer();
    proxy.loseReply(PAIRING, () => leaving.abort());
    sleep(random() * 600).then(() => leaving.abort());
    const search = orUnknown(service.findMatch({ signal: leaving.signal }));
    const told = await withRival(rival, search.catch((error) => assert.equal(error.name, "AbortError")));
    await proxy.idle();
    if (told === UNKNOWN) await me.ask("DELETE", "/queue");
    else assert.deepEqual((await matchesOf(me)).map(({ id }) => id), told ? [told.id] : []);
    await assertNotQueued(newPlayer, proxy);
  },

  async "the queue's own routes"({ service, me, newPlayer, proxy }) {
    proxy.loseReply(/^POST/, () => me.ask("DELETE", "/queue"));
    assert.equal(await orUnknown(service.call("POST /v1/queue")), UNKNOWN);
    await assertNotQueued(newPlayer, proxy);
    await me.ask("POST", "/queue");
    await service.call("DELETE /v1/queue");
    await assertNotQueued(newPlayer, proxy);
  },
};
