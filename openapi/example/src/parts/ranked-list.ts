// This module draws a ranked list that loads in pages, such as a leaderboard.

import { onClick } from "../actions";
import { h, note, setText } from "../dom";
import { showError } from "../messages";
import { format, nameText, t } from "../text";

const PAGE_SIZE = 10;

interface Entry {
  rank: number;
  player_id: string;
  name: string | null;
}

interface Columns<Item> {
  /** Returns the small print below a player's name. */
  detail: (item: Item) => Node | string;
  score: (item: Item) => Node | string;
}

interface Options<Item> extends Columns<Item> {
  label: string;
  whenEmpty: string;
  readPage: (query: { limit: number; cursor?: string }) => Promise<Page<Item>>;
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
    list.replaceChildren(...rankedRows([...items.values()], me, options));
    list.hidden = !list.firstChild;
    if (!next_cursor && document.activeElement === more) list.focus();
    more.hidden = !next_cursor;
    setText(summary, total ? t.rankings.players(total) : options.whenEmpty);
  }

  onClick(more, readMore);
  readMore().catch((error) => {
    summary.hidden = true;
    showError(error);
  });
  return h("div", { class: "rows" }, list, summary, more);
}

/** Returns the rows of a ranked list. It adds the player's own row if `items` does not have it. */
export function rankedRows<Item extends Entry>(items: Item[], me: Item | null, of: Columns<Item>) {
  const isOwn = ({ player_id }: Item) => player_id === me?.player_id;
  return (me && !items.some(isOwn) ? [...items, me] : items).map((item) => {
    const name = nameText(item.player_id, item.name);
    const label = h("bdi", {}, isOwn(item) ? t.player.you(name) : name);
    return h(
      "li",
      isOwn(item) ? { class: "own" } : {},
      h("span", {}, format.number(item.rank)),
      h("span", {}, label, h("small", { class: "note" }, of.detail(item))),
      h("b", {}, of.score(item)),
    );
  });
}
