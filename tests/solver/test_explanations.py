import re

import pytest

from service.features.coach.explanations import explain
from service.features.coach.phrases import percent
from service.languages import find_language
from service.solver.hints import position_hint
from tests.solver.games import hint_on, view_of

CHINESE = find_language("zh")
# Each case has a board and its mine count, then the hint's cell, technique and evidence, and
# finally the explanation that the hint must give.
CASES = {
    "a zero whose flood fill a flag stopped": (
        ("0#***", 1, (0, 1), "single", [(0, 0)]),
        "The 0 to the left of this cell touches no mine, so this cell is safe.",
    ),
    "a number that has its mine": (
        ("1*1*/111*", 1, (0, 3), "single", [(0, 0), (0, 2)]),
        "The 1 to the left of this cell already touches its one mine, so this cell is safe. "
        "That mine is certain because the other highlighted 1 touches only one hidden cell.",
    ),
    "mines from several numbers": (
        ("**3/3**/*4*", 5, (0, 0), "single", [(0, 2), (1, 0), (2, 1)]),
        "The 3 below this cell already touches all three of its mines",
    ),
    "1-1": (
        ("11**/****", 2, (0, 2), "pair", [(0, 0), (0, 1)]),
        "The 1 to the left of this cell touches all the hidden cells around the 1 to the left of "
        "it, and those hold one mine. That gives the first 1 its one mine, so this cell is safe "
        "(the 1-1 pattern).",
    ),
    "1-2": (
        ("*****/*221*", 3, (0, 4), "pair", [(1, 2), (1, 3)]),
        "which has only one other, so the shared cells hold at least one mine. "
        "That gives the 1 its one mine, so this cell is safe (the 1-2 pattern).",
    ),
    "a 1-1 inside larger numbers": (
        ("**1/*21/*10", 2, (0, 0), "pair", [(0, 2), (1, 1), (2, 1)]),
        "Add one more mine, proven by the other highlighted numbers, and the 2 has both its "
        "mines, so this cell is safe (the 1-1 pattern, once certain mines are subtracted).",
    ),
    "a mine that needs a pair": (
        ("***1/122*", 2, (1, 3), "pair", [(0, 3), (1, 0), (1, 1)]),
        "the highlighted 2 to the left of this cell can share only one mine with the 1",
    ),
    "1-2-1": (
        ("***/121", 2, (0, 1), "pair", [(1, 0), (1, 1), (1, 2)]),
        "make the 1-2-1 pattern.",
    ),
    "1-2-2-1, vertical": (
        ("1*/2*/2*/1*", 2, (0, 1), "pair", [(0, 0), (1, 0), (2, 0), (3, 0)]),
        "make the 1-2-2-1 pattern.",
    ),
    "three numbers at once": (
        ("01**/12**/****/****", 4, (2, 2), "enumeration", [(0, 1), (1, 0), (1, 1)]),
        "work through the highlighted 1, 1 and 2",
    ),
    "every mine found": (
        ("01**", 1, (0, 3), "mine_count", [(0, 1)]),
        "Every mine on the board is already located",
    ),
    "too few mines": (
        ("1**1**", 2, (0, 5), "mine_count", [(0, 0), (0, 3)]),
        "the board has exactly one mine. If this cell were a mine, too few would be left",
    ),
    "too many mines": (
        ("*1*1*", 2, (0, 2), "mine_count", [(0, 1), (0, 3)]),
        "exactly two mines. If this cell were a mine, no way of placing all the rest would fit",
    ),
    "a 50/50": (
        ("01*/01*", 1, (0, 2), "guess", []),
        "chance of a mine is 50%. It is a coin toss that no later number can settle",
    ),
}


@pytest.mark.parametrize(("case", "words"), CASES.values(), ids=CASES)
def test_a_hint_explains_itself(case, words):
    board, mines, *expected = case
    result = position_hint(view_of(board, mines))
    assert [result.point, result.technique, result.evidence] == expected
    assert words in str(explain(result))
    assert not re.search("[A-Za-z{}]", CHINESE.say(explain(result)))


@pytest.mark.parametrize(
    ("case", "pattern", "reduced"),
    [
        ("1-1", "1-1", False),
        ("1-2", "1-2", False),
        ("1-2-1", "1-2-1", False),
        ("1-2-2-1, vertical", "1-2-2-1", False),
        ("a 1-1 inside larger numbers", "1-1", True),
        ("a mine that needs a pair", None, False),
        ("three numbers at once", None, False),
    ],
)
def test_the_pattern_is_the_one_that_the_explanation_names(case, pattern, reduced):
    result = hint_on(*CASES[case][0][:2])
    assert (result.pattern, result.reduced, result.win_chance) == (pattern, reduced, None)


def test_chinese_is_whole_sentences_in_its_own_order():
    assert CHINESE.say(explain(hint_on("11**/****", 2))) == (
        "比较这一格左边的 1 和该数字左边的 1：后者周围的未开格全都挨着前者，这些格子里有一个雷。"
        "这样，先提到的那个 1 就凑齐了一个雷，所以这一格安全（1-1 定式）。"
    )


def test_a_chance_is_never_rounded_to_a_certainty():
    assert [str(percent(p)) for p in (0.004, 0.126, 0.996)] == ["under 1%", "13%", "over 99%"]
