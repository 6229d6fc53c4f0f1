// These are the messages that the client words itself, in each of the service's languages.

const ENGLISH = {
  challenge_not_found: "This challenge was removed.",
  challenge_not_open: "The race has not begun.",
  game_not_found: "No game has this id. It may have been deleted.",
  game_paused: "The game is paused. Resume it first.",
  move_limit: "The game has had too many moves. It can only be resigned.",
  move_not_played: "That move was not played. Look at the board, and play on.",
  out_of_bounds: "That cell is not on the board.",
  sequence_gap: "The service lost track of your last moves. Look at the board, and play on.",
  start_required: "This game must begin at its start cell.",
  match_unknown: "The service did not confirm that you left the queue. You may be in a match.",
  other_error: "The service answered {status}.",
  outcome_unknown: "The service's reply was lost. Check what happened before you try again.",
};

export type Messages = typeof ENGLISH & Partial<Record<string, string>>;

const CHINESE: typeof ENGLISH = {
  challenge_not_found: "这个挑战已被删除。",
  challenge_not_open: "这个挑战还没开始。",
  game_not_found: "没有这个 id 的对局，它可能已被删除。",
  game_paused: "这一局已暂停。请先恢复游戏。",
  move_limit: "这一局的操作次数已达上限，只能认输。",
  move_not_played: "这一步没有生效。请看一下盘面，再继续。",
  out_of_bounds: "这一格不在盘面上。",
  sequence_gap: "服务器没有记下你最后的几步。请看一下盘面，再继续。",
  start_required: "这一局必须从起始格开始。",
  match_unknown: "服务器没有确认你已退出匹配队列。你可能已经进入了一场对战。",
  other_error: "服务器返回了错误 {status}。",
  outcome_unknown: "没有收到服务器的回复。请先确认操作是否已生效，再重试。",
};

const CATALOGUES = new Map([
  ["en", ENGLISH],
  ["zh", CHINESE],
]);

/** Chooses the messages for an `Accept-Language` value. It defaults to the browser's languages. */
export function messagesFor(language = globalThis.navigator?.languages?.join() ?? ""): Messages {
  const wanted = language.split(",").map((range) => ({
    messages: CATALOGUES.get(range.trim().toLowerCase().split(/[-_; ]/)[0] ?? ""),
    weight: Number(/;\s*q=([\d.]+)/i.exec(range)?.[1] ?? 1),
  }));
  const known = wanted.filter(({ messages, weight }) => messages && weight > 0);
  return known.sort((a, b) => b.weight - a.weight)[0]?.messages ?? ENGLISH;
}
