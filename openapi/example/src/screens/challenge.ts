// This screen shows a daily challenge, a race or a match. It has the player's game, the countdown
// and the standings.

import type { ApiError, Challenge, Game, LiveChallenge } from "minesweeper-client";
import { showAccount } from "../account";
import { onClick } from "../actions";
import { h, linkField, note, setText, setTitle } from "../dom";
import { guardMatch } from "../leaving";
import { codeOf, showError } from "../messages";
import { choosePreset } from "../options";
import { Aftermath, REMATCH } from "../parts/aftermath";
import { challengeHeadline } from "../parts/challenge-headline";
import { GameCard } from "../parts/game-card";
import { standingRows } from "../parts/standings";
import { service } from "../service";
import { format, lookUp, t } from "../text";

export async function showChallenge(screen: HTMLElement, id: string) {
  const path = { id };
  const first = await service.call("GET /v1/challenges/{id}", { path });
  choosePreset(first.preset);
  if (!service.token && first.status !== "closed") await service.ensurePlayer().catch(showError);

  const schedule = h("p", { id: "schedule", class: "note" });
  const notEntered = h("p", { id: "not-entered" });
  const start = h("button", { class: "primary" });
  // This button concedes the match. The player cannot get a new opponent until their game ends.
  const giveUp = h("button", { hidden: "" }, t.match.giveUp);
  const rules = note(t.match.rules);
  const standings = h("ol", { class: "standings", "aria-label": t.standings.label, tabindex: "0" });
  const link = linkField(location.href);
  const invitation = h("label", { class: "note" }, t.challenge.link, link);

  const [player, game] = await Promise.all([showAccount(), ownGame(first, notEntered)]);
  // This screen treats a match as a race. The difference is that nobody has to start a match.
  const isMatch = first.kind === "match";
  const isRace = isMatch || first.kind === "race";
  const isRematch = location.hash === REMATCH;
  const aftermath = new Aftermath(id);
  let hasSentStart = false;

  const live = service.followChallenge(first, { onChange: draw, onError: showError });
  const headline = (game: Game) => challengeHeadline(live, game);
  const card =
    game && new GameCard(game, { onChange: tick, onError: onGameError, clockMs, headline });

  function onGameError(error: ApiError) {
    // One server's clock may be slightly behind another's. The next tick sends the move again.
    if (error.code === "challenge_not_open") hasSentStart = false;
    else showError(error);
  }

  // A race is timed from the moment when it opens, even for a player who starts late.
  function clockMs({ finished_at }: Game) {
    const { opens_at } = live.challenge;
    if (!isRace || !opens_at) return undefined;
    return finished_at ? Date.parse(finished_at) - Date.parse(opens_at) : live.elapsedMs;
  }

  // The page cannot know whether the others will come, so it offers to start without them.
  const isAlone = () => isRematch && live.challenge.entrants < 2;

  function mayStart() {
    return live.challenge.host_id === player?.id || (isRematch && Boolean(game));
  }

  function draw() {
    standings.replaceChildren(...standingRows(live));
    standings.hidden = !standings.firstChild;
    aftermath.draw(live, game?.player_id ?? live.me?.player_id);
    card?.drawHeadline();
    rules.hidden = !isMatch || live.status === "closed";
    invitation.hidden = first.kind !== "race" || isRematch || live.status !== "waiting";
    start.hidden = !isUnstarted(live) || !mayStart();
    setText(start, isAlone() ? t.challenge.startAlone : t.challenge.start);
    start.classList.toggle("primary", !isAlone());
    tick();
  }

  // A race's board is covered until the countdown ends, so that the player cannot click too early.
  // The page then reveals the start cell for them.
  function tick() {
    setText(schedule, scheduleText(live, mayStart(), isAlone()));
    if (!card) return;
    card.element.hidden = isUnstarted(live);
    const isReady = card.game.status === "ready" && !card.live.closed;
    const awaitsStart = isRace && isReady && live.status !== "closed";
    if (awaitsStart && live.status === "open" && !hasSentStart) {
      hasSentStart = true;
      card.live.move("reveal", first.start);
    }
    const isSealed = live.status !== "closed";
    card.limit({ cover: awaitsStart ? countdown(live) : "", isSealed });
    giveUp.hidden = !isMatch || !isSealed || isReady || card.hasEnded;
  }

  onClick(start, () =>
    service.call("POST /v1/challenges/{id}/start", { path, body: { countdown_s: 5 } }),
  );
  if (card) onClick(giveUp, () => card.control("resign"));
  if (card && isMatch) guardMatch(() => live.status !== "closed" && !card.hasEnded);
  const title = isRematch ? t.challenge.rematchTitle : titleOf(first);
  setTitle(title);
  const heading = h("div", {}, h("h2", {}, title), schedule, notEntered);
  const attributes = { class: "card challenge", "aria-label": title };
  const side = h("section", attributes, heading, start, standings, invitation);
  side.append(rules, giveUp, aftermath.element);
  screen.append(side);
  card?.showIn(screen);
  draw();
  setInterval(tick, 100);
}

/**
 * Returns the player's game, and enters the challenge first if necessary. It returns undefined if
 * the visitor can only watch. If the service refused the entry, the reason is shown in `why`.
 */
async function ownGame({ id, kind, game_id }: Challenge, why: HTMLElement) {
  // A match cannot be entered. Its two players have their games from the start.
  if (!service.token || (kind === "match" && !game_id)) return undefined;
  const body = { protect_flags: true };
  // Entering again would return the same game, but it would count against the rate limit.
  const game = game_id
    ? service.call("GET /v1/games/{id}", { path: { id: game_id } })
    : service.call("POST /v1/challenges/{id}/games", { path: { id }, body });
  return game.catch((error: Error) => {
    const reason = lookUp(t.challenge.notEntered, codeOf(error));
    if (reason) setText(why, reason);
    // The screen already says that a challenge has closed.
    else if (codeOf(error) !== "challenge_closed") showError(error);
    return undefined;
  });
}

const isUnstarted = (live: LiveChallenge) =>
  live.status === "waiting" && live.opensInMs === undefined;

function titleOf({ kind, date }: Challenge) {
  if (date) return t.challenge.daily(new Date(date));
  return lookUp(t.challenge.kinds, kind) ?? t.challenge.other;
}

function countdown({ opensInMs }: LiveChallenge) {
  if (opensInMs === undefined) return "";
  return opensInMs ? format.number(Math.ceil(opensInMs / 1000)) : t.challenge.go;
}

function scheduleText(live: LiveChallenge, mayStart: boolean, isAlone: boolean) {
  if (live.status === "closed") return t.challenge.closed;
  if (live.status === "open") {
    const rule = live.challenge.kind === "match" ? "" : t.challenge.oneTry;
    return t.sentences([rule, t.challenge.closesIn(live.closesInMs ?? 0)]);
  }
  if (!isUnstarted(live)) return t.challenge.startsIn(live.opensInMs ?? 0);
  if (mayStart) return isAlone ? t.challenge.aloneInRematch : t.challenge.startWhenReady;
  return live.challenge.host_id === null ? t.challenge.hostLeft : t.challenge.waitingForHost;
}
