import json

import pytest
from jsonschema import Draft202012Validator
from openapi_spec_validator import OpenAPIV31SpecValidator

from service.errors import Code
from tests.benchmarks.attacks import OPERATIONS
from tests.contract.tour import SPEC, by_examples_file, record
from tests.support.server import run_command

REFRESH = "stale: run `uv run --group test python -m tests.contract.tour`"

spec = json.loads(SPEC.read_text())
schemas = spec["components"]["schemas"]
operations = {
    operation["operationId"]: operation
    for methods in spec["paths"].values()
    for operation in methods.values()
}


def walk(node):
    """Yields every object under this node, and follows references too."""
    if isinstance(node, dict):
        yield node
        if "$ref" in node:
            yield from walk(schemas[node["$ref"].rpartition("/")[2]])
    for child in node.values() if isinstance(node, dict) else node:
        if isinstance(child, dict | list):
            yield from walk(child)


def success(operation):
    return [reply for status, reply in operation["responses"].items() if status < "300"]


@pytest.mark.process
def test_the_committed_spec_is_current():
    assert json.loads(run_command("openapi").stdout) == spec, REFRESH


@pytest.mark.slow
def test_each_first_example_succeeds_and_gives_the_reply_that_the_spec_shows():
    recorded = by_examples_file(record())
    assert recorded == {path: json.loads(path.read_text()) for path in recorded}, REFRESH


@pytest.mark.slow
def test_the_spec_is_valid_openapi_3_1():
    assert list(OpenAPIV31SpecValidator(spec).iter_errors()) == []


def test_operation_ids_never_change():
    assert set(operations) >= {
        "createGame", "getGame", "getBoardText", "deleteGame", "pause", "resume", "resign",
        "reveal", "chord", "flag", "question", "unflag", "playMoves", "listMoves", "watchGame",
        "getHint", "analyzeGame", "analyzePosition", "reviewGame",
        "createPlayer", "getMe", "updateMe", "deleteMe", "createToken", "revokeOtherTokens",
        "listMyGames", "getMyStats", "getLeaderboard", "getConfig", "getHealth", "getMetrics",
        "watchEvents", "listGames", "getPlayer", "getPlayerStats", "listPlayerGames", "exportMe",
        "signIn", "unlink", "listTokens", "revokeToken", "adminListPlayers", "adminUpdatePlayer",
        "adminDeletePlayer", "adminCreateToken", "adminVoidRecord",
        "createChallenge", "getChallenge", "getDailyChallenge", "enterChallenge", "startRace",
        "getStandings", "getReplayEvf", "getBoardMbf",
    }  # fmt: skip


@pytest.mark.parametrize("operation", operations.values(), ids=operations)
def test_an_operation_is_fit_for_a_generated_client(operation):
    assert operation["description"]
    for node in walk(success(operation)):
        if "properties" in node:
            assert set(node["required"]) == set(node["properties"])
    assert not any("default" in node for node in walk(operation))
    for status, reply in operation["responses"].items():
        if status >= "400":
            schema = reply["content"]["application/problem+json"]["schema"]
            assert schema == {"$ref": "#/components/schemas/Problem"}
    for part in [operation.get("requestBody", {}), *operation["responses"].values()]:
        for content in part.get("content", {}).values():
            if content["schema"] == {"type": "string", "format": "binary"}:
                continue
            listed = [example["value"] for example in content.get("examples", {}).values()]
            validator = Draft202012Validator(content["schema"] | {"components": spec["components"]})
            for example in listed or [content["example"]]:
                validator.validate(example)


def test_replies_have_no_enum_that_may_grow():
    replies = [operation["responses"] for operation in operations.values()]
    assert {node["title"] for node in walk(replies) if "enum" in node} == {
        "Status",
        "ChallengeStatus",
        "TournamentStatus",
        "CellSymbol",
    }


def test_every_code_that_an_operation_can_give_is_listed_on_one():
    text = json.dumps(spec["paths"])
    assert {code for code in Code if f"`{code}`" not in text} == {"method_not_allowed"}


def test_every_schema_is_used():
    used = {node["$ref"].rpartition("/")[2] for node in walk(spec["paths"]) if "$ref" in node}
    assert used == schemas.keys()


def test_every_operation_has_an_attack_in_the_isolation_benchmark():
    assert {name.split()[0] for name in OPERATIONS} == operations.keys()
