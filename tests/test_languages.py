import ast
import re
import shutil
import subprocess
import sys
from pathlib import Path
from string import Formatter

import pytest
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po

from tests.support.api import ok, refused

SOURCE = Path(__file__).parents[1] / "service"
CATALOGUES = sorted(SOURCE.glob("languages/*.po"))
CHINESE = {"Accept-Language": "zh-CN,zh;q=0.9,en;q=0.8"}
WALL = {"board": ["***", "121"], "mines": 2}


def is_chinese(text):
    return bool(re.search("[\u4e00-\u9fff]", text))


def placeholders(text):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(text) if name is not None}


@pytest.fixture(scope="module")
def messages():
    """Returns each translatable message as a tuple: one text, or a singular and a plural."""
    found = extract_from_dir(SOURCE, keywords={"Message": None, "Plural": (1, 2)})
    return {(text,) if isinstance(text, str) else text for _, _, text, _, _ in found}


def faults_of(catalogue, messages):
    entries = {
        (each.id,) if isinstance(each.id, str) else each.id: each for each in catalogue if each.id
    }
    yield from (("missing", forms[0]) for forms in messages - entries.keys())
    for forms, entry in entries.items():
        texts = entry.string if entry.pluralizable else [entry.string]
        if forms not in messages:
            yield "unused", forms[0]
        elif entry.fuzzy or not all(texts):
            yield "untranslated", forms[0]
        elif any(placeholders(text) != placeholders(forms[-1]) for text in texts):
            yield "placeholders", forms[0]


def read(path):
    with path.open("rb") as file:
        return read_po(file)


@pytest.mark.slow
@pytest.mark.parametrize("path", CATALOGUES, ids=lambda path: path.stem)
def test_every_message_is_translated_with_the_same_placeholders(messages, path):
    assert len(messages) > 200
    assert list(faults_of(read(path), messages)) == []


@pytest.mark.slow
def test_that_check_finds_each_fault(messages):
    catalogue = read(CATALOGUES[0])
    del catalogue["Right!"]
    catalogue.add("Gone", "走了")
    catalogue["You gave up."].string = ""
    catalogue["Mastered: {theme}!"].string = "已掌握：{topic}！"
    kinds = sorted(kind for kind, _ in faults_of(catalogue, messages))
    assert kinds == ["missing", "placeholders", "untranslated", "unused"]


def calls_of(*names):
    for path in SOURCE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and ast.unparse(node.func) in names:
                yield node


@pytest.mark.slow
def test_each_message_is_a_literal_and_is_given_its_placeholders():
    for call in calls_of("Message", "Plural"):
        is_plural = call.func.id == "Plural"
        given = {keyword.arg for keyword in call.keywords} | ({"n"} if is_plural else set())
        for form in call.args[: 1 + is_plural]:
            wanted = {name for name, _ in placeholders(ast.literal_eval(form))}
            # None in `given` means that the call passes `**values`.
            assert None in given or wanted <= given, ast.unparse(call)


@pytest.mark.slow
def test_only_errors_for_programmers_are_written_as_plain_text():
    plain = {
        ast.unparse(call.args[0])
        for call in calls_of("Refusal")
        if isinstance(call.args[1], ast.Constant | ast.JoinedStr)
    }
    shapes = {"Code.MALFORMED_JSON", "Code.MALFORMED_REQUEST", "Code.BODY_TOO_LARGE"}
    # `Code.UNAVAILABLE` is the error of `/metrics`.
    assert plain == shapes | {"Code.UNAVAILABLE"}
    for call in calls_of("terminal.say", "terminal.ask", "BadLine"):
        assert not isinstance(call.args[0], ast.Constant | ast.JoinedStr), ast.unparse(call)


