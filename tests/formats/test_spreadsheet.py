import csv
import io
import random
import re
import subprocess
from xml.etree import ElementTree

import pytest

from service.formats.spreadsheet import csv_text
from tests.support.programs import require_program

KEPT = ["张伟", "Zoë 🏆", "R2D2", "T1000", "May", "Ada 2", "a;b", 'say "hi", =1+1', 'a",=1+1,"']
FORMULAS = ["=1+1", "+1", "-1", "@a", "'a", '"=1+1', "\N{FULLWIDTH EQUALS SIGN}1+2"]
VALUES = ["007", "1e5", "50%", "$5", "1/2", "(3)", "TRUE", "12:30", "1 PM", "Jan 1", "2 march"]
VALUES += ["2027-01-02T10:00:00", "2027年1月2日", "\N{FULLWIDTH DIGIT SEVEN}"]
# This maps each name to the content of its cell.
CELLS = (
    {name: name for name in KEPT}
    | {name: f"'{name}" for name in FORMULAS + VALUES}
    | {"a;=1+1": "a;'=1+1", "b;=1+1;": "b;'=1+1;", "c; =1+1;": "c;' =1+1;", "=1;=2": "'=1;'=2"}
)
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


def written(names):
    text = csv_text(["name"], [[name] for name in names])
    return [cell for [cell] in csv.reader(io.StringIO(text))][1:]


def test_the_file_has_a_byte_order_mark_bare_numbers_and_quoted_text():
    text = csv_text(["a", "b", "c", "d", "e"], [[1, 0.25, True, None, 'x,"y"']])
    assert text == '\ufeffa,b,c,d,e\r\n1,0.25,"true","","x,""y"""\r\n'


def test_only_text_that_a_spreadsheet_would_change_gets_an_apostrophe():
    assert written(CELLS) == list(CELLS.values())


def test_a_program_can_undo_the_escaping():
    draw = random.Random(0)
    names = ["".join(draw.choices("=-';\", 1ea雷", k=draw.randint(1, 6))) for _ in range(2_000)]
    assert [re.sub("(^|;)'", r"\1", cell) for cell in written(names)] == names


@pytest.fixture(scope="module")
def open_in_libreoffice(tmp_path_factory):
    """Returns a function that imports a CSV file, and returns the cells of each row."""
    folder, soffice = tmp_path_factory.mktemp("libreoffice"), require_program("soffice")

    def open_file(content, options):
        (folder / "standings.csv").write_bytes(content)
        (folder / "standings.fods").unlink(missing_ok=True)
        command = [soffice, f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
        command += [f"--infilter=CSV:{options}"] if options else []
        command += ["--convert-to", "fods", "standings.csv"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=150)
        sheet = ElementTree.parse(folder / "standings.fods")
        return [list(row) for row in sheet.iter(f"{TABLE}table-row")]

    return open_file


@pytest.fixture
def standings(club):
    tournament = club.api.tournament(club.join())
    tokens = [club.join(name) for name in CELLS]
    for token in tokens:
        tournament.enter(token)
    tournament.deal(tokens[0])
    return club.api.get(f"{tournament.path}/standings.csv").content


def formulas_in(rows):
    return [formula for row in rows for cell in row if (formula := cell.get(f"{TABLE}formula"))]


def content_of(cell):
    return cell.get(VALUE_TYPE), "".join(cell.itertext()).strip()


# The options are the separators, the quote, the encoding (76 is UTF-8), the first line, the column
# types, the language, whether quoted fields are always text, and whether dates are detected.
@pytest.mark.full_only
@pytest.mark.sqlite_only
@pytest.mark.parametrize(
    "options",
    ["44/59/9,34,76,1,,1033,false,true", "44,34,76,1,,2052,false,true"],
    ids=["English", "Chinese"],
)
def test_libreoffice_keeps_every_name_as_text(open_in_libreoffice, standings, options):
    header, *rows = open_in_libreoffice(standings, options)
    assert [content_of(cell)[1] for cell in header[:3]] == ["rank", "player_id", "name"]
    assert [content_of(row[2]) for row in rows] == [("string", cell) for cell in CELLS.values()]
    assert [content_of(rows[0][at]) for at in (0, 4)] == [("float", "1"), ("float", "1")]
    assert formulas_in(rows) == []


# Without options, LibreOffice's command line may ignore the byte order mark and misread Chinese.
@pytest.mark.full_only
@pytest.mark.sqlite_only
@pytest.mark.parametrize(
    "options", [None, "59,34,76,1,,1031"], ids=["no options", "split at semicolons"]
)
def test_libreoffice_runs_no_name_as_a_formula(open_in_libreoffice, standings, options):
    # The last line is not escaped, which shows that a formula would be found.
    rows = open_in_libreoffice(standings + b"=2+2\r\n", options)
    assert (len(rows), formulas_in(rows)) == (len(CELLS) + 2, ["of:=2+2"])
