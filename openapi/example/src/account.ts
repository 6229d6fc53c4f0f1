// This module shows who is playing, and lets them choose a name.

import type { Player } from "minesweeper-client";
import { onSubmit } from "./actions";
import { h, setText } from "./dom";
import { showError, showMessage } from "./messages";
import { learnName } from "./names";
import { service } from "./service";
import { t } from "./text";

const status = h("p", { id: "player", "aria-live": "polite" });
const name = h("input", { autocomplete: "nickname", required: "" });
const save = h("button", {}, t.player.saveName);
const form = h("form", { hidden: "" }, h("label", {}, t.player.name, " ", name), save);
export const signUpButton = h("button", { hidden: "" }, t.player.signUp);
export const accountElements = [status, signUpButton, form];

/** This is the player as last shown. It is undefined if the visitor has no valid token. */
export let currentPlayer: Player | undefined;

/** Shows and returns the player. It returns undefined if the visitor has no valid token. */
export async function showAccount() {
  signUpButton.hidden = Boolean(service.token);
  return service.token ? service.ensurePlayer().then(draw, showError) : undefined;
}

function draw(player: Player) {
  currentPlayer = player;
  setText(status, player.name ? t.player.playingAs(player.name) : t.player.needsName);
  if (player.banned) showMessage(t.errors.banned);
  form.hidden = player.banned;
  name.defaultValue = player.name ?? "";
  learnName(player);
  return player;
}

/** Calls the listener each time that the player has saved a name. */
export function onRename(listener: () => void) {
  form.addEventListener("rename", listener);
}

onSubmit(form, save, async () => {
  draw(await service.call("PATCH /v1/players/me", { body: { name: name.value } }));
  form.dispatchEvent(new Event("rename"));
});
