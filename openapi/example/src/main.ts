// This module builds the page, and shows the screen that the URL names. To add a screen, write a
// file in screens/ and list it here.

import { accountElements, signUpButton } from "./account";
import { ignoreRepeats, onClick } from "./actions";
import { parameter } from "./address";
import { byId, h } from "./dom";
import { mayLeaveGame } from "./leaving";
import { menu, newGameAddress, startNewGame } from "./menu";
import { newGuest, showError } from "./messages";
import { casualOptions, restoreOptions } from "./options";
import { invitationCode } from "./parts/invitation";
import { acceptReplays, ENDINGS } from "./replay-import";
import { showChallenge } from "./screens/challenge";
import { showGame } from "./screens/game";
import { showProfile } from "./screens/profile";
import { showPuzzle } from "./screens/puzzle";
import { showQueue } from "./screens/queue";
import { showRankings } from "./screens/rankings";
import { showReview } from "./screens/review";
import { showTournament } from "./screens/tournament";
import { showTournaments } from "./screens/tournaments";
import { service } from "./service";
import { language, t } from "./text";

const SCREENS = {
  challenge: showChallenge,
  game: showGame,
  profile: showProfile,
  puzzle: showPuzzle,
  queue: showQueue,
  rankings: showRankings,
  review: showReview,
  tournament: showTournament,
  tournaments: showTournaments,
};

async function showScreen() {
  for (const [name, show] of Object.entries(SCREENS)) {
    const id = parameter(name);
    if (id) return show(byId("screen"), id);
  }
  location.replace(await newGameAddress());
}

async function signUp() {
  // A game's owner cannot change, so the new player needs a new game, unless they were invited.
  const needsGame = parameter("game") && !invitationCode();
  if (needsGame && !mayLeaveGame(t.player.signUpLeavesGame)) return;
  await service.ensurePlayer({ replaceInvalid: true });
  if (needsGame) await startNewGame();
  else location.reload();
}

document.documentElement.lang = language;
document.title = t.name;
byId("header").append(h("h1", {}, t.name), menu(), casualOptions);
byId("footer").append(
  ...accountElements,
  h("p", { class: "with-mouse" }, t.help.mouse),
  h("p", { class: "with-touch" }, t.help.touch),
  h("p", { class: "with-dragging" }, t.help.replay(ENDINGS)),
);

document.onvisibilitychange = () => service.setStreaming(!document.hidden);
service.setStreaming(!document.hidden);
ignoreRepeats();
restoreOptions();
acceptReplays();
onClick(signUpButton, signUp);
onClick(newGuest, signUp);
showScreen().catch(showError);
