// The page's address names the one game or challenge that it shows, for sharing and reloading.

export function addressOf(kind: "game" | "challenge", id: string) {
  const address = new URL(location.href);
  address.searchParams.delete("game");
  address.searchParams.delete("challenge");
  address.searchParams.set(kind, id);
  return address;
}

export const idInAddress = (kind: "game" | "challenge") =>
  new URLSearchParams(location.search).get(kind);
