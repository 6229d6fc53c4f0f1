// Says who is playing, and lets a guest take a name.

import { service, token } from "./api";
import { element, setShown, setText } from "./dom";
import { BANNED, clearError, showError } from "./errors";
import type { Player } from "./schema";

/** Undefined for a visitor who has no token, or was signed out. */
export async function showPlayer() {
  setShown("sign-up", !token);
  return token ? service.getPlayer().then(draw, showError) : undefined;
}

function draw(player: Player) {
  const { name, banned } = player;
  setText("player", name ? `Playing as ${name}.` : "A guest needs a name to be on a leaderboard.");
  if (banned) setText("error", BANNED);
  const form = element("naming", HTMLFormElement);
  form.hidden = banned || name !== null;
  form.onsubmit = (event) => {
    event.preventDefault();
    clearError();
    service.setName(element("name", HTMLInputElement).value).then(draw, showError);
  };
  return player;
}
