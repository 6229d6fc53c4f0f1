// A challenge's standings, as a list with a bar for each entrant's progress.

import { element } from "./dom";
import type { Challenge, Standing, Status } from "./schema";

const OUTCOMES: Partial<Record<Status, string>> = {
  ready: "Ready",
  won: "Won, no rank",
  lost: "Lost",
  resigned: "Gave up",
};

export function drawStandings(challenge: Challenge, standings: Standing[], ownId?: string) {
  const safeCells = challenge.rows * challenge.cols - challenge.mines;
  const items = standings.map((standing) => {
    const item = document.createElement("li");
    const isOwn = standing.player_id === ownId;
    item.classList.toggle("own", isOwn);
    // A name is what another user typed, so it must stay text.
    const name = standing.name ?? `Guest ${standing.player_id.slice(0, 4)}`;
    for (const text of [standing.rank ?? "", isOwn ? `${name} (you)` : name, outcome(standing)]) {
      item.appendChild(document.createElement("span")).textContent = String(text);
    }
    const bar = item.appendChild(document.createElement("progress"));
    bar.value = 1 - standing.safe_left / safeCells;
    bar.className = standing.status;
    // The words beside it say the same.
    bar.ariaHidden = "true";
    return item;
  });
  element("standings", HTMLOListElement).replaceChildren(...items);
}

function outcome({ time_ms, status, safe_left }: Standing) {
  if (time_ms !== null) return `${(time_ms / 1000).toFixed(2)} s`;
  return OUTCOMES[status] ?? `${safe_left} left`;
}
