// This module draws a ranked list that loads in pages, such as a leaderboard.

import { onClick } from "../actions";
import { h, note, setText } from "../dom";
import { showError } from "../messages";
import { format, t } from "../text";

const PAGE_SIZE = 10;

interface Entry {
  rank: number;
  player_id: string;
  name: string;
}

interface Options<Item> {
  label: string;
  whenEmpty: string;
  readPage: (query: { limit: number; cursor?: string }) => Promise<Page<Item>>;
  /** Returns the small print below a player's name. */
  detail: (item: Item) => string;
  score: (item: Item) => Node | string;
}

interface Page<Item> {
  items: Item[];
  total: number;
  me: Item | null;
  next_cursor: string | null;
}

export function rankedList<Item extends Entry>(options: Options<Item>) {
  const list = h("ol", { class: "standings ranked", "aria-label": options.label, tabindex: "-1" });
  const summary = note(t.rankings.loading);
  const more = h("button", {}, t.rankings.more);
  list.hidden = more.hidden = true;
  // A player who moves down between two requests can be on both pages.
  const items = new Map<string, Item>();
  const query: { limit: number; cursor?: string } = { limit: PAGE_SIZE };

  async function readMore() {
    const { me, total, next_cursor, items: added } = await options.readPage(query);
    query.cursor = next_cursor ?? undefined;
    for (const item of added) items.set(item.player_id, item);
    // The player's own row is always shown, even if its page has not been loaded.
    const all = [...items.values(), ...(me && !items.has(me.player_id) ? [me] : [])];
    list.replaceChildren(...all.map((item) => row(item, item.player_id === me?.player_id)));
    list.hidden = !all.length;
    if (!next_cursor && document.activeElement === more) list.focus();
    more.hidden = !next_cursor;
    setText(summary, total ? t.rankings.players(total) : options.whenEmpty);
  }

  function row(item: Item, isOwn: boolean) {
    const name = h("bdi", {}, isOwn ? t.player.you(item.name) : item.name);
    return h(
      "li",
      isOwn ? { class: "own" } : {},
      h("span", {}, format.number(item.rank)),
      h("span", {}, name, h("small", { class: "note" }, options.detail(item))),
      h("b", {}, options.score(item)),
    );
  }

  onClick(more, readMore);
  readMore().catch((error) => {
    summary.hidden = true;
    showError(error);
  });
  return h("div", { class: "rows" }, list, summary, more);
}
