// This module makes and reads invitation links, and joins a co-op game by one.

import { onClick } from "../actions";
import { addressOf } from "../address";
import { h, linkField, note } from "../dom";
import { codeOf, showError, showMessage } from "../messages";
import { service } from "../service";
import { t } from "../text";

// The code is in the URL's fragment, so it appears in no server log and no `Referer` header.
const INVITATION = "#invitation=";

/** Returns the invitation code in the page's URL, if it has one. */
export function invitationCode() {
  return location.hash.startsWith(INVITATION) ? location.hash.slice(INVITATION.length) : undefined;
}

/** Removes the code from the page's URL, so that the player does not share it by accident. */
export function forgetInvitation() {
  if (invitationCode()) history.replaceState(null, "", location.search);
}

/** Returns the full URL of a screen, to send to another player. */
export function linkTo(screen: string, id: string, code?: string) {
  return new URL(addressOf(screen, id) + (code ? INVITATION + code : ""), location.href).href;
}

/** Joins the game if the page's URL has an invitation code. */
export async function acceptInvitation(id: string) {
  // If the game is already open, pasting its invitation link changes only the fragment. The browser
  // does not reload the page for that, so we do.
  addEventListener("hashchange", () => location.reload());
  const code = invitationCode();
  if (!code) return;
  try {
    await service.ensurePlayer();
    await service.call("POST /v1/games/{id}/members", { path: { id }, body: { code } });
    forgetInvitation();
  } catch (error) {
    if (codeOf(error) === "forbidden") showMessage(t.coop.invitationEnded);
    else showError(error);
  }
}

/** The host's button that makes an invitation link, and the field that shows the link. */
export class Inviter {
  /** This is true once a link has been asked for. A friend may then be on their way. */
  hasInvited = false;
  private readonly link = linkField();
  private readonly field = h("label", { class: "note", hidden: "" }, t.coop.link, this.link);
  private readonly button = h("button", { class: "primary" }, t.coop.invite);
  readonly element = h("div", { class: "rows" }, this.field, this.button, note(t.coop.linkRule));

  constructor(id: string) {
    // A new link ends the one that another tab shows.
    const otherTabs = new BroadcastChannel(`invitation:${id}`);
    otherTabs.onmessage = () => this.forgetLink();
    onClick(this.button, async () => {
      this.hasInvited = true;
      const { code } = await service.call("POST /v1/games/{id}/invitation", { path: { id } });
      otherTabs.postMessage(null);
      this.showLink(linkTo("game", id, code));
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
