// This form enters a tournament. Opening a link never enters by itself, because the visitor may be
// the host trying a link, or a program that makes a preview of it.

import { currentPlayer, showAccount } from "../../account";
import { onSubmit } from "../../actions";
import { h, note } from "../../dom";
import { service } from "../../service";
import { t } from "../../text";
import { invitationCode } from "../invitation";
import type { LiveTournament } from "./live-tournament";

export function entryForm(live: LiveTournament, onEntered: () => void) {
  const name = h("input", { autocomplete: "nickname" });
  const nameField = h("label", {}, t.tournament.entryName, name);
  const enter = h("button", { class: "primary" }, t.tournament.enter);
  const usesSeat = note(t.tournament.usesSeat);
  const form = h("form", { class: "fields" }, nameField, enter, usesSeat);
  const needsLink = h("p", {}, t.tournament.needsLink);
  const element = h("div", {}, form, needsLink);

  onSubmit(form, enter, async () => {
    try {
      await service.ensurePlayer();
      const body = { name: name.value.trim() };
      if (body.name && !nameField.hidden) await service.call("PATCH /v1/players/me", { body });
      const entry = { path: { id: live.tournament.id }, body: { code: invitationCode() } };
      await service.call("POST /v1/tournaments/{id}/entrants", entry);
    } finally {
      await Promise.all([showAccount(), live.tryRefresh()]);
    }
    onEntered();
  });

  function draw() {
    const hasSeats = live.tournament.seats !== null;
    element.hidden = Boolean(live.me) || live.status === "closed";
    form.hidden = hasSeats && !invitationCode();
    needsLink.hidden = !form.hidden || live.tournament.host_id === currentPlayer?.id;
    usesSeat.hidden = !hasSeats;
    nameField.hidden = Boolean(currentPlayer?.name);
  }

  return { element, draw };
}
