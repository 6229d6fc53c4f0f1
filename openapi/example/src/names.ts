import { service } from "./service";
import { nameText } from "./words";

const names = new Map<string, Promise<string>>();

/** Each is read once. A player who cannot be read is shown as a guest. */
export function nameOf(id: string) {
  const name =
    names.get(id) ??
    service.call("GET /v1/players/{id}", { path: { id } }).then(
      (profile) => nameText(id, profile.name),
      () => nameText(id, null),
    );
  names.set(id, name);
  return name;
}
