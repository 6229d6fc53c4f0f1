"""Reads the example page."""

# Revealing the top left corner leaves the last column and both mines shut.
LAYOUT = "0001/0000/0001"


def cell(page, row, col):
    return page.get_by_role("button", name=f"Row {row}, column {col}:")


def expect_board(page, rows):
    page.wait_for_function(
        """rows => rows === [...document.querySelectorAll("tr")].map(
            line => [...line.querySelectorAll("button")].map(cell => cell.dataset.symbol).join("")
        ).join("/")""",
        arg=rows,
    )


def actions(game):
    return [entry["action"] for entry in game.log()]
