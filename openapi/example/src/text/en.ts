// This is the English catalogue. Its type is the contract for every other language. A text with
// placeholders is a function, so the compiler checks each use of it and each translation.

import type { Cell } from "minesweeper-client";
import { alternatives, date, day, efficiency, list, number, percent, plural } from "./formats";
import { rating, roughSeconds, seconds, signed, speed } from "./formats";

export type Catalogue = typeof en;

const count = (n: number, one: string, other: string) =>
  `${number(n)} ${plural(n, { one, other })}`;
// People count rows and columns from 1, but the service counts from 0.
const place = ({ row, col }: Cell) => `row ${row + 1}, column ${col + 1}`;

function duration(ms: number) {
  const minutes = Math.floor(Math.ceil(ms / 1000) / 60);
  if (minutes < 1) return `${Math.ceil(ms / 1000)} s`;
  if (minutes < 60) return `${minutes} min`;
  const hours = Math.floor(minutes / 60);
  if (hours < 48) return `${hours} h ${minutes % 60} min`;
  return `${Math.floor(hours / 24)} days ${hours % 24} h`;
}

export const en = {
  name: "Minesweeper",
  title: (screen: string) => `${screen} · Minesweeper`,
  sentences: (parts: string[]) => parts.filter(Boolean).join(" "),
  phrases: (parts: string[]) => parts.filter(Boolean).join(", "),
  time: (ms: number) => `${seconds(ms)} s`,
  presets: { beginner: "Beginner", intermediate: "Intermediate", expert: "Expert" },
  customSize: "Custom size",

  menu: {
    label: "Play",
    size: "Size",
    newGame: "New game",
    daily: "Today's challenge",
    race: "New race",
    match: "Find an opponent",
    tournaments: "Tournaments",
    train: "Train",
    importReplay: "Import",
    importTip: "Review a replay file from another Minesweeper program",
    rankings: "Leaderboards",
    profile: "Profile",
  },

  options: {
    label: "Options for a new game",
    lives: "Lives",
    forgiving: "Safe guesses",
    forgivingTip: "A guess that you cannot avoid is always safe",
    coop: "With friends",
    forNextGame: (names: string[]) => `For your next game, not this one: ${list(names)}.`,
  },

  help: {
    mouse:
      "Click or Enter opens a cell, or all around a number that has its flags. " +
      "Right-click or F flags. The arrow keys move.",
    touch: "Tap to open a cell, or all around a number that has its flags. Hold to flag.",
    replay: (endings: string[]) =>
      `To review a game from another program, drop its ${alternatives(endings)} file on this page.`,
  },

  replay: {
    dropHere: "Drop a replay to review it",
    importing: (file: string) => `Importing “${file}”…`,
    cancel: "Cancel the import",
    imported: (file: string) => `Imported “${file}”.`,
    openReview: "Open its review in a new tab",
    oneAtATime: "Import one replay at a time.",
    wrongType: (file: string, endings: string[]) =>
      `“${file}” is not a replay. A replay's name ends in ${alternatives(endings)}.`,
    empty: (file: string) => `“${file}” is empty.`,
    tooLarge: (file: string, most: number) =>
      `“${file}” is too large. The limit for a replay is ${number(most)} MiB.`,
    cannotOpen: (file: string) => `The browser could not open “${file}”.`,
  },

  player: {
    guest: (id: string) => `Guest ${id}`,
    you: (name: string) => `${name} (you)`,
    playingAs: (name: string) => `Playing as ${name}.`,
    needsName: "A guest needs a name to be on a leaderboard.",
    signUp: "Sign up for ranked games",
    signUpLeavesGame: "Signing up starts a new game. Leave this one?",
    name: "Name",
    saveName: "Save name",
  },

  messages: {
    reconnecting: "No answer from the service. Reconnecting…",
    dismiss: "Dismiss",
    newGuest: "Start as a new guest",
    badReply: "The service could not answer. Try again shortly.",
    broken: (detail: string) => `The page has failed: ${detail}`,
    clickedInPause: "The game was paused at that moment, so your click was not played.",
  },

  // These replace the service's own texts, which are written for programmers.
  errors: {
    banned: "A moderator has banned this player. You can still watch games.",
    challenge_not_found: "This challenge does not exist. The link may be cut short, or too old.",
    challenge_not_open: "The race has not begun.",
    game_full: "This game already has eight players. You can watch.",
    game_not_found: "This game does not exist. It may have been deleted.",
    game_not_over: "A game can be reviewed once it is over.",
    game_paused: "The game is paused. Resume it first.",
    internal_error: "The service has failed. Try again shortly.",
    move_limit: "This game has had too many moves. Start a new one.",
    no_mistake: "This position has no exact answer, so it makes no puzzle.",
    puzzle_not_found: "This puzzle does not exist. It may have been deleted.",
    rate_limited: "That was a lot at once. Wait a minute, and try again.",
    start_required: "This game must begin at its start cell, which has the ring.",
    too_complex: "This position is too hard for a hint.",
    tournament_not_found: "This tournament does not exist. The link may be cut short, or too old.",
    tournament_not_open: "This tournament has not started yet.",
    unauthorized: "You were signed out. Start again as a new guest, with no name or history?",
  },

  board: {
    label: "Board",
    cell: ({ row, col }: Cell, content: string) => `Row ${row + 1}, column ${col + 1}: ${content}`,
    symbols: {
      "*": "hidden",
      "#": "flagged",
      "?": "question mark",
      "0": "empty",
      X: "exploded mine",
      M: "mine",
      "!": "wrong flag",
    },
    marks: {
      start: "start here",
      evidence: "highlighted",
      proof: "highlighted",
      hinted: "hint",
      guessed: "guess",
      right: "a right answer",
      chosen: "chosen",
      hit: "the mine that exploded",
    },
    friendsMove: "a friend's last move",
  },

  // Only a screen reader says these.
  spoken: {
    changed: (cell: string) => `${cell}.`,
    opened: (cells: number) => `Opened ${count(cells, "cell", "cells")}.`,
    left: (cells: number) => `${number(cells)} left to open.`,
    lives: (lives: number) => `Lives: ${lives}.`,
    takenBack: "Taken back.",
  },

  game: {
    label: "Game",
    status: {
      ready: "Pick a cell",
      playing: "Playing",
      paused: "Paused",
      won: "You won",
      lost: "You lost",
      resigned: "Resigned",
    },
    watchedStatus: {
      ready: "Watching",
      playing: "Watching",
      paused: "Paused",
      won: "Won",
      lost: "Lost",
      resigned: "Resigned",
    },
    waitingFor: { pause: "Pausing…", resume: "Resuming…", resign: "Giving up…" },
    deleted: "Deleted",
    getReady: "Get ready",
    startAtRing: "Start at the ring",
    // Each unit follows a number, which is drawn larger.
    mines: { one: "mine", other: "mines" },
    lives: { one: "life", other: "lives" },
    seconds: "s",
    flagMode: "Flag mode",
    hint: "Hint",
    pause: "Pause",
    resume: "Resume",
    safe: "Safe.",
    safeGuess: "A safe guess.",
    guess: "A guess: it may be a mine.",
    hintTooLate: "The board changed before the hint arrived. Ask again.",
    playAgain: "Play again",
    takeBack: "Take back the last click",
    review: "Review",
    openToAll: "Anyone with this page's address can play too.",
    forgiving: "Safe guesses: when no cell is sure to be safe, a guess never hits a mine.",
    forgivingNoMore: "Taken back: from here on, a guess can lose.",
    removed: "You are out of this game.",
    watching: (name: string) => `You are watching ${name}.`,
    rankedWin: "A ranked win.",
    ranked: "Ranked. A hint or a pause ends that.",
    unranked: "Not ranked.",
    unrankedBecause: (reason: string) => `Not ranked: ${reason}.`,
  },

  unrankedReasons: {
    anonymous: "you have not signed up",
    assisted: "you took a hint",
    batched: "a program sent some of the moves",
    casual: "it is a casual game",
    challenge: "a challenge has standings of its own",
    clock_error: "the server's clock was wrong",
    custom: "only the three usual sizes are",
    graded: "the board was made to a chosen difficulty",
    imported: "it was imported from a replay file",
    layout: "the board was made by hand",
    lucky: "the board was too easy",
    paused: "you paused it",
    replayed: "this board was played before",
    seeded: "the board was known in advance",
    too_fast: "it was faster than a person can play",
    tournament: "a tournament has standings of its own",
    voided: "a moderator removed the win",
  },

  coop: {
    players: "Players",
    invite: "Invite friends",
    link: "Send this link to friends",
    linkRule: "A link stops working when you make a new one, or remove a player.",
    invitationEnded: "This invitation has ended. Ask for a new link.",
    playAgain: "To play again together, the host starts a game and sends its link.",
    leave: "Leave",
    remove: "Remove",
    removeNamed: (name: string) => `Remove ${name}`,
    opened: (cells: number, share: number) => `Opened ${number(cells)} (${percent(share)}).`,
    openedByFormer: (cells: number, share: number) =>
      `Players who have left opened ${number(cells)} (${percent(share)}).`,
    minesHit: (mines: number) => `Mines hit: ${mines}.`,
    lastMove: (cell: Cell) => `Last: ${place(cell)}.`,
  },

  challenge: {
    kinds: { race: "Race", match: "Match" },
    other: "Challenge",
    daily: (on: Date) => `Daily challenge, ${day(on)}`,
    rematchTitle: "Rematch, unrated",
    link: "Send this link to your rivals, or open it in a private window.",
    start: "Start the race",
    startAlone: "Start alone",
    go: "Go!",
    closed: "Closed. The ranks are final.",
    oneTry: "One try each.",
    closesIn: (ms: number) => `Closes in ${duration(ms)}.`,
    startsIn: (ms: number) => `Starts in ${duration(ms)}.`,
    startWhenReady: "Start it when everyone is here.",
    aloneInRematch: "Nobody else is here. Other players may still join, or they may have left.",
    hostLeft: "The host has left, so this race cannot start.",
    waitingForHost: "Waiting for the host to start it.",
    notEntered: {
      already_entered: "Your game was deleted, and there is no second try.",
      challenge_full: "This race is full, but you can watch.",
      forbidden: "A rematch is for those who played before, but you can watch.",
    },
    cleared: "Cleared",
    finishedAt: (rank: number) => `Rank ${number(rank)}`,
    rematch: "Rematch",
    joinRematch: "Join the rematch",
    replay: "Play this board, unranked",
    replayLater: "You can play this board again once the challenge has closed.",
  },

  standings: {
    label: "Standings",
    status: { ready: "Ready", won: "Won, no rank", lost: "Hit a mine", resigned: "Gave up" },
    noRank: {
      batched: "Won by a program",
      late: "Won too late",
      too_fast: "Won too fast",
      voided: "Win removed",
    },
    left: (cells: number) => `${number(cells)} left`,
  },

  queue: {
    label: "Queue",
    looking: "Looking for an opponent…",
    waited: (ms: number) => `${Math.round(ms / 1000)} s`,
    board: (size: string) => `${size}, with the same board for both players.`,
    alone:
      "Nobody else is waiting on this size. To meet yourself, open this page in a private window.",
    cancel: "Cancel",
    missed: "You got an opponent, but the match ended before this page heard of it.",
    seeResult: "See the result",
    noMatch:
      "The service is back, and you are not in a match. Your profile lists any that you missed.",
  },

  match: {
    rules:
      "The first to clear the board wins. If nobody does, whoever opened more safe cells wins, " +
      "even after hitting a mine. Giving up loses.",
    confirmLeaving: "The match goes on without you, and you may lose rating points. Leave it?",
    against: (name: string) => `Against ${name}`,
    progress: (name: string, progress: string) => `Against ${name} · ${progress}`,
    giveUp: "Give up",
    newOpponent: "New opponent",
    undecided: "Not decided yet",
    outAndCaught: "You hit a mine, and your opponent has already opened at least as many cells.",
    outButAhead: "You hit a mine. You still win if your opponent opens fewer cells.",
    results: { won: "You won the match", lost: "You lost the match", draw: "A draw" },
    shortResults: { won: "Won", lost: "Lost", draw: "Draw" },
    wonBy: (name: string) => `${name} won the match`,
    // Each reason takes a player's name, or one of the next two texts.
    you: "You",
    formerPlayer: "A former player",
    cleared: (winner: string) => `${winner} cleared the board first.`,
    conceded: (loser: string) => `${loser} gave up.`,
    ahead: (winner: string) => `${winner} opened more safe cells.`,
    disqualified: (loser: string) => `${loser} played faster than a person can.`,
    opponentGone: "The other player was banned, or deleted their account.",
    level: "Neither player came out ahead.",
    unplayed: "Nobody played.",
    ratingKept: "Your rating has not changed.",
    ratingChanged: (before: number, change: number) =>
      `Your rating: ${rating(before)} → ${rating(before + change)} (${signed(change)})`,
  },

  tournaments: {
    yours: "Your tournaments",
    none: "You have not hosted or entered one yet. To enter one, open the link from its host.",
    hosted: "Host",
    status: { waiting: "Not started", open: "Under way", closed: "Closed" },
  },

  newTournament: {
    title: "New tournament",
    about: "Everyone gets the same number of boards, and one try at each. More wins rank higher.",
    name: "Title (optional)",
    boards: "Boards for each player",
    duration: "Open for",
    hours: (hours: number) =>
      hours < 24 ? count(hours, "hour", "hours") : count(hours / 24, "day", "days"),
    more: "More options",
    opensAt: "Starts at (your local time)",
    opensAtTip: "Leave it empty to start at once.",
    counted: "Wins that count for the rank",
    allCount: "All",
    seats: "Seats",
    noSeats: "Anyone with the link",
    seatsTip: "Each seat gets its own link, which admits one player.",
    sameBoards: "The same boards for everyone",
    needsSeats: "The same boards need seats, or a player could study them under another name.",
    bots: "Bots may enter",
    create: "Create the tournament",
  },

  hosting: {
    title: "You are the host",
    link: "Send this link to the players",
    seatLink: "Send each player their own link",
    seats: "Seat",
    seat: (seat: number) => `Seat ${number(seat)}`,
    copy: "Copy the link",
    copyAll: "Copy all links",
    saveAll: "Save all links",
    copied: "Copied.",
    copiedSeat: (seat: number) => `Copied the link of seat ${number(seat)}.`,
    copiedAll: (links: number) => `Copied ${count(links, "link", "links")}.`,
    notCopied: "The browser did not allow copying. Select the link, and copy it by hand.",
    keepLinks: "Only this browser has these links, so save them. To play too, open one yourself.",
    linksElsewhere: "The seats' links were given only once, where you created this tournament.",
    close: "Close the tournament",
    confirmClosing: "Close the tournament now? Later wins will not count, and it cannot reopen.",
  },

  tournament: {
    unnamed: "Tournament",
    format: (size: string, boards: number) =>
      `${size}, ${count(boards, "board", "boards")}, one try at each.`,
    noGuess: "No board needs a guess.",
    sameBoards: "Everyone gets the same boards.",
    bots: "Bots may enter.",
    entryName: "Your name in the standings (optional)",
    enter: "Enter the tournament",
    usesSeat: "This link admits one player. Entering uses it up.",
    needsLink: "To enter, you need your own link from the host.",
    entered: "You have entered.",
    playBoard: (board: number, boards: number) =>
      `Play board ${number(board)} of ${number(boards)}`,
    board: (board: number, boards: number) => `Board ${number(board)} of ${number(boards)}`,
    giveUp: "Give up this board",
    confirmGivingUp: "Give up this board? It counts as a loss, and you will not get it again.",
    allPlayed: "You have played all your boards.",
    closedMidGame: "Closed. A win no longer counts.",
    counted: (board: string) => `${board}. This win counts.`,
    notCounted: "Win not counted",
    wonTooLate: "The tournament closed before this win was saved.",
    wonAsBot: "A moderator has marked you as a bot, and this tournament is not open to bots.",
    fouled: (board: string, reasons: string[]) => `${board}: ${list(reasons)}.`,
    wins: (wins: number) => count(wins, "win", "wins"),
    played: (played: number, boards: number) => `${number(played)} of ${number(boards)} played`,
    winRate: (rate: string) => `${rate} won`,
    bot: "Bot",
    noEntrants: "Nobody has entered.",
    stale: "These standings may be out of date.",
    rule: "More wins rank higher. Ties go to the lower total time of those wins.",
    bestRule: (wins: number) =>
      `More wins rank higher, up to ${number(wins)}. Ties go to the lower time, which is the ` +
      `total of each player's fastest ${count(wins, "win", "wins")}.`,
    download: "Download as CSV",
    reviews: "Review your games",
    unfinished: "Not finished",
  },

  review: {
    title: "Review",
    position: "Position",
    slider: "Move",
    previous: "Previous",
    next: "Next",
    loading: "Judging the moves…",
    practise: "Practise this position",
    wholeGame: "The whole game",
    noMoves: "This game ended before any cell was opened.",
    move: (move: number, verdict: string) => `Move ${move}: ${verdict}`,
    moveOf: (move: number, moves: number, verdict: string) =>
      `Move ${move} of ${moves}: ${verdict}`,
    verdicts: {
      safe: "Safe",
      forced_guess: "Forced guess",
      poor_guess: "Poor guess",
      needless_guess: "Needless guess",
      blunder: "Blunder",
    },
    notJudged: "Not judged",
    played: "Played",
    opened: (cell: Cell) => `Opened ${place(cell)} (the dot).`,
    chorded: (cell: Cell) => `Chorded ${place(cell)} (the dot), to open all around it.`,
    hint: {
      label: "Hint",
      lead: (cell: Cell) => `A hint would have chosen ${place(cell)} (the ring).`,
    },
    better: { label: "Better", lead: (cell: Cell) => `Better: ${place(cell)} (the ring).` },
    losses: { unlucky: "This loss was bad luck.", avoidable: "This loss could have been avoided." },
    safeMoves: (safe: number, moves: number) => `Safe moves: ${safe} of ${moves}.`,
  },

  comparison: {
    label: "Move to explain",
    winChance: (chance: number) => `wins ${percent(chance)}`,
    hintAgrees: "A hint would have agreed.",
    wrongFlag: "The flag there is wrong.",
    safe: "This move is certain to be safe.",
    techniques: {
      first_click: "The first cell is never a mine.",
      single: "Reading one number at a time proves that this move is safe.",
      pair: "Comparing two numbers proves that this move is safe.",
      enumeration: "It takes several numbers together to prove that this move is safe.",
      mine_count: "It takes the number of mines left to prove that this move is safe.",
    },
  },

  puzzle: {
    label: "Puzzle",
    training: "Training",
    masteryRule: "Get four of your last five right to master a theme.",
    heading: (theme: string, mines: number) => `${theme} · ${count(mines, "mine", "mines")} left`,
    findSafe: "Which cell is certain to be safe?",
    findBestGuess: "No cell is certain. Which gives the best chance to win?",
    notYours: "This is another player's puzzle.",
    solved: "Right!",
    failed: "Not this time",
    answer: "Chosen cell",
    solution: "Solution",
    chosen: (cell: Cell) => `Chosen: ${place(cell)} (the dot).`,
    rightCells: "Each green cell is a right answer.",
    lookAt: (cell: Cell) => `Look at ${place(cell)} (the ring).`,
    next: "Next puzzle",
    recent: (answers: string[]) => `Last answers, oldest first: ${answers.join(", ")}`,
    right: "right",
    wrong: "wrong",
    mastered: "Mastered",
    newlyMastered: (theme: string) => `You have mastered ${theme}!`,
    score: (solved: number, attempts: number) => `${number(solved)} of ${number(attempts)}`,
  },

  themes: {
    single: { name: "One number", tip: "Find a number whose mines are all certain." },
    "1-1": {
      name: "1-1",
      tip: "Look for two 1s in a line, where one touches all the cells of the other.",
    },
    "1-2": { name: "1-2", tip: "Look for a 1 beside a 2 that must share a mine with it." },
    "1-2-1": { name: "1-2-1", tip: "Look for 1, 2 and 1 along a wall." },
    "1-2-2-1": { name: "1-2-2-1", tip: "Look for 1, 2, 2 and 1 along a wall." },
    reduction: {
      name: "Reduced patterns",
      tip: "Subtract the flags from the numbers, and look for a pattern.",
    },
    pair: { name: "Two numbers", tip: "Compare two numbers that share closed cells." },
    mine_count: { name: "Counting mines", tip: "The number of mines left decides." },
    enumeration: {
      name: "Several numbers",
      tip: "Suppose a mine, and follow the numbers until one fails.",
    },
    guess: {
      name: "The best guess",
      tip: "The safest cell is not always the one that wins most often.",
    },
  },

  profile: {
    title: "Your progress",
    streak: "Daily streak",
    days: (days: number) => count(days, "day", "days"),
    bestStreak: (days: number) => `Your best is ${count(days, "day", "days")}.`,
    ratings: "Ratings",
    noRatings: "Find an opponent to earn a rating.",
    matches: (matches: number) => count(matches, "match", "matches"),
    provisional: "provisional",
    recentMatches: "Recent matches",
    noMatches: "You have not played a match yet.",
    bests: "Personal bests",
    noBests: "Win a new game, without a hint, to set one.",
    noFlaglessBests: "Win a new game, without a hint or a flag, to set one.",
    noGuess: "no guessing",
    firstClicks: { opening: "starts with an opening", unprotected: "no safe first click" },
    rank: (rank: number, total: number) => `rank ${number(rank)} of ${number(total)}`,
    needsName: "take a name to be ranked",
    axis: { time: (ms: number) => `${roughSeconds(ms)} s`, speed, efficiency },
    best: (score: string, on: Date) => `${score} on ${date(on)}`,
    chart: (first: string, last: string) => `From ${first} to ${last}`,
  },

  calendar: {
    label: "Dailies",
    key:
      "A green day was won, and a ringed one tried. A day that is struck out has no board of " +
      "this size. Choose any other day to play its board.",
    day: (on: Date, state: string) => `${day(on)}: ${state}`,
    won: (ms: number, rank: number) => `won in ${seconds(ms)} s, rank ${number(rank)}`,
    tried: { lost: "lost", resigned: "gave up", won: "won, no rank" },
    unfinished: "not finished",
    notPlayed: "not played",
    noBoard: "no board",
  },

  measures: {
    label: "Rank by",
    names: { time: "Time", speed: "Speed", efficiency: "Efficiency" },
    values: {
      time: (ms: number) => `${seconds(ms)} s`,
      speed: (value: number) => `${speed(value)} 3BV/s`,
      efficiency: (value: number) => `${efficiency(value)} eff.`,
    },
    meanings: {
      speed: "Speed is 3BV per second. 3BV is the fewest clicks that clear a board without flags.",
      efficiency:
        "Efficiency is 3BV per click. 3BV is the fewest clicks that clear a board without flags.",
    },
    bbbv: (solved: number, all: number) => (solved < all ? `3BV ${solved}/${all}` : `3BV ${all}`),
    noFlags: "No flags",
    withoutFlags: "no flags",
  },

  rankings: {
    title: "Leaderboards",
    headings: { time: "Fastest wins", speed: "Highest speed", efficiency: "Most efficient wins" },
    period: "Period",
    periods: { day: "24 hours", week: "7 days", month: "30 days", all: "All time" },
    noGuess: "No-guess boards",
    winsRule: "To be listed, choose a name, and win a new game without a hint or a pause.",
    noWins: "Nobody has a ranked win here yet.",
    ratings: "Ratings",
    ratingsRule: "To be listed, choose a name, and play ten matches on this size.",
    noRatings: "Nobody has a rating here yet.",
    loading: "Loading…",
    players: (players: number) => count(players, "player", "players"),
    more: "Show more",
    reviewOf: (name: string, score: string) => `${score}: review the game of ${name}`,
  },
};
