// The page's address names its screen, as `?game=ID` does, for sharing and reloading.

export function addressOf(screen: string, id: string) {
  const api = new URLSearchParams(location.search).get("api");
  return `?${new URLSearchParams({ ...(api && { api }), [screen]: id })}`;
}
