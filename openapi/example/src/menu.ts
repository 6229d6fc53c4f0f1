// This module has the menu, and the actions that lead from one screen to another.

import type { NewPuzzle } from "minesweeper-client";
import { onClick } from "./actions";
import { addressOf } from "./address";
import { h } from "./dom";
import { onLeave } from "./leaving";
import { chosenOptions, chosenPreset, saveOptions, sizes } from "./options";
import { chooseReplay } from "./replay-import";
import { service } from "./service";
import { t } from "./text";

export function visit(screen: string, id: string, more?: Record<string, string>) {
  location.assign(addressOf(screen, id, more));
}

export async function createGame() {
  saveOptions();
  const body = { ...chosenOptions(), protect_flags: true };
  // Only a game with an owner can have invitations, so sign up first.
  if (body.coop) await service.ensurePlayer();
  return service.call("POST /v1/games", { body });
}

export const newGameAddress = async () => addressOf("game", (await createGame()).id);
export const startNewGame = async () => location.assign(await newGameAddress());
export const findOpponent = () => visit("queue", chosenPreset());

export async function startPuzzle(body: NewPuzzle, more?: Record<string, string>) {
  // The service tracks progress through the themes only for a player, so sign up first.
  if (!body.from_game && !service.token) await service.ensurePlayer();
  visit("puzzle", (await service.call("POST /v1/puzzles", { body })).id, more);
}

async function openDaily() {
  const path = { preset: chosenPreset() };
  visit("challenge", (await service.call("GET /v1/challenges/daily/{preset}", { path })).id);
}

async function startRace() {
  await service.ensurePlayer();
  const body = { kind: "race", preset: chosenPreset() } as const;
  visit("challenge", (await service.call("POST /v1/challenges", { body })).id);
}

function item(label: string, action: () => unknown, attributes = {}) {
  const button = h("button", attributes, label);
  onLeave(button, action);
  return button;
}

export function menu() {
  // An import never takes the player out of a match, so it needs no confirmation.
  const importReplay = h("button", { title: t.menu.importTip }, t.menu.importReplay);
  onClick(importReplay, chooseReplay);
  return h(
    "nav",
    { "aria-label": t.menu.label },
    sizes,
    item(t.menu.newGame, startNewGame, { class: "primary" }),
    item(t.menu.daily, openDaily),
    item(t.menu.race, startRace),
    item(t.menu.match, findOpponent),
    item(t.menu.tournaments, () => visit("tournaments", "me")),
    item(t.menu.train, () => startPuzzle({})),
    importReplay,
    item(t.menu.rankings, () => visit("rankings", chosenPreset())),
    item(t.menu.profile, () => visit("profile", "me")),
  );
}
