// This card is for a tournament's host. It has the links to send, and the button that closes it.

import type { CreatedTournament, Tournament } from "minesweeper-client";
import { onClick } from "../../actions";
import { addressOf } from "../../address";
import { h, linkField, note, saveFile, setText, sideCard } from "../../dom";
import { service } from "../../service";
import { t } from "../../text";
import { linkTo } from "../invitation";
import type { LiveTournament } from "./live-tournament";

// The key includes the service's address, so a link with another `?api=` cannot get at the codes.
const storageKey = (id: string) => `invitations ${addressOf("tournament", id)}`;

/** Keeps the invitation codes in this browser, because the service shows them only once. */
export function saveCodes({ id, invitations }: CreatedTournament) {
  if (invitations.length) localStorage.setItem(storageKey(id), invitations.join(" "));
}

export function hostCard(live: LiveTournament) {
  const { id, status } = live.tournament;
  if (status === "closed") localStorage.removeItem(storageKey(id));
  const close = h("button", {}, t.hosting.close);
  const element = sideCard(t.hosting.title, ...linkControls(live.tournament), close);
  onClick(close, async () => {
    if (!confirm(t.hosting.confirmClosing)) return;
    await service.call("POST /v1/tournaments/{id}/close", { path: { id } });
    await live.refresh();
  });
  return element;
}

function linkControls({ id, seats }: Tournament) {
  const codes = localStorage.getItem(storageKey(id))?.split(" ");
  if (seats && !codes) return [h("p", {}, t.hosting.linksElsewhere)];
  const links = (codes ?? [undefined]).map((code) => linkTo("tournament", id, code));
  const link = linkField(links[0]);
  const field = h("label", { class: "note" }, seats ? t.hosting.seatLink : t.hosting.link, link);
  const copied = h("p", { id: "copied", class: "note", "aria-live": "polite" });

  function copyButton(label: string, text: () => string, report: () => string) {
    const button = h("button", {}, label);
    onClick(button, async () => {
      try {
        await navigator.clipboard.writeText(text());
        setText(copied, report());
      } catch {
        // The browser may refuse, and a page that is served without HTTPS has no clipboard.
        setText(copied, t.hosting.notCopied);
      }
    });
    return button;
  }

  const seat = h("select", { "aria-label": t.hosting.seats });
  const reportOne = () => (seats ? t.hosting.copiedSeat(seat.selectedIndex + 1) : t.hosting.copied);
  const copyOne = copyButton(t.hosting.copy, () => link.value, reportOne);
  copyOne.className = "primary";
  if (!seats) return [field, copyOne, copied];

  seat.append(...links.map((each, index) => new Option(t.hosting.seat(index + 1), each)));
  seat.onchange = () => (link.value = seat.value);
  const all = links.map((each) => `${each}\n`).join("");
  const copyAll = copyButton(t.hosting.copyAll, () => all, () => t.hosting.copiedAll(seats));
  const saveAll = h("button", {}, t.hosting.saveAll);
  onClick(saveAll, () => saveFile("invitations.txt", new Blob([all], { type: "text/plain" })));
  const tools = (...buttons: Node[]) => h("div", { class: "tools" }, ...buttons);
  return [field, tools(seat, copyOne), tools(copyAll, saveAll), copied, note(t.hosting.keepLinks)];
}
