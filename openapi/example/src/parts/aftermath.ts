// This part appears when a challenge has closed. It shows a match's result, and offers a rematch or
// a replay of the board.

import type { LiveChallenge, Standing } from "minesweeper-client";
import { onClick } from "../actions";
import { addressOf } from "../address";
import { h, note, setText } from "../dom";
import { findOpponent, visit } from "../menu";
import { service } from "../service";
import { t } from "../text";
import { matchResult } from "./match-result";

/** This fragment marks the URL of a rematch. The service reports a rematch as an ordinary race. */
export const REMATCH = "#rematch";

export class Aftermath {
  private readonly result = h("p", { id: "result", class: "result", "aria-live": "polite" });
  private readonly reason = h("p", { id: "reason" });
  private readonly rating = h("p", { id: "rating-change", "aria-live": "polite" });
  private readonly rematch = h("button", { class: "primary" });
  private readonly another = h("button", {}, t.match.newOpponent);
  private readonly replay = h("button", {}, t.challenge.replay);
  private readonly replayLater = note(t.challenge.replayLater);
  readonly element = h(
    "div",
    { class: "aftermath" },
    this.result,
    this.reason,
    this.rating,
    this.replayLater,
    h("div", { class: "tools" }, this.rematch, this.another, this.replay),
  );

  constructor(id: string) {
    onClick(this.another, findOpponent);
    onClick(this.rematch, async () => {
      const race = await service.call("POST /v1/challenges/{id}/rematch", { path: { id } });
      location.assign(addressOf("challenge", race.id) + REMATCH);
    });
    onClick(this.replay, async () => {
      const body = { from_challenge: id, protect_flags: true };
      visit("game", (await service.call("POST /v1/games", { body })).id);
    });
  }

  /** `ownId` is the player's id if they have entered the challenge. */
  draw({ challenge, standings, me }: LiveChallenge, ownId?: string | null) {
    const [isClosed, isMatch] = [challenge.status === "closed", challenge.kind === "match"];
    this.rematch.hidden = !isClosed || !ownId || !(isMatch || challenge.kind === "race");
    setText(this.rematch, challenge.next_id ? t.challenge.joinRematch : t.challenge.rematch);
    // A player who has lost their game can look for a new opponent before the match closes.
    const isOut = me?.status === "lost" || me?.status === "resigned";
    this.another.hidden = !isMatch || !ownId || !(isClosed || isOut);
    this.replay.hidden = !isClosed;
    this.replayLater.hidden = isClosed || isMatch || !isOut;
    // The standings are empty until the first event arrives.
    const result = standings.length ? matchResult(challenge, standings, ownId) : undefined;
    setText(this.result, result?.headline ?? "");
    setText(this.reason, result?.reason ?? "");
    setText(this.rating, result && me ? ratingText(me) : "");
    this.element.hidden = !isClosed && !isOut;
  }
}

function ratingText({ rating, rating_change }: Standing) {
  if (rating === null) return "";
  return rating_change === null ? t.match.ratingKept : t.match.ratingChanged(rating, rating_change);
}
