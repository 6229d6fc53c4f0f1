// The page's menu, and the choice of what to show from its address.

import { addressOf, idInAddress } from "./address";
import { service, token } from "./api";
import { showChallenge } from "./challenge";
import { button, element, setShown } from "./dom";
import { onClick, showError } from "./errors";
import { showGame } from "./game";
import { showPlayer } from "./player";
import type { Challenge, Preset } from "./schema";

const PRESETS: Preset[] = ["beginner", "intermediate", "expert"];

const sizes = element("size", HTMLSelectElement);
const chosenPreset = () => PRESETS[sizes.selectedIndex] ?? "beginner";

async function newGameAddress() {
  const game = await service.createGame({ preset: chosenPreset(), protect_flags: true });
  return addressOf("game", game.id);
}

async function signUp() {
  await service.signUp();
  if (idInAddress("challenge")) location.reload();
  else location.assign(await newGameAddress());
}

function showMenu() {
  const visit = ({ id }: Challenge) => location.assign(addressOf("challenge", id));
  for (const preset of PRESETS) sizes.add(new Option(preset));
  onClick(button("new-game"), async () => location.assign(await newGameAddress()));
  onClick(button("daily"), async () => visit(await service.getDaily(chosenPreset())));
  onClick(button("race"), async () => {
    if (!token) await service.signUp();
    visit(await service.createRace(chosenPreset()));
  });
  onClick(button("sign-up"), signUp);
  onClick(button("new-guest"), signUp);
}

async function showAddress() {
  const [challengeId, gameId] = [idInAddress("challenge"), idInAddress("game")];
  if (challengeId) {
    const challenge = await service.getChallenge(challengeId);
    sizes.value = challenge.preset ?? "beginner";
    return showChallenge(challenge);
  }
  if (!gameId) return location.replace(await newGameAddress());
  showPlayer();
  const game = await service.getGame(gameId);
  // Whoever has a challenge game's id sees its board, so the address must never hold one.
  if (game.challenge_id) return location.replace(addressOf("challenge", game.challenge_id));
  sizes.value = game.preset ?? "beginner";
  setShown("together", true);
  showGame(game);
}

document.onvisibilitychange = () => service.setStreaming(!document.hidden);
service.setStreaming(!document.hidden);
showMenu();
showAddress().catch(showError);
