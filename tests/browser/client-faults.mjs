// This program runs the scenarios of client-scenarios.mjs, each through a faulty proxy of its own.
// It prints which of the client's members and routes they used. See test_client_faults.py.

import assert from "node:assert/strict";
import { Connection } from "minesweeper-client";
import { QUEUE_SCENARIOS, SCENARIOS } from "./client-scenarios.mjs";
import { faultyProxy, seeded } from "./faulty-proxy.mjs";

const { serviceUrl, seed, adminKey, idToken } = JSON.parse(process.argv[2]);

// The client's timeouts and waits pass ten times as fast.
const { setTimeout } = globalThis;
globalThis.setTimeout = (callback, ms, ...more) => setTimeout(callback, ms / 10, ...more);

const [members, routes, faults] = [new Set(), new Set(), new Set()];

/** Wraps one of the client's objects, to record which of its members the scenarios use. */
function recorded(object) {
  return new Proxy(object, {
    get(_, name) {
      members.add(`${object.constructor.name}.${String(name)}`);
      if (typeof object[name] !== "function") return object[name];
      return (...given) => {
        if (name === "call") routes.add(given[0]);
        const result = object[name](...given);
        return name.startsWith("follow") ? recorded(result) : result;
      };
    },
  });
}

/** Returns a function that calls the server directly, with neither the client nor the proxy. */
function direct(token) {
  return async (method, path, body) => {
    const headers = token ? { Authorization: `Bearer ${token}` } : {};
    const reply = await fetch(`${serviceUrl}/v1${path}`, { method, headers, body: JSON.stringify(body) });
    assert.ok(reply.status < 500, `${method} ${path} got ${reply.status}`);
    return reply.status === 204 ? undefined : reply.json();
  };
}

async function newPlayer(fields) {
  const player = await direct()("POST", "/players", fields);
  return { ...player, ask: direct(player.token) };
}

async function run([name, scenario]) {
  const random = seeded(`${name} ${seed}`);
  const proxy = await faultyProxy(serviceUrl, random);
  const opened = [];
  function connect(token) {
    opened.push(recorded(new Connection({ baseUrl: proxy.url, token, onConnection() {} })));
    return opened.at(-1);
  }
  const me = await newPlayer();
  const tools = { me, service: connect(me.token), proxy, random, connect, direct, newPlayer };
  try {
    await scenario({ ...tools, adminKey, idToken });
  } catch (cause) {
    throw new Error(`"${name}" failed after these faults: ${proxy.faults}`, { cause });
  }
  opened.forEach((each) => each.close());
  await proxy.close();
  proxy.faults.forEach((fault) => faults.add(fault));
}

async function runInTurn(scenarios) {
  for (const each of scenarios) await run(each);
}

// The server has one queue for matches, so the scenarios that use it take turns.
await Promise.all([...Object.entries(SCENARIOS).map(run), runInTurn(Object.entries(QUEUE_SCENARIOS))]);
console.log(JSON.stringify({ members: [...members], routes: [...routes], faults: [...faults] }));
