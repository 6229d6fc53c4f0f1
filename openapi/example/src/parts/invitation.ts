// This module makes and accepts the invitation links of a co-op game.

import { onClick } from "../actions";
import { addressOf } from "../address";
import { h, note } from "../dom";
import { codeOf, showError, showMessage } from "../messages";
import { service } from "../service";
import { t } from "../text";

// The code is in the URL's fragment, so it appears in no server log and no `Referer` header.
const INVITATION = "#invitation=";

/** Returns true if the page's URL has an invitation that has not been accepted yet. */
export const hasInvitation = () => location.hash.startsWith(INVITATION);

/** Joins the game if the page's URL has an invitation code. */
export async function acceptInvitation(id: string) {
  // If the game is already open, pasting its invitation link changes only the fragment. The browser
  // does not reload the page for that, so we do.
  addEventListener("hashchange", () => location.reload());
  if (!hasInvitation()) return;
  const body = { code: location.hash.slice(INVITATION.length) };
  try {
    await service.ensurePlayer();
    await service.call("POST /v1/games/{id}/members", { path: { id }, body });
    // Remove the code from the URL, so that the player does not share it by accident.
    history.replaceState(null, "", addressOf("game", id));
  } catch (error) {
    if (codeOf(error) === "forbidden") showMessage(t.coop.invitationEnded);
    else showError(error);
  }
}

/** The host's button that makes an invitation link, and the field that shows the link. */
export class Inviter {
  /** This is true once a link has been asked for. A friend may then be on their way. */
  hasInvited = false;
  private readonly link = h("input", { readonly: "" });
  private readonly field = h("label", { class: "note", hidden: "" }, t.coop.link, this.link);
  private readonly button = h("button", { class: "primary" }, t.coop.invite);
  readonly element = h("div", { class: "rows" }, this.field, this.button, note(t.coop.linkRule));

  constructor(id: string) {
    // A new link ends the one that another tab shows.
    const otherTabs = new BroadcastChannel(`invitation:${id}`);
    otherTabs.onmessage = () => this.forgetLink();
    this.link.onfocus = () => this.link.select();
    onClick(this.button, async () => {
      this.hasInvited = true;
      const { code } = await service.call("POST /v1/games/{id}/invitation", { path: { id } });
      otherTabs.postMessage(null);
      this.showLink(new URL(addressOf("game", id) + INVITATION + code, location.href).href);
      this.link.focus();
    });
  }

  forgetLink() {
    this.showLink("");
  }

  private showLink(link: string) {
    this.link.value = link;
    this.field.hidden = !link;
    this.button.hidden = Boolean(link);
  }
}
