// A clock and a network that only the test moves.

import { afterEach, beforeEach, mock } from "node:test";

export const GAME = { id: "g", status: "playing", version: 1, board: ["1***"], flags: 0, mines_left: 2 };

/** The requests so far, oldest first. `reads` has all that are neither of the others. */
export let posts, streams, reads;

let nowMs;

async function fakeFetch(...given) {
  const request = new Request(...given);
  const text = await request.text();
  return new Promise((resolve, reject) => {
    const sent = { url: request.url, headers: request.headers, open: true };
    const end = (finish) => {
      sent.open = false;
      finish();
      return settle();
    };
    let events;
    Object.assign(sent, text && JSON.parse(text), {
      answer: (body, status = 200, headers = {}) =>
        end(() => resolve(Response.json(body, { status, headers }))),
      confirm: (last_seq, game) => sent.answer({ ...GAME, last_seq, refused: [], ...game }),
      cut: () => end(() => (events ? events.error(new Error("cut")) : reject(new Error("cut")))),
      write(text) {
        if (!events) resolve(new Response(new ReadableStream({ start: (c) => (events = c) })));
        events.enqueue(new TextEncoder().encode(text));
        return settle();
      },
    });
    // Kept, or Node.js may collect the request and with it the link between the signals.
    sent.request = request;
    request.signal.onabort = sent.cut;
    if (request.signal.aborted) return sent.cut();
    if (request.method === "POST") posts.push(sent);
    else (request.url.includes("/events") ? streams : reads).push(sent);
  });
}

export async function settle() {
  for (let turn = 0; turn < 5; turn++) await new Promise(setImmediate);
}

export async function wait(ms) {
  for (let passed = 0; passed < ms; passed += 50) {
    nowMs += 50;
    mock.timers.tick(50);
    await settle();
  }
}

export const event = (name, data) => `event: ${name}\ndata: ${JSON.stringify(data)}\n\n`;

beforeEach(() => {
  mock.timers.enable({ apis: ["setTimeout"] });
  nowMs = 0;
  mock.method(performance, "now", () => nowMs);
  // The longest backoff.
  mock.method(Math, "random", () => 1);
  globalThis.fetch = fakeFetch;
  [posts, streams, reads] = [[], [], []];
});

afterEach(() => mock.reset());
