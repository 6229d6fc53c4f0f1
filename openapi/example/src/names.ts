// A game lists its players by their ids. This module fetches their names, and keeps them fresh.

import { service } from "./service";
import { nameText } from "./text";

// The service sends no event when a player changes their name, so the page asks again.
const REFRESH_MS = 10_000;

const names = new Map<string, { text: string; readAt: number }>();
let listener = () => {};

/** Returns the name as last known. If it is missing or old, this also starts to fetch it. */
export function nameOf(id: string) {
  const known = names.get(id);
  if (known && performance.now() - known.readAt < REFRESH_MS) return known.text;
  const text = known?.text ?? "…";
  names.set(id, { text, readAt: performance.now() });
  // If the request fails, the old name stays until the next try.
  const options = { path: { id }, signal: AbortSignal.timeout(REFRESH_MS) };
  service.call("GET /v1/players/{id}", options).then(learnName, () => {});
  return text;
}

export function learnName({ id, name }: { id: string; name: string | null }) {
  names.set(id, { text: nameText(id, name), readAt: performance.now() });
  listener();
}

/** Sets the function that draws the names. It is called whenever one of them may have changed. */
export function onNames(draw: () => void) {
  listener = draw;
}

setInterval(() => document.hidden || listener(), REFRESH_MS / 4);
