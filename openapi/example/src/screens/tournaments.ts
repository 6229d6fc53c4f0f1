// This screen lists the tournaments that the player hosts or has entered, and creates new ones.

import type { Tournament } from "minesweeper-client";
import { showAccount } from "../account";
import { onClick } from "../actions";
import { addressOf } from "../address";
import { h, note, setText, setTitle, sideCard } from "../dom";
import { tournamentForm } from "../parts/tournament/form";
import { service } from "../service";
import { format, presetText, t } from "../text";

export async function showTournaments(screen: HTMLElement) {
  setTitle(t.menu.tournaments);
  const list = h("ul", { class: "tournaments", tabindex: "-1" });
  const summary = note(service.token ? t.rankings.loading : t.tournaments.none);
  const more = h("button", { hidden: "" }, t.rankings.more);
  screen.append(
    sideCard(t.tournaments.yours, list, summary, more),
    sideCard(t.newTournament.title, note(t.newTournament.about), tournamentForm()),
  );

  const player = await showAccount();
  summary.hidden = Boolean(service.token) && !player;
  if (!player) return;
  const query: { limit: number; cursor?: string } = { limit: 10 };
  async function readMore() {
    const { items, next_cursor } = await service.call("GET /v1/players/me/tournaments", { query });
    query.cursor = next_cursor ?? undefined;
    list.append(...items.map((each) => row(each, each.host_id === player?.id)));
    if (!next_cursor && document.activeElement === more) list.focus();
    more.hidden = !next_cursor;
    setText(summary, t.tournaments.none);
    summary.hidden = list.hasChildNodes();
  }
  onClick(more, readMore);
  await readMore();
}

function row({ id, name, status, preset, opens_at }: Tournament, isHost: boolean) {
  const facts = [presetText(preset), format.date(new Date(opens_at))];
  if (isHost) facts.push(t.tournaments.hosted);
  return h(
    "li",
    {},
    h("a", { href: addressOf("tournament", id), dir: "auto" }, name ?? t.tournament.unnamed),
    h("b", {}, t.tournaments.status[status]),
    h("span", { class: "note" }, facts.join(" · ")),
  );
}
