import { service } from "./service";
import { nameText } from "./words";

const names = new Map<string, Promise<string>>();

// A friend who joins by link chooses a name only afterwards.
const GUEST_KEPT_MS = 5000;

/** A name is read once. A player who cannot be read is shown as a guest. */
export function nameOf(id: string) {
  const name = names.get(id) ?? read(id);
  names.set(id, name);
  return name;
}

async function read(id: string) {
  const profile = await service.call("GET /v1/players/{id}", { path: { id } }).catch(() => null);
  if (!profile?.name) setTimeout(() => names.delete(id), GUEST_KEPT_MS);
  return nameText(id, profile?.name ?? null);
}
