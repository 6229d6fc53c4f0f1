// This card lists the players of a co-op game and what each has contributed. It also has the
// buttons to invite a player, to remove a player and to leave.

import { type Game, type GameMember, isOver } from "minesweeper-client";
import { onClick } from "../actions";
import { h, note, setText, sideCard } from "../dom";
import { codeOf } from "../messages";
import { nameOf } from "../names";
import { service } from "../service";
import { t } from "../text";
import type { Mark } from "./board";
import { Inviter } from "./invitation";

export function memberMarks({ members }: Game, ownId?: string) {
  return (members ?? []).flatMap(({ player_id, last_cell }, index): Mark[] =>
    last_cell && player_id !== ownId ? [[last_cell, `member-${index + 1}`]] : [],
  );
}

export class MembersCard {
  readonly element: HTMLElement;
  readonly inviter: Inviter;
  private readonly list = h("ul", { class: "members" });
  private readonly former = h("p", { id: "former-members", class: "note" });
  private readonly playAgain = note(t.coop.playAgain);
  // Rows are reused between moves, so that a button keeps the focus and never loses a click.
  private readonly rows = new Map<string, ReturnType<MembersCard["newRow"]>>();

  constructor(
    private readonly first: Game,
    private readonly ownId?: string,
  ) {
    this.inviter = new Inviter(first.id);
    const parts = [this.list, this.former, this.inviter.element, this.playAgain];
    this.element = sideCard(t.coop.players, ...parts);
  }

  draw(game: Game) {
    const members = game.members ?? [];
    this.inviter.element.hidden = isOver(game) || game.player_id !== this.ownId;
    this.playAgain.hidden = !isOver(game);

    // Each share is the step between two rounded running totals, so that a win adds up to 100%.
    const safeCells = game.rows * game.cols - game.mines;
    const percentOf = (cells: number) => Math.round((100 * cells) / safeCells);
    let counted = 0;
    const takeShare = (cells: number) => {
      counted += cells;
      return (percentOf(counted) - percentOf(counted - cells)) / 100;
    };

    const shown = members.map((member, index) => {
      const row = this.rows.get(member.player_id) ?? this.newRow(member.player_id);
      this.rows.set(member.player_id, row);
      const share = takeShare(member.opened);
      row.element.className = `member-${index + 1}`;
      row.bar.style.setProperty("--done", `${100 * share}%`);
      row.button.hidden ||= isOver(game);
      setText(row.figures, figuresText(member, share));
      row.drawName();
      return row.element;
    });
    const byFormer = safeCells - game.safe_left - counted;
    this.former.hidden = byFormer < 1;
    setText(this.former, t.coop.openedByFormer(byFormer, takeShare(byFormer)));

    const before = [...this.list.children];
    // Removing a member ends the invitation, and the host may have done that on another device. The
    // game does not say why a member has gone, so stop showing the link in any case.
    if (before.some((row) => !shown.some((each) => each === row))) this.inviter.forgetLink();
    const isSame = shown.length === before.length && shown.every((row, n) => row === before[n]);
    if (!isSame) this.list.replaceChildren(...shown);
  }

  private newRow(id: string) {
    const [isOwn, ownerId] = [id === this.ownId, this.first.player_id];
    const [name, figures, bar] = [h("b"), h("span", { class: "note" }), h("div", { class: "bar" })];
    const button = h("button", {}, isOwn ? t.coop.leave : t.coop.remove);
    button.hidden = id === ownerId || !(isOwn || this.ownId === ownerId);
    const drawName = () => {
      const text = nameOf(id);
      setText(name, isOwn ? t.player.you(text) : text);
      if (!isOwn) button.ariaLabel = t.coop.removeNamed(text);
    };
    onClick(button, () => this.remove(id));
    return { element: h("li", {}, name, button, bar, figures), figures, bar, button, drawName };
  }

  private async remove(player_id: string) {
    const { id } = this.first;
    try {
      await service.call("DELETE /v1/games/{id}/members/{player_id}", { path: { id, player_id } });
    } catch (error) {
      if (codeOf(error) !== "player_not_found") throw error;
      // The player had already gone. A removal would also have ended the invitation, so replace it.
      // Otherwise they could come back with the old link.
      const path = { id };
      if (player_id !== this.ownId) await service.call("POST /v1/games/{id}/invitation", { path });
    }
    this.inviter.forgetLink();
  }
}

function figuresText({ opened, mines_hit, last_cell }: GameMember, share: number) {
  return t.sentences([
    t.coop.opened(opened, share),
    mines_hit ? t.coop.minesHit(mines_hit) : "",
    last_cell ? t.coop.lastMove(last_cell) : "",
  ]);
}
