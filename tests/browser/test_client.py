"""Runs client.test.mjs. Node.js has no DOM, so this also shows that the client needs none."""

import re
import shutil
from pathlib import Path

from tests.browser.node import bundle, node


def test_the_client_against_a_scripted_network(example, tmp_path):
    bundle(example, "src/client/index.ts", tmp_path / "client.mjs")
    cases = Path(shutil.copy(Path(__file__).with_name("client.test.mjs"), tmp_path))
    said = node(tmp_path, "--test-reporter=tap", cases)
    passed = int(re.search(r"^# pass (\d+)", said, re.MULTILINE)[1])
    assert passed >= cases.read_text().count("\ntest(")