@pytest.mark.sqlite_only
@pytest.mark.parametrize(
    ("header", "tag"),
    [
        *((each, "zh-Hans") for each in ("zh", "ZH-cn", "zh-TW", "zh-Hant-HK", "zh_CN", " zh ,")),
        *(
            (each, "zh-Hans")
            for each in ("fr, zh;q=0.5", "en;q=0.4,zh ; q=0.41", "zh,en", "*;q=0.1,zh")
        ),
        *((each, "en") for each in ("", "*", "fr", "en,zh", "en-GB,zh;q=0.9", "zh;q=0", "zhx")),
        *((each, "en") for each in ("zh;q=x", "zh;q=2", ";;;", "zh,=", "zh" + ",de" * 9_000)),
        ("中文".encode(), "en"),
        # The wildcard stands for each language that no other range matches.
        *((each, "zh-Hans") for each in ("en;q=0, *", "*, en;q=0.5", "*, zh", "zh-TW, *;q=0")),
        *((each, "en") for each in ("*, en", "zh;q=0, *", "*;q=0", "en-GB;q=0, *", "fr, *;q=0.1")),
        # Of the ranges that match a language, the longest counts.
        *((each, "en") for each in ("zh-Hans;q=0, zh", "zh, zh_hans;q=0.1, en;q=0.5")),
        ("zh;q=0, zh-Hans", "zh-Hans"),
        # A related range, such as zh-TW, can choose a language unless that language is ruled out.
        *((each, "zh-Hans") for each in ("zh-TW;q=0, zh", "zh-TW, en;q=0.9, zh;q=0.8")),
        *((each, "en") for each in ("zh-TW, zh-Hans;q=0", "zh-TW, zh;q=0", "zh-TW;q=0")),
        # English is the last resort.
        *((each, "en") for each in ("en;q=0", "en;q=0, zh;q=0, *")),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_accept_language_chooses(api, header, tag):
    response = api.post("/v1/hint", json=WALL, headers={"Accept-Language": header.strip()})
    assert response.headers["content-language"] == tag
    assert is_chinese(ok(response)["explanation"]) == (tag == "zh-Hans")


@pytest.mark.sqlite_only
def test_every_explanation_follows_the_language_and_nothing_else_does(api):
    token = api.player()["token"]
    game = api.game("01010/00000/00000", token)
    game.do("reveal", 2, 2)
    game.do("flag", 0, 2)
    as_owner = {"Authorization": f"Bearer {token}"}
    hint = api.post(f"{game.path}/hint", headers=as_owner | CHINESE)
    assert ok(hint)["explanation"].startswith("请先取消这一格的旗。这几个连成一线的数字")
    assert hint.headers["content-language"] == "zh-Hans"
    game.do("reveal", 0, 1)
    puzzle = api.puzzle(token, from_game=game.id)
    puzzle.solve()
    for path in (f"{game.path}/review", puzzle.path, "/v1/players/me/export"):
        english, chinese = (api.get(path, headers=as_owner | more) for more in ({}, CHINESE))
        assert [each.headers["content-language"] for each in (english, chinese)] == [
            "en",
            "zh-Hans",
        ]
        assert (is_chinese(english.text), is_chinese(chinese.text)) == (False, True)
        [rest] = {re.sub('"explanation":"[^"]+"', "", each.text) for each in (english, chinese)}
        assert not is_chinese(rest)
    assert "content-language" not in api.get(game.path, headers=CHINESE).headers


def test_errors_that_a_player_meets_follow_the_language(start_api, sqlite_url):
    api = start_api(sqlite_url, players_per_minute=2)
    owned, over = api.game(token=api.player(name="taken")["token"]), api.game("01")
    over.do("reveal", 0, 1)
    api.headers.update(CHINESE)
    for response, status, code in [
        (over.send("reveal", 0, 0), 409, "game_over"),
        (owned.send("flag", 9, 9), 422, "out_of_bounds"),
        (owned.batch(("flag", 9, 9)), 422, "out_of_bounds"),
        (api.post(f"{owned.path}/pause"), 401, "unauthorized"),
        (api.get("/v1/games/nothing"), 404, "game_not_found"),
        (api.get("/v1/challenges/a%22"), 404, "challenge_not_found"),
        (api.get("/v1/tournaments/nothing"), 404, "tournament_not_found"),
        (api.post("/v1/games", json={"rows": 2, "cols": 2, "mines": 4}), 422, "invalid_request"),
        (api.post("/v1/hint", json=WALL | {"mines": 1}), 422, "impossible_position"),
        (api.post("/v1/players", json={"name": "x" * 33}), 422, "invalid_request"),
        (api.post("/v1/players", json={"name": "Taken"}), 409, "name_taken"),
        (api.post("/v1/players"), 429, "rate_limited"),
    ]:
        problem = refused(response, status, code)
        assert all(is_chinese(each["detail"]) for each in [problem, *problem.get("errors", [])])
        # The text must not use `\\u` escapes, which nobody can read in a terminal.
        assert is_chinese(response.text)
        assert response.headers["content-language"] == "zh-Hans"
    for response in (api.post("/v1/games", json={"雷": 1}), api.get("/v2")):
        assert (response.headers["content-language"], response.text.isascii()) == ("en", True)


@pytest.mark.process
def test_a_third_language_takes_one_file(tmp_path):
    shutil.copytree(SOURCE, tmp_path / "service", ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "service/languages/pt_BR.po").write_text(
        'msgid ""\nmsgstr "Content-Type: text/plain; charset=utf-8\\n"\n\n'
        'msgid "No player has this id."\nmsgstr "Não há jogador com este id."\n',
        encoding="utf-8",
    )
    code = """
from service.errors import Code, Refusal
from service.languages import LANGUAGES
from service.web.problems import problem_response
from service.wording import Message
refusal = Refusal(Code.PLAYER_NOT_FOUND, Message("No player has this id."))
reply = problem_response(refusal, {"headers": [(b"accept-language", b"pt")]})
print(*(each.tag for each in LANGUAGES), reply.headers["content-language"], reply.body.decode())
"""
    said = subprocess.check_output([sys.executable, "-Xutf8", "-c", code], cwd=tmp_path).decode()
    assert said.startswith("en pt-BR zh-Hans pt-BR ")
    assert "Não há jogador" in said
