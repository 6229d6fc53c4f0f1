// This module says, for every route, what the client may do when a reply is lost.
//
// A write is safe to repeat only if the repeat changes nothing even when it comes late. Pausing a
// paused game changes nothing, but the player may have resumed it in another window by then.

import {
  BULK_MOVES,
  deletion,
  HINT,
  JOINING,
  KEYED,
  LEAVING,
  MOVE,
  NEVER,
  pausing,
  READ,
  type RepeatRule,
  RESIGNATION,
  REVOCATION,
  SAFE,
  verified,
} from "./repeat-strategies.js";
import type { Reply, Route } from "./routes.js";

type Rules = { [R in Route]: RepeatRule<Reply<R>> };

// The compiler refuses this table until it has every route of the spec that is not a `GET`.
const WRITES: Omit<Rules, `GET ${string}`> = {
  "POST /v1/players": KEYED,
  "PATCH /v1/players/me": KEYED,
  "DELETE /v1/players/me": deletion("unauthorized"),
  "POST /v1/players/me/tokens": KEYED,
  "DELETE /v1/players/me/tokens": verified("GET /v1/players/me/tokens", (all) => !all.items[1]),
  "DELETE /v1/players/me/tokens/{token_id}": REVOCATION,
  "POST /v1/sign-ins": KEYED,
  "DELETE /v1/players/me/link": verified("GET /v1/players/me", (me) => !me.linked),

  "POST /v1/games": KEYED,
  "POST /v1/replays": KEYED,
  "DELETE /v1/games/{id}": deletion("game_not_found"),
  "POST /v1/games/{id}/pause": pausing("pause"),
  "POST /v1/games/{id}/resume": pausing("resume"),
  "POST /v1/games/{id}/resign": RESIGNATION,
  "POST /v1/games/{id}/reveal": MOVE,
  "POST /v1/games/{id}/flag": MOVE,
  "POST /v1/games/{id}/chord": MOVE,
  "POST /v1/games/{id}/unflag": MOVE,
  "POST /v1/games/{id}/question": MOVE,
  "POST /v1/games/{id}/moves": MOVE,
  "POST /v1/moves": BULK_MOVES,
  "POST /v1/games/{id}/invitation": KEYED,
  "POST /v1/games/{id}/members": JOINING,
  "DELETE /v1/games/{id}/members/{player_id}": LEAVING,

  "POST /v1/games/{id}/hint": HINT,
  "POST /v1/games/{id}/analysis": HINT,
  "POST /v1/hint": READ,
  "POST /v1/verdict": READ,
  "POST /v1/analysis": READ,
  "POST /v1/puzzles": KEYED,
  "POST /v1/puzzles/{id}/answer": SAFE,

  "POST /v1/challenges": KEYED,
  "POST /v1/challenges/{id}/games": SAFE,
  "POST /v1/challenges/{id}/start": SAFE,
  "POST /v1/challenges/{id}/rematch": SAFE,
  // A late repeat would queue a player whose match is already over. `findMatch` checks for that.
  "POST /v1/queue": NEVER,
  "DELETE /v1/queue": SAFE,

  "POST /v1/tournaments": KEYED,
  // Nobody can leave a tournament or open it again, so entering and closing cannot be undone.
  "POST /v1/tournaments/{id}/entrants": SAFE,
  "POST /v1/tournaments/{id}/close": SAFE,
  // A repeat deals another board only if a game has ended meanwhile, and it returns that board.
  "POST /v1/tournaments/{id}/games": SAFE,

  "PATCH /v1/admin/players/{id}": NEVER,
  "DELETE /v1/admin/players/{id}": deletion("player_not_found"),
  "POST /v1/admin/players/{id}/tokens": NEVER,
  "DELETE /v1/admin/records/{record_id}": deletion("not_found"),
  "DELETE /v1/admin/challenges/{id}/standings/{player_id}": deletion("not_found"),
};

// A clock runs while the player waits for these routes, so a lost reply is given up on sooner.
const URGENT: Route[] = [
  "GET /v1/games/{id}",
  "POST /v1/games/{id}/pause",
  "POST /v1/games/{id}/resume",
  "POST /v1/games/{id}/resign",
  "POST /v1/games/{id}/hint",
  "GET /v1/challenges/{id}",
  "POST /v1/challenges/{id}/games",
  "POST /v1/challenges/{id}/start",
];

/** Returns a route's rule. A write that this release does not know is never repeated. */
export function repeatRuleOf<R extends Route>(route: R): RepeatRule<Reply<R>> {
  const rules: Partial<Rules> = WRITES;
  return rules[route] ?? (route.startsWith("GET ") ? READ : NEVER);
}

export const isUrgent = (route: Route) => URGENT.includes(route);
