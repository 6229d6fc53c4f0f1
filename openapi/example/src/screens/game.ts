// One game, to play or to watch.

import { type Game, isOver } from "minesweeper-client";
import { showAccount } from "../account";
import { addressOf } from "../address";
import { h, setText } from "../dom";
import { choosePreset, startNewGame } from "../menu";
import { onClick } from "../messages";
import { GameCard } from "../parts/game-card";
import { service } from "../service";
import { nameText, rankingText } from "../words";

export async function showGame(screen: HTMLElement, id: string) {
  const [player, first] = await Promise.all([
    showAccount(),
    service.call("GET /v1/games/{id}", { path: { id } }),
  ]);
  // Whoever has a challenge game's id sees its board, so the address must never hold one.
  if (first.challenge_id) return location.replace(addressOf("challenge", first.challenge_id));
  choosePreset(first.preset);

  // If the player could not be read, the game may well be theirs.
  const mayBeOwn = player ? first.player_id === player.id : service.token;
  const ownerId = mayBeOwn ? null : first.player_id;
  const watched = ownerId && (await nameOf(ownerId));
  const playAgain = h("button", { class: "primary" }, "Play again");
  const takeBack = h("button", {}, "Take back the last click");
  const review = h("button", {}, "Review");
  const ranking = h("p", { id: "ranking", class: "note" });
  const together = h("p", { class: "note" }, "Send this page's address to play together.");
  const card = new GameCard(first, { isWatcher: Boolean(watched), onChange: draw });
  card.tools.append(playAgain, review, takeBack);
  card.element.append(ranking, together);

  function draw(game: Game) {
    setText(ranking, watched ? `You are watching ${watched}.` : rankingText(game));
    together.hidden = game.player_id !== null || card.hasEnded;
    playAgain.hidden = Boolean(watched) || !card.hasEnded;
    review.hidden = !isOver(game) || card.live.closed;
    // Without a `result` the mines are hidden, and the board cannot be played again.
    takeBack.hidden = playAgain.hidden || card.live.closed || game.status !== "lost" || !game.result;
  }

  onClick(playAgain, startNewGame);
  review.onclick = () => location.assign(addressOf("review", card.game.id));
  onClick(takeBack, async () => {
    const body = { from_game: card.game.id, at_version: card.game.version - 1 };
    const again = await service.call("POST /v1/games", { body });
    // The same board stays on the page, so the player keeps their place on it.
    history.replaceState(null, "", addressOf("game", again.id));
    card.takeBackTo(again);
  });
  draw(first);
  card.showIn(screen);
}

async function nameOf(id: string) {
  const profile = await service.call("GET /v1/players/{id}", { path: { id } }).catch(() => null);
  return nameText(id, profile?.name ?? null);
}
