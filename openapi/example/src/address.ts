// The page's URL names the current screen, as in `?game=ID`, so that it can be shared and reloaded.

export const parameter = (name: string) => new URLSearchParams(location.search).get(name);

type Query = Record<string, string | boolean>;

export function addressOf(screen: string, id: string, more: Query = {}) {
  const api = parameter("api");
  const all = Object.entries({ ...(api && { api }), [screen]: id, ...more });
  return `?${new URLSearchParams(all.map(([name, value]) => [name, `${value}`]))}`;
}
