"""These tests check that the whole example page is in the browser's language."""

import json
import re
import shutil
import subprocess
from importlib.resources import files

import pytest
from babel.messages.pofile import read_po
from playwright.sync_api import expect

from service.languages import LANGUAGES
from tests.browser.node import bundle, loose_texts, node
from tests.browser.page import (
    STILL,
    english_in,
    expect_chinese,
    expect_no_fault,
    expect_status,
    press,
    puzzle_in,
)
from tests.support.arena import CLICKS, click
from tests.support.example_site import PACKAGES
from tests.support.server import wait_for

# This lists each text of a catalogue by its path. A function gives its source and its arity.
LIST_TEXTS = """
import { en } from "./text/en";
import { zhHans } from "./text/zh-hans";
const flatten = (value, path) =>
  typeof value === "object"
    ? Object.entries(value).flatMap(([key, each]) => flatten(each, `${path}.${key}`))
    : [[path, { text: `${value}`, arity: typeof value === "function" ? value.length : null }]];
console.log(JSON.stringify([en, zhHans].map((each) => Object.fromEntries(flatten(each, "t")))));
"""
HAN = re.compile("[\u4e00-\u9fff]")


def cell(page, row, col):
    return page.get_by_role("button", name=f"第 {row + 1} 行第 {col + 1} 列")


@pytest.fixture(scope="module")
def catalogues(example, tmp_path_factory):
    folder = tmp_path_factory.mktemp("catalogues")
    shutil.copytree(example / "src/text", folder / "text")
    (folder / "list.js").write_text(LIST_TEXTS)
    bundle(folder / "list.js", folder / "list.mjs", "--charset=utf8")
    (folder / "browser.cjs").write_text(
        'Object.defineProperty(globalThis, "navigator", { value: { languages: [] } });'
    )
    return json.loads(node(folder, "--require=./browser.cjs", "list.mjs"))


def test_every_text_is_translated_with_all_its_placeholders(catalogues):
    english, chinese = catalogues
    # The compiler refuses an unused or an extra parameter, but it accepts a missing one.
    assert {path: each["arity"] for path, each in chinese.items()} == {
        path: each["arity"] for path, each in english.items()
    }
    texts = [each["text"] for each in chinese.values() if each["arity"] is None]
    assert [text for text in texts if english_in(text) or not HAN.search(text)] == []
    # The rest of a function's source is code, so look only at its templates.
    sources = " ".join(each["text"] for each in chinese.values() if each["arity"] is not None)
    assert english_in(" ".join(re.findall("`(.*?)`", re.sub(r"\${.*?}", "", sources)))) == []


def test_the_page_and_the_service_translate_the_same_words_alike(catalogues):
    english, chinese = catalogues
    with (files("service.languages") / "zh_Hans.po").open("rb") as file:
        service = {message.id: message.string for message in read_po(file)}
    shared = [path for path, each in english.items() if each["text"] in service]
    assert "t.themes.single.name" in shared
    assert {path: chinese[path]["text"] for path in shared} == {
        path: service[english[path]["text"]] for path in shared
    }
    for words, translation in service.items():
        if re.search(r"\bposition\b", str(words)):
            assert "局面" in translation


def test_the_page_has_a_catalogue_for_each_of_the_services_languages(example):
    for language in LANGUAGES:
        assert (example / f"src/text/{language.tag.lower()}.ts").is_file()


def test_no_text_is_written_outside_the_catalogues(example):
    sources = [path for path in example.glob("src/**/*.ts") if path.parent.name != "text"]
    assert loose_texts(*sources) == []
    markup = re.sub("<!--.*?-->", "", (example / "public/index.html").read_text(), flags=re.DOTALL)
    assert re.sub("<[^>]*>", "", markup).split() == []
    assert re.findall(r"\b(?:aria-label|title|placeholder|alt|value)=", markup) == []
    styles = (example / "public/dist/main.css").read_text()
    assert re.findall(r'\bcontent: *"[^"]*\w[^"]*"', styles) == []


@pytest.mark.usefixtures("example")
def test_the_search_finds_text_wherever_it_is_written(tmp_path):
    source = tmp_path / "loose.ts"
    source.write_text(
        """
        const [name, rule, word] = ["Retry", `${n} cells left`, "重试"];
        h("p", { class: "card side", "aria-label": "board" }, ok ? "yes" : `${n} s`);
        setText(line, text ?? "none"); button.title = "close"; line.append("and");
        if (key === "Escape") throw new Error("For a programmer"); call("GET /v1/games");
        """,
        "utf-8",
    )
    assert loose_texts(source) == [
        "Retry", " cells left", "重试", "board", "yes", " s", "none", "close", "and"
    ]  # fmt: skip


