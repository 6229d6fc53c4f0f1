import pytest

from service.cli.play.commands import BadLine, Keyword, parse


@pytest.mark.parametrize(
    ("action", "line"),
    [
        *(
            ("reveal", line)
            for line in ("3 4", "3,4", " 3 ,\t4 \r", "(3, 4)", "03;04", "\ufeff3 4", "r 3 4")
        ),
        ("reveal", "\uff13\u3000\uff14"),
        ("reveal", "3\xa04"),
        *(("flag", line) for line in ("f 3 4", "F 3 4", "f3 4", "flag 3 4", "FLAG 3,4", "f,3,4")),
        *(("unflag", line) for line in ("u 3 4", "Unflag 3 4")),
        *(("chord", line) for line in ("c3,4", "chord 3 4")),
    ],
)
def test_a_move_may_be_typed_in_many_ways(action, line):
    assert parse(line) == (action, 2, 3)


@pytest.mark.parametrize(
    ("line", "command"),
    [(" H ", Keyword.HINT), ("odds", Keyword.ODDS), ("?", Keyword.HELP), ("Quit", Keyword.LEAVE)],
)
def test_a_word_alone_is_a_command(line, command):
    assert parse(line) is command


@pytest.mark.parametrize(
    "line", ["", "34", "3 4 5", "3.4", "3.5 4", "1e3 4", "3 4 f", "x 3 4", "h 3 4", "3 \ufffd4"]
)
def test_a_doubtful_line_is_never_taken_for_a_move(line):
    with pytest.raises(BadLine, match="Type a row and a column"):
        parse(line)


def test_half_a_move_is_told_what_it_lacks():
    with pytest.raises(BadLine, match="Give a row and a column too, like f 3 4"):
        parse("F 3")
