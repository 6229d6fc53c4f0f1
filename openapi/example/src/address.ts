// The page's URL names the current screen, as in `?game=ID`, so that it can be shared and reloaded.

export const parameter = (name: string) => new URLSearchParams(location.search).get(name);

export function addressOf(screen: string, id: string, more: Record<string, string> = {}) {
  const api = parameter("api");
  return `?${new URLSearchParams({ ...(api && { api }), [screen]: id, ...more })}`;
}
