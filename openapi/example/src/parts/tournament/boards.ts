// This part lets an entrant play their boards, one after another.

import { type Game, isOver, type TournamentStanding } from "minesweeper-client";
import { onClick } from "../../actions";
import { h, setText } from "../../dom";
import { service } from "../../service";
import { t } from "../../text";
import { Attempt } from "./attempt";
import type { LiveTournament } from "./live-tournament";

export class Boards {
  private readonly next = h("button", { class: "primary" });
  private readonly giveUp = h("button", {}, t.tournament.giveUp);
  private readonly done = h("p", { id: "all-played", "aria-live": "polite", tabindex: "-1" });
  /** This holds the button for the next board until there is a game's card to put it in. */
  readonly element = h("div", { class: "rows" }, this.next, this.done);
  private current?: Attempt;

  constructor(
    private readonly live: LiveTournament,
    private readonly screen: HTMLElement,
  ) {
    onClick(this.next, () => this.deal());
    onClick(this.giveUp, async () => {
      if (!confirm(t.tournament.confirmGivingUp)) return;
      await this.current?.card.control("resign");
      this.focus();
    });
  }

  /**
   * Shows the player's latest game if it is unfinished, or if a foul has cost them its win. It
   * never deals a new board, because a board that is dealt but not won lowers the win rate.
   */
  async resume() {
    const { me, status, tournament } = this.live;
    if (!me?.dealt || status !== "open") return;
    const options = { path: { id: tournament.id }, query: { limit: 1 } };
    const [newest] = (await service.call("GET /v1/tournaments/{id}/games", options)).items;
    if (!newest) return;
    const game = await service.call("GET /v1/games/{id}", { path: { id: newest.id } });
    const isFouledWin = game.status === "won" && game.fouls.length > 0;
    if ((!isOver(game) || isFouledWin) && !this.current) this.show(game, me);
  }

  focus() {
    (this.next.hidden ? this.done : this.next).focus();
  }

  draw() {
    const { me, status, tournament } = this.live;
    const card = this.current?.card;
    const isPlaying = Boolean(card && !card.hasEnded);
    const finished = Math.max(me?.finished ?? 0, this.current?.finishedBoards ?? 0);
    const hasMore = finished < tournament.boards;
    this.next.hidden = !me || status !== "open" || isPlaying || !hasMore;
    setText(this.next, t.tournament.playBoard(finished + 1, tournament.boards));
    setText(this.done, hasMore ? "" : t.tournament.allPlayed);
    // An untouched board shows nothing, so there is no reason to give it up.
    this.giveUp.hidden = !isPlaying || card?.game.status === "ready";
    card?.drawHeadline();
  }

  private async deal() {
    const options = { path: { id: this.live.tournament.id }, body: { protect_flags: true } };
    const dealing = service.call("POST /v1/tournaments/{id}/games", options);
    // After a refusal, the new reading shows the reason, such as the close.
    const [game] = (await dealing.finally(() => this.live.refresh())).items;
    if (game && this.live.me) this.show(game, this.live.me).focus();
  }

  private show(game: Game, standing: TournamentStanding) {
    this.current?.card.close();
    this.current = new Attempt(this.live, game, standing, () => this.draw());
    const { card } = this.current;
    card.tools.append(this.giveUp, this.next);
    card.element.append(this.done);
    card.showIn(this.screen);
    this.draw();
    return card;
  }
}
