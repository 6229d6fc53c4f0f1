"""The rules once more, as plainly as they can be written, to check the engine against."""


class NaiveGame:
    def __init__(self, layout, protect_flags=False):
        self.rows, self.cols = len(layout), len(layout[0])
        self.cells = [(row, col) for row in range(self.rows) for col in range(self.cols)]
        self.mines = {(row, col) for row, col in self.cells if layout[row][col] == "1"}
        self.protect_flags = protect_flags
        self.opened = set()
        self.marks = {}
        self.status = "ready"

    def neighbours(self, cell):
        row, col = cell
        return [
            (r, c)
            for r in range(max(row - 1, 0), min(row + 2, self.rows))
            for c in range(max(col - 1, 0), min(col + 2, self.cols))
            if (r, c) != cell
        ]

    def number(self, cell):
        return len(self.mines.intersection(self.neighbours(cell)))

    def flagged(self, cell):
        return self.marks.get(cell) == "#"

    def play(self, action, cell):
        if action == "reveal":
            if not (self.protect_flags and self.flagged(cell)):
                self.open([cell])
        elif action == "chord":
            around = self.neighbours(cell)
            if cell in self.opened and sum(map(self.flagged, around)) == self.number(cell):
                self.open([other for other in around if not self.flagged(other)])
        elif cell not in self.opened:
            self.marks[cell] = {"flag": "#", "question": "?", "unflag": "*"}[action]

    def open(self, waiting):
        while waiting:
            cell = waiting.pop()
            if cell in self.opened:
                continue
            self.opened.add(cell)
            self.marks.pop(cell, None)
            if cell not in self.mines and self.number(cell) == 0:
                waiting += [other for other in self.neighbours(cell) if not self.flagged(other)]
        if self.opened & self.mines:
            self.status = "lost"
        elif len(self.opened) + len(self.mines) == len(self.cells):
            self.status = "won"
        else:
            self.status = "playing"

    def symbol(self, cell, show_mines):
        mark = self.marks.get(cell, "*")
        if cell in self.opened:
            return "X" if cell in self.mines else str(self.number(cell))
        if self.status == "won":
            return "#"
        if self.status in ("lost", "resigned") and show_mines:
            if cell in self.mines:
                return "#" if mark == "#" else "M"
            return "!" if mark == "#" else mark
        return mark

    def board(self, show_mines=True):
        return [
            "".join(self.symbol((row, col), show_mines) for col in range(self.cols))
            for row in range(self.rows)
        ]

    def score(self):
        """3BV, solved 3BV and openings."""
        safe = set(self.cells) - self.mines
        zeros = {cell for cell in safe if self.number(cell) == 0}
        lone = {cell for cell in safe - zeros if not zeros.intersection(self.neighbours(cell))}
        openings = []
        while zeros:
            opening = [zeros.pop()]
            for cell in opening:
                joined = zeros.intersection(self.neighbours(cell))
                zeros -= joined
                opening += joined
            openings.append(set(opening))
        solved = sum(opening <= self.opened for opening in openings) + len(lone & self.opened)
        return len(openings) + len(lone), solved, len(openings)
