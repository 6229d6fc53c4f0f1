// This screen shows one tournament. A visitor can enter it, play its boards and see its standings.

import type { Tournament } from "minesweeper-client";
import { currentPlayer, onRename, showAccount } from "../account";
import { h, note, setText, setTitle, sideCard } from "../dom";
import { forgetInvitation } from "../parts/invitation";
import { Boards } from "../parts/tournament/boards";
import { entryForm } from "../parts/tournament/entry";
import { hostCard } from "../parts/tournament/hosting";
import { LiveTournament } from "../parts/tournament/live-tournament";
import { reviewsCard } from "../parts/tournament/reviews";
import { standingsCard } from "../parts/tournament/standings";
import { format, presetText, t } from "../text";

export async function showTournament(screen: HTMLElement, id: string) {
  const [live] = await Promise.all([LiveTournament.load(id), showAccount()]);
  const title = live.tournament.name ?? t.tournament.unnamed;
  const schedule = h("p", { id: "schedule" });
  const deadline = note("");
  const boards = new Boards(live, screen);
  const entry = entryForm(live, () => boards.focus());
  const standings = standingsCard(live);
  const reviews = reviewsCard(live);
  const isHost = live.tournament.host_id === currentPlayer?.id;
  const hosting = isHost ? hostCard(live) : undefined;

  function tick() {
    const { status, tournament } = live;
    const time = status === "waiting" ? tournament.opens_at : tournament.closes_at;
    setText(schedule, scheduleText(live, live.msUntil(time)));
    setText(deadline, format.dateAndTime(new Date(time)));
    if (hosting) hosting.hidden = status === "closed";
    // An entrant has no more use for a code, and could share it by accident.
    if (live.me) forgetInvitation();
    entry.draw();
    boards.draw();
  }

  live.onChange = () => {
    standings.draw();
    reviews.draw();
    tick();
  };
  onRename(() => live.tryRefresh());
  setTitle(title);
  const facts = note(factsText(live.tournament));
  const when = h("div", {}, schedule, deadline);
  const overview = sideCard(title, facts, when, entry.element, boards.element);
  const column = h("div", { class: "rows side" }, overview, hosting ?? "", reviews.element);
  screen.append(column, standings.element);
  live.onChange();
  setInterval(tick, 250);
  await boards.resume();
}

function scheduleText({ tournament, status, me }: LiveTournament, ms: number) {
  // Call the ranks final only when they were read after the close.
  if (tournament.status === "closed") return t.challenge.closed;
  if (status !== "waiting") return t.challenge.closesIn(ms);
  return t.sentences([me ? t.tournament.entered : "", t.challenge.startsIn(ms)]);
}

function factsText({ preset, boards, no_guess, same_boards, bots }: Tournament) {
  return t.sentences([
    t.tournament.format(presetText(preset), boards),
    no_guess ? t.tournament.noGuess : "",
    same_boards ? t.tournament.sameBoards : "",
    bots ? t.tournament.bots : "",
  ]);
}
