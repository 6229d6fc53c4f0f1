// This card lists an entrant's games once the tournament has closed, with links to their reviews.

import { type GameSummary, isOver } from "minesweeper-client";
import { onClick } from "../../actions";
import { addressOf } from "../../address";
import { h, sideCard } from "../../dom";
import { showError } from "../../messages";
import { service } from "../../service";
import { t } from "../../text";
import type { LiveTournament } from "./live-tournament";

export function reviewsCard(live: LiveTournament) {
  const list = h("ul", { class: "tournaments", tabindex: "-1" });
  const more = h("button", { hidden: "" }, t.rankings.more);
  const element = sideCard(t.tournament.reviews, list, more);
  element.hidden = true;
  const query: { limit: number; cursor?: string } = { limit: 10 };
  let hasAsked = false;

  function row(game: GameSummary) {
    const board = t.tournament.board(game.board_number ?? 0, live.tournament.boards);
    // Only a finished game has a review.
    if (!isOver(game)) return h("li", {}, h("span", {}, board), t.tournament.unfinished);
    const link = h("a", { href: addressOf("review", game.id) }, board);
    return h("li", {}, link, t.game.watchedStatus[game.status]);
  }

  async function readMore() {
    const options = { path: { id: live.tournament.id }, query };
    const { items, next_cursor } = await service.call("GET /v1/tournaments/{id}/games", options);
    query.cursor = next_cursor ?? undefined;
    list.append(...items.map(row));
    if (!next_cursor && document.activeElement === more) list.focus();
    more.hidden = !next_cursor;
    element.hidden = !list.firstChild;
  }

  function draw() {
    if (hasAsked || live.tournament.status !== "closed" || !live.me?.dealt) return;
    hasAsked = true;
    readMore().catch(showError);
  }

  onClick(more, readMore);
  return { element, draw };
}
