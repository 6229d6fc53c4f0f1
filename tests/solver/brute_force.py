"""These are slow, simple reference implementations, which share no code with the solver."""

import random
from functools import cache
from itertools import combinations, product


def neighbours(board, row, col):
    rows = range(max(0, row - 1), min(len(board), row + 2))
    cols = range(max(0, col - 1), min(len(board[0]), col + 2))
    return set(product(rows, cols)) - {(row, col)}


def hidden_cells(board):
    return [
        (row, col)
        for row, line in enumerate(board)
        for col, symbol in enumerate(line)
        if not symbol.isdigit()
    ]


def numbers_of(board):
    return sorted(set(product(range(len(board)), range(len(board[0])))) - set(hidden_cells(board)))


def opened_mines(board):
    return frozenset((row, col) for row, col in hidden_cells(board) if board[row][col] == "X")


def with_symbols(board, symbols):
    """Returns a copy of the board in which each cell in `symbols` shows its new symbol."""
    return [
        "".join(str(symbols.get((row, col), symbol)) for col, symbol in enumerate(line))
        for row, line in enumerate(board)
    ]


def fitting_layouts(board, mines):
    clues = [(neighbours(board, row, col), int(board[row][col])) for row, col in numbers_of(board)]
    opened = opened_mines(board)
    closed = [cell for cell in hidden_cells(board) if cell not in opened]
    layouts = map(opened.union, combinations(closed, mines - len(opened)))
    return [layout for layout in layouts if all(len(layout & near) == n for near, n in clues)]


def fits(board, numbers, *, mines=(), safe=()):
    """Returns whether `numbers` allow these mines and safe cells, whatever the mine count is."""
    hidden, mines = set(hidden_cells(board)), opened_mines(board).union(mines)
    partial, decided = [mines], {*mines, *safe}
    for row, col in numbers:
        near = neighbours(board, row, col) & hidden
        partial = [
            found.union(more)
            for found in partial
            if (needed := int(board[row][col]) - len(found & near)) >= 0
            for more in combinations(near - decided, needed)
        ]
        decided |= near
    return bool(partial)


def proves_safe(board, numbers, cell):
    """Returns whether `numbers` alone rule out a mine on `cell`, whatever the mine count is."""
    return not fits(board, numbers, mines={cell})


def safe_cells_in(board, layouts):
    return sorted(set(hidden_cells(board)).difference(*layouts))


def technique(board, layouts, cells):
    """Returns the simplest technique that proves all of `cells` safe, or None if there is none."""
    if any(layout & cells for layout in layouts):
        return None
    for name, at_once in ("single", 1), ("pair", 2):
        if cells <= _safe_by_steps(board, at_once):
            return name
    by_numbers = all(proves_safe(board, numbers_of(board), cell) for cell in cells)
    return "enumeration" if by_numbers else "mine_count"


def _safe_by_steps(board, at_once):
    """Returns the cells that are proven safe by steps that each read at most `at_once` numbers."""
    mines, safe, hidden = set(), set(), set(hidden_cells(board)) - opened_mines(board)
    clues = [clue for clue in numbers_of(board) if neighbours(board, *clue) & hidden]
    groups = [each for size in range(1, at_once + 1) for each in combinations(clues, size)]
    while True:
        known = len(mines | safe)
        for group in groups:
            near = [neighbours(board, *clue) & hidden - mines - safe for clue in group]
            for cell in set.union(*near) if set.intersection(*near) else ():
                if not fits(board, group, mines=mines | {cell}, safe=safe):
                    safe.add(cell)
                elif not fits(board, group, mines=mines, safe=safe | {cell}):
                    mines.add(cell)
        if len(mines | safe) == known:
            return safe


def wins_by_cell(board, mines):
    """Maps each hidden cell to the number of layouts that perfect play wins after opening it."""
    cells = hidden_cells(board)
    return dict(zip(cells, wins_by_move(board, mines, [{cell} for cell in cells]), strict=True))


def wins_by_move(board, mines, moves):
    """Counts, for each move, the layouts that perfect play wins after it.

    A move is a set of cells that are opened at once.
    """

    def after(cells, layouts, hidden):
        nears, by_numbers = [neighbours(board, *cell) for cell in cells], {}
        for layout in layouts:
            if not cells & layout:
                numbers = tuple(len(layout & near) for near in nears)
                by_numbers.setdefault(numbers, []).append(layout)
        return sum(wins(tuple(outcome), hidden - cells) for outcome in by_numbers.values())

    @cache
    def wins(layouts, hidden):
        return 1 if len(layouts) == 1 else max(after({cell}, layouts, hidden) for cell in hidden)

    layouts, hidden = fitting_layouts(board, mines), frozenset(hidden_cells(board))
    return [after(cells, layouts, hidden) for cells in moves]


