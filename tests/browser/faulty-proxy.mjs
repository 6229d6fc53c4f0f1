// This loopback proxy hangs, cuts and delays the replies of a real server. Unlike the proxy in
// tests/support/bad_network.py, it knows which request it harms, so a test can act at that moment.

import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

// With these faults, the server handles the request. With "drop", it never gets the request.
const LOST_REPLIES = ["hang", "cut", "cut in half", "bad gateway"];
const FAULTS = [...LOST_REPLIES, "drop", "delay"];
const FAULT_SHARE = { read: 0.25, write: 0.7 };
// The client's timeouts double after each failure, so a longer run of faults would slow the test.
const MAX_FAULTS_IN_A_ROW = 2;

/** Returns a function like `Math.random` whose numbers follow from `seed`, which is a string. */
export function seeded(seed) {
  let state = [...seed].reduce((hash, letter) => Math.imul(hash, 31) + letter.charCodeAt(0), 0);
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

export async function faultyProxy(serviceUrl, random) {
  const pick = (list) => list[Math.floor(random() * list.length)];
  const faults = [];
  let [inARow, ambush, line] = [0, undefined, Promise.resolve()];

  function chooseFault(method) {
    const share = FAULT_SHARE[method === "GET" ? "read" : "write"];
    const isHarmed = inARow < MAX_FAULTS_IN_A_ROW && random() < share;
    inARow = isHarmed ? inARow + 1 : 0;
    return isHarmed ? pick(FAULTS) : "none";
  }

  function forward({ method, url, headers }, body, signal) {
    const kept = Object.entries(headers).filter(([name]) => /^(auth|idem|content-type)/.test(name));
    return fetch(serviceUrl + url, { method, headers: kept, body, signal });
  }

  async function relay(request, body, response) {
    let fault = chooseFault(request.method);
    if (fault === "drop") return faults.push(fault), response.destroy();
    const reply = await forward(request, body.length ? body : undefined);
    const content = Buffer.from(await reply.arrayBuffer());
    if (ambush?.pattern.test(`${request.method} ${request.url} ${content}`)) {
      const { act } = ambush;
      [ambush, fault] = [undefined, pick(LOST_REPLIES)];
      await act();
    }
    faults.push(fault);
    if (fault === "hang") return;
    if (fault === "bad gateway") return response.writeHead(502).end("Bad Gateway");
    if (fault.startsWith("cut") && (fault === "cut" || !content.length)) return response.destroy();
    response.writeHead(reply.status, { "Content-Type": reply.headers.get("Content-Type") ?? "" });
    if (fault === "cut in half") {
      response.write(content.subarray(0, content.length / 2), () => response.destroy());
    } else {
      // A delay may or may not outlast the client's timeout, and lets later replies overtake.
      sleep(fault === "delay" ? random() * 300 : 0).then(() => response.end(content));
    }
  }

  async function relayStream(request, response) {
    const closed = new AbortController();
    response.on("close", () => closed.abort());
    const reply = await forward(request, undefined, closed.signal);
    response.writeHead(reply.status, { "Content-Type": "text/event-stream" });
    for await (const chunk of reply.body) {
      if (random() < FAULT_SHARE.read) break;
      response.write(chunk);
    }
  }

  const server = createServer(async (request, response) => {
    const isStream = request.url.startsWith("/v1/events");
    // Reading a stream or a body throws when the client hangs up, which it is free to do.
    if (isStream) return relayStream(request, response).catch(() => {}).then(() => response.destroy());
    const body = await buffer(request).catch(() => undefined);
    // The server gets one request at a time, so that a busy machine cannot change their order.
    if (body) line = line.then(() => relay(request, body, response));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    faults,
    /**
     * Loses the next reply whose method, URL and content match `pattern`. Before the client can
     * notice that, `act` runs, as if in another window.
     */
    loseReply(pattern, act = () => {}) {
      ambush = { pattern, act };
    },
    /** Resolves when the server has handled every request that has reached the proxy. */
    idle: () => line,
    async close() {
      await line;
      server.close();
      server.closeAllConnections();
    },
  };
}