@pytest.mark.full_only
def test_the_compiler_refuses_a_missing_text_an_extra_one_and_a_wrong_placeholder(
    example, tmp_path
):
    copy = shutil.copytree(example, tmp_path / "example", symlinks=True)
    catalogue = copy / "src/text/zh-hans.ts"
    text = catalogue.read_text("utf-8")
    for right, wrong in [
        ('train: "训练",', ""),
        ('cancel: "取消",', 'cancel: "取消", surplus: "多余",'),
        ("当前玩家\N{FULLWIDTH COLON}${name}", "当前玩家"),
        ("游客 ${id}", "游客 ${id} ${typo}"),
    ]:
        assert right in text
        text = text.replace(right, wrong)
    catalogue.write_text(text, "utf-8")
    compiler = ["node", PACKAGES / "typescript/bin/tsc"]
    errors = subprocess.run(compiler, cwd=copy, capture_output=True, text=True).stdout
    for name in ("'train' is missing", "'surplus'", "'name' is declared", "'typo'"):
        assert name in errors


@pytest.mark.full_only
@pytest.mark.parametrize(
    ("preferred", "language", "words"),
    [
        (["fr-FR", "zh-CN", "en"], "zh-Hans", "最佳猜法踩雷的概率为 6%"),
        (["zh-TW"], "zh-Hans", "最佳猜法踩雷的概率为 6%"),
        (["fr", "en-GB", "zh"], "en", "the best guess risks only 6%"),
        (["fr"], "en", "the best guess risks only 6%"),
    ],
)
def test_the_page_and_the_explanations_take_the_first_language_that_they_have(
    service, open_screen, preferred, language, words
):
    game = service.game("01000/10000/00000/00001")
    game.do("reveal", 0, 0)
    game.do("reveal", 0, 1)
    prefer = f"Object.defineProperty(navigator, 'languages', {{ value: {preferred} }})"
    # The browser's own header asks for the other language, so the page has to send its choice.
    locale = "zh-CN" if language == "en" else "en-US"
    page = open_screen(
        f"review={game.id}", lambda page: page.add_init_script(prefer), locale=locale
    )
    expect(page.locator("#verdict")).to_contain_text(words)
    expect(page.locator("html")).to_have_attribute("lang", language)
    expect(page).to_have_title("Review · Minesweeper" if language == "en" else "复盘 · 扫雷")


@pytest.mark.usefixtures("known_boards")
def test_a_chinese_player_loses_reviews_trains_and_plays_a_match_without_english(service, visit):
    page, dialogs = visit(service.game("01010/00000/00000").id, locale="zh-CN", **STILL), []
    page.on("dialog", lambda dialog: (dialogs.append(dialog.message), dialog.dismiss()))

    def check(selector, text):
        expect(page.locator(selector)).to_contain_text(text)
        expect_chinese(page)

    cell(page, 2, 2).click()
    press(page, "提示")
    check("#explanation", "定式")
    press(page, "注册")
    press(page, "暂停")
    expect_status(page, "已暂停")
    cell(page, 0, 0).click()
    check("#error", "请先恢复")
    press(page, "恢复")
    expect_status(page, "进行中")
    cell(page, 0, 1).click()
    check("[role=status]", "你输了")

    press(page, "复盘")
    check("[role=status]", "严重失误")
    press(page, "练习这个局面")
    check("#question", "哪一格一定安全")
    cell(page, 0, 3).click()
    check("#verdict", "必须全是雷")
    press(page, "单个数字")
    check("[role=status]", "单个数字")
    cell(page, **puzzle_in(page, service).ask("analysis")["safe"][0]).click()
    check(".choices", "1 题答对 1 题")

    rival = service.player(name="对手甲")["token"]
    page.get_by_label("昵称").fill("对手甲")
    press(page, "保存昵称")
    check("#error", "昵称")
    press(page, "匹配对手")
    check("[role=status]", "正在寻找对手")
    wait_for(lambda: service.queue(rival)["challenge_id"])
    expect_status(page, "进行中")
    click(service.match(rival).game_of(rival))
    check("#detail", "对手甲 · 剩 2 格")
    press(page, "新游戏")
    for place in CLICKS[1:]:
        cell(page, *place).click()
    check("#rating-change", "1606")
    expect_status(page, "对战获胜")
    expect_no_fault(page)

    press(page, "我的战绩")
    check(".played-match", "胜 +106")
    press(page, "排行榜")
    check("#screen", "这里还没有人获得等级分")
    press(page, "每日挑战")
    check("#schedule", "后结束")
    assert [(bool(HAN.search(text)), english_in(text)) for text in dialogs] == [(True, [])] * 2