def with_dead_cells_open(board, layouts):
    """Returns the board with its safe cells open, or None unless all of those cells are dead.

    A safe cell is dead if it shows the same number in every layout.
    """
    numbers = {
        cell: {len(layout & neighbours(board, *cell)) for layout in layouts}
        for cell in set(hidden_cells(board)).difference(*layouts)
    }
    if any(len(each) > 1 for each in numbers.values()):
        return None
    return with_symbols(board, {cell: min(each) for cell, each in numbers.items()})


def is_coin_toss(board, layouts, cell):
    """Returns whether no number can ever tell the player if `cell` is a mine.

    That is so if every layout has a partner that differs on `cell`, but shows the same number on
    each cell that is safe in both.
    """
    near = {other: neighbours(board, *other) for other in hidden_cells(board)}

    def look_alike(one, other):
        return all(len(near[at] & one) == len(near[at] & other) for at in near.keys() - one - other)

    return all(
        any((cell in one) != (cell in other) and look_alike(one, other) for other in layouts)
        for one in layouts
    )


def safe_play_settles(board, layouts, cell):
    """Returns whether, in some layout, opening only proven cells decides if `cell` is a mine."""
    if len({cell in layout for layout in layouts}) == 1:
        return True
    proven = [neighbours(board, *at) for at in set(hidden_cells(board)).difference(*layouts)]
    outcomes = {}
    for layout in layouts:
        outcomes.setdefault(tuple(len(near & layout) for near in proven), []).append(layout)
    return len(outcomes) > 1 and any(
        safe_play_settles(board, outcome, cell) for outcome in outcomes.values()
    )


def small_position(seed, max_hidden=12):
    """Returns a board of up to 5x6 with some safe cells open at random, and its mine count."""
    rng = random.Random(seed)
    board = ["*" * rng.randint(2, 6)] * rng.randint(1, 5)
    if rng.random() < 0.2:
        board = ["*" * len(board)] * len(board[0])
    cells = hidden_cells(board)
    hidden = rng.sample(cells, min(len(cells), rng.randint(max_hidden // 2, max_hidden)))
    mines = set(hidden[: rng.randint(1, len(hidden) - 1)])

    def symbol(row, col):
        return "*" if (row, col) in hidden else str(len(neighbours(board, row, col) & mines))

    rows, cols = range(len(board)), range(len(board[0]))
    return ["".join(symbol(row, col) for col in cols) for row in rows], len(mines)


def frontier_layouts(board, mines):
    """Returns each way to place the mines next to numbers, and the other hidden cells.

    A placement is included only if the remaining mines fit in those other cells. Use this for
    boards that are too large for `fitting_layouts`.
    """
    hidden, partial, decided = set(hidden_cells(board)), [frozenset()], set()
    for row, col in numbers_of(board):
        near = neighbours(board, row, col) & hidden
        partial = [
            found.union(more)
            for found in partial
            if (needed := int(board[row][col]) - len(found & near)) >= 0
            for more in combinations(near - decided, needed)
        ]
        decided |= near
    others = hidden - decided
    return [found for found in partial if 0 <= mines - len(found) <= len(others)], others


def safe_cells(board, mines):
    frontiers, others = frontier_layouts(board, mines)
    risky = set().union(*frontiers, others if min(map(len, frontiers)) < mines else ())
    return sorted(set(hidden_cells(board)) - risky)


def best_guesses(board, mines):
    """Returns the cells that win most often, and how often they win.

    This is quicker than `wins_by_cell`, because it opens a safe cell whenever that gives
    information, and skips a cell that is a mine too often to be the best.
    """
    frontiers, others = frontier_layouts(board, mines)
    everything = frozenset(
        found.union(rest)
        for found in frontiers
        for rest in combinations(others, mines - len(found))
    )
    near = {cell: neighbours(board, *cell) for cell in hidden_cells(board)}
    # This maps each cell to the layouts in which it shows each number.
    showing = {
        cell: [
            frozenset(each for each in everything if cell not in each and len(each & cells) == n)
            for n in range(9)
        ]
        for cell, cells in near.items()
    }

    def outcomes(cell, layouts):
        return [part for each in showing[cell] if (part := each & layouts)]

    @cache
    def wins(layouts):
        best = 1
        telling = [parts for cell in near if len(parts := outcomes(cell, layouts)) > 1]
        for parts in sorted(telling, key=lambda parts: -sum(map(len, parts))):
            if (survivors := sum(map(len, parts))) > best:
                best = max(best, sum(wins(part) if len(part) > 1 else 1 for part in parts))
            if survivors == len(layouts):
                break
        return best

    most = wins(everything)
    candidates = {cell: outcomes(cell, everything) for cell in sorted(near)}
    return [
        cell
        for cell, parts in candidates.items()
        if sum(map(len, parts)) >= most and sum(map(wins, parts)) == most
    ], most / len(everything)
