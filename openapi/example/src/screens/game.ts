// This screen shows one game, which the visitor plays or watches.

import { type Game, isOver, type Player } from "minesweeper-client";
import { showAccount } from "../account";
import { onClick } from "../actions";
import { addressOf } from "../address";
import { h, note, setText } from "../dom";
import { createGame, startNewGame, visit } from "../menu";
import { showError } from "../messages";
import { nameOf, onNames } from "../names";
import { casualOptions, differencesFrom, onOptionsChange, suggestLike } from "../options";
import { GameCard, type Role } from "../parts/game-card";
import { acceptInvitation, invitationCode } from "../parts/invitation";
import { figureLine, resultFigures } from "../parts/measures";
import { memberMarks, MembersCard } from "../parts/members";
import { service } from "../service";
import { lookUp, t } from "../text";

export async function showGame(screen: HTMLElement, id: string) {
  await acceptInvitation(id);
  const [player, first] = await Promise.all([
    showAccount(),
    service.call("GET /v1/games/{id}", { path: { id } }),
  ]);
  // Anyone who has a game's id can see its board. So for a game in a challenge or a tournament,
  // switch to that screen's URL, which is safe to share.
  if (first.challenge_id) return location.replace(addressOf("challenge", first.challenge_id));
  if (first.tournament_id) return location.replace(addressOf("tournament", first.tournament_id));
  suggestLike(first);
  casualOptions.hidden = false;
  let view = gameView(screen, first, player);

  // An untouched board takes new options at once. A game's options are fixed, so it is replaced.
  async function applyOptions() {
    if (screen.inert) return;
    // Until the new game is here, a click would be played under the old options.
    screen.inert = true;
    try {
      // The player may change another option while a request is on its way.
      while (view.isReplaceable()) {
        const game = await createGame();
        const owner = await showAccount();
        history.replaceState(null, "", addressOf("game", game.id));
        view.close();
        view = gameView(screen, game, owner);
      }
    } catch (error) {
      showError(error);
    }
    screen.inert = false;
    view.drawOptionsNote();
  }
  onOptionsChange(applyOptions);
}

function gameView(screen: HTMLElement, first: Game, player?: Player) {
  function roleIn({ player_id, members }: Game): Role {
    // If there is a token but its player could not be fetched, assume that they own the game.
    const isOwner = player ? player_id === player.id : service.token && !invitationCode();
    if (!player_id || isOwner) return "owner";
    return members?.some((each) => each.player_id === player?.id) ? "member" : "watcher";
  }

  const members = first.coop ? new MembersCard(first, player?.id) : undefined;
  const playAgain = h("button", { class: "primary" }, t.game.playAgain);
  const takeBack = h("button", {}, t.game.takeBack);
  const review = h("button", {}, t.game.review);
  const ranking = h("p", { id: "ranking", class: "note" });
  const figures = h("p", { id: "figures", class: "note" });
  const together = note(t.game.openToAll);
  const rules = h("p", { id: "rules", class: "note" });
  const optionsNote = h("p", { id: "options-note", "aria-live": "polite" });
  let wasMember = false;
  const card = new GameCard(first, {
    roleIn,
    marks: (game) => memberMarks(game, player?.id),
    onChange: draw,
  });
  card.tools.append(playAgain, review, takeBack);
  card.element.append(figures, rules, ranking, together);

  function draw(game: Game) {
    const role = roleIn(game);
    wasMember ||= role === "member";
    members?.draw(game);
    const watched = role === "watcher" && game.player_id;
    const watching = watched && [wasMember ? t.game.removed : "", t.game.watching(nameOf(watched))];
    setText(ranking, watching ? t.sentences(watching) : rankingText(game));
    const result = game.status === "won" && game.result;
    figures.replaceChildren(result ? figureLine(resultFigures(result)) : "");
    figures.hidden = !result;
    // Taking back a move creates a new game, which is never a forgiving game.
    setText(rules, game.forgiving ? t.game.forgiving : t.game.forgivingNoMore);
    rules.hidden = !first.forgiving;
    together.hidden = game.player_id !== null || card.hasEnded;
    playAgain.hidden = role !== "owner" || !card.hasEnded;
    review.hidden = !isOver(game) || card.live.closed;
    // A lost game has no `result` while its mines are hidden, and then it cannot be played again.
    const canTakeBack = game.status === "lost" && game.result && !card.live.closed;
    // A co-op game offers no take-back, because the other members would not be in the new game.
    takeBack.hidden = playAgain.hidden || !canTakeBack || game.coop;
  }

  function drawOptionsNote() {
    const names = differencesFrom(card.game);
    setText(optionsNote, names.length ? t.options.forNextGame(names) : "");
  }

  function isReplaceable() {
    const { game, live, role } = card;
    const isUntouched = game.status === "ready" && !live.unconfirmed;
    // A board that was made by hand, or that has a start cell, is one that the player came for.
    const isOrdinary = game.preset && !game.start && game.first_click === "safe";
    const isShared = members?.inviter.hasInvited || (game.members?.length ?? 0) > 1;
    return role === "owner" && isUntouched && isOrdinary && !isShared && differencesFrom(game)[0];
  }

  function close() {
    card.close();
    members?.element.remove();
    optionsNote.remove();
  }

  onClick(playAgain, startNewGame);
  onClick(review, () => visit("review", card.game.id));
  onClick(takeBack, async () => {
    const body = { from_game: card.game.id, at_version: card.game.version - 1 };
    const again = await service.call("POST /v1/games", { body });
    // Change the URL without loading a new page, so that the player keeps their place on the board.
    history.replaceState(null, "", addressOf("game", again.id));
    card.takeBackTo(again);
    drawOptionsNote();
  });
  onNames(() => draw(card.game));
  draw(first);
  drawOptionsNote();
  casualOptions.append(optionsNote);
  if (members) screen.append(members.element);
  card.showIn(screen);
  return { isReplaceable, drawOptionsNote, close };
}

function rankingText(game: Game) {
  if (game.ranked && game.status === "won") return t.game.rankedWin;
  if (game.ranked) return isOver(game) ? "" : t.game.ranked;
  // The service gives only the first reason why a game is unranked, which may be `anonymous`. For a
  // casual game that reason would mislead, because signing up would not make the game ranked.
  const isCasual = game.lives > 1 || game.forgiving || game.coop;
  const reason = lookUp(t.unrankedReasons, isCasual ? "casual" : game.unranked_reason);
  return reason ? t.game.unrankedBecause(reason) : t.game.unranked;
}
