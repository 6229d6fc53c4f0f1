// This card shows a tournament's standings, and saves them as a CSV file.

import type { TournamentStanding } from "minesweeper-client";
import { onClick } from "../../actions";
import { h, note, saveFile, setText, sideCard } from "../../dom";
import { service } from "../../service";
import { format, t } from "../../text";
import { rankedRows } from "../ranked-list";
import type { LiveTournament } from "./live-tournament";

export function standingsCard(live: LiveTournament) {
  const { id, boards, counted } = live.tournament;
  const list = h("ol", { class: "standings ranked", tabindex: "-1" });
  const summary = note("");
  const more = h("button", {}, t.rankings.more);
  const download = h("button", {}, t.tournament.download);
  const rule = note(counted < boards ? t.tournament.bestRule(counted) : t.tournament.rule);
  const tools = h("div", { class: "tools" }, more, download);
  let shown = "";

  const score = ({ won }: TournamentStanding) => t.tournament.wins(won);
  function detail({ bot, dealt, won, time_ms, win_rate }: TournamentStanding) {
    const parts = [
      bot ? t.tournament.bot : "",
      t.tournament.played(dealt, boards),
      won ? t.time(time_ms) : "",
      win_rate === null ? "" : t.tournament.winRate(format.percent(win_rate)),
    ];
    // A line may break between two parts, but not inside one.
    return parts.filter(Boolean).map((part) => part.replaceAll(" ", "\u00a0")).join(" · ");
  }

  function draw() {
    const { standings, me, total } = live.latest;
    const count = total ? t.rankings.players(total) : t.tournament.noEntrants;
    setText(summary, live.isStale ? t.tournament.stale : count);
    if (standings.length >= total && document.activeElement === more) list.focus();
    more.hidden = standings.length >= total;
    list.hidden = download.hidden = !total;
    // Replacing the rows would lose a screen reader's place, so do it only if they have changed.
    const rows = JSON.stringify([standings, me]);
    if (rows !== shown) list.replaceChildren(...rankedRows(standings, me, { detail, score }));
    shown = rows;
  }

  onClick(more, () => live.showMore());
  onClick(download, async () => {
    const file = await service.call("GET /v1/tournaments/{id}/standings.csv", { path: { id } });
    saveFile("standings.csv", file);
  });
  return { element: sideCard(t.standings.label, list, summary, tools, rule), draw };
}
