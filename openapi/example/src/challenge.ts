// Enters a challenge, and shows its card: the countdown, the link and the standings.

import { service, token } from "./api";
import { type ApiError, isOver, type LiveChallenge } from "./client";
import { button, element, setShown, setText } from "./dom";
import { codeOf, onClick, showError } from "./errors";
import { showGame } from "./game";
import { showPlayer } from "./player";
import type { Challenge, Game, Standing } from "./schema";
import { drawStandings } from "./standings";

// Why a visitor can only watch, by the error's code. The card says anyway that it has closed.
const NOT_ENTERED: Record<string, string> = {
  already_entered: "Your game was deleted, and there is no second try.",
  challenge_closed: "",
  challenge_full: "This race is full, but you can watch.",
};

export async function showChallenge(first: Challenge) {
  const { id } = first;
  if (!token && first.status !== "closed") await service.signUp().catch(showError);
  const [player, game] = await Promise.all([showPlayer(), ownGame(first)]);
  const ownId = player?.id;
  const isRace = first.kind === "race";
  let ownStanding: Standing | null = null;
  let hasSentStart = false;

  const live = service.followChallenge(first, { onChange: draw, onError: showError });
  const view = game && showGame(game, { onChange: onGameChange, onError: onGameError });

  function onGameChange(game: Game) {
    if (isOver(game)) readOwnStanding();
    tick();
  }

  function onGameError(error: ApiError) {
    // One node's clock may be a little behind another's. The next tick tries again.
    if (error.code === "challenge_not_open") hasSentStart = false;
    else showError(error);
  }

  // Events list only the first 50, and a player with a later place wants to know it too.
  async function readOwnStanding() {
    ownStanding = (await service.getOwnStanding(id).catch(showError)) ?? null;
    draw();
  }

  function draw() {
    const { challenge, standings } = live;
    const isListed = standings.some(({ player_id }) => player_id === ownId);
    const all = ownStanding && !isListed ? [...standings, ownStanding] : standings;
    drawStandings(challenge, all, ownId);
    setShown("invitation", isRace && live.status === "waiting");
    setShown("start-race", isUnstarted(live) && challenge.host_id === ownId);
    tick();
  }

  // A race's board is covered until zero, and the page then opens its start. So no click is early.
  function tick() {
    setText("schedule", schedule(live));
    if (!view) return;
    setShown("game", !isUnstarted(live));
    const isReady = view.live.game?.status === "ready" && !view.live.closed;
    const awaitsStart = isRace && isReady && live.status !== "closed";
    if (awaitsStart && live.status === "open" && !hasSentStart) {
      hasSentStart = true;
      view.live.move("reveal", first.start);
    }
    view.limit({
      cover: awaitsStart ? countdown(live) : undefined,
      noHintOrPause: live.status !== "closed",
    });
  }

  onClick(button("start-race"), () => service.startRace(id));
  const link = element("link", HTMLInputElement);
  link.value = location.href;
  link.onfocus = () => link.select();
  setText("title", title(first));
  setShown("challenge", true);
  draw();
  setInterval(tick, 100);
  if (game && isOver(game)) readOwnStanding();
}

/** Undefined for a visitor who can only watch. */
async function ownGame({ id, game_id }: Challenge) {
  if (!token) return undefined;
  // Entering again would give the same game, but counts in the rate limit.
  return (game_id ? service.getGame(game_id) : service.enterChallenge(id)).catch((error: Error) => {
    const reason = NOT_ENTERED[codeOf(error) ?? ""];
    if (reason === undefined) showError(error);
    else setText("not-entered", reason);
    return undefined;
  });
}

const isUnstarted = (live: LiveChallenge) =>
  live.status === "waiting" && live.opensInMs === undefined;

function title({ kind, date }: Challenge) {
  if (kind === "daily") return `Daily ${date}`;
  return kind === "race" ? "Race" : "Challenge";
}

function countdown({ opensInMs }: LiveChallenge) {
  return opensInMs === undefined ? undefined : String(Math.ceil(opensInMs / 1000) || "Go!");
}

function schedule(live: LiveChallenge) {
  if (live.status === "closed") return "Closed. The ranks are final.";
  if (live.status === "open") return `One try each. Closes in ${duration(live.closesInMs)}.`;
  if (!isUnstarted(live)) return `Starts in ${duration(live.opensInMs)}.`;
  if (live.challenge.host_id === null) return "The host has left, so this race cannot start.";
  return "Waiting for the host to start it.";
}

function duration(ms = 0) {
  const seconds = Math.ceil(ms / 1000);
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
