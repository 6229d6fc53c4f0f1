"""The first thing that a new user opens."""

import json

from playwright.sync_api import expect


def execute(page, operation_id, game_id=None):
    """Sends an operation's first example, and gives the status and the body that the page shows."""
    operation = page.locator(f".opblock[id$='-{operation_id}']")
    operation.locator(".opblock-summary-control").click()
    if game_id:
        operation.get_by_placeholder("id", exact=True).fill(game_id)
    expect(operation.locator("textarea")).not_to_be_empty()
    operation.get_by_role("button", name="Execute").click()
    reply = operation.locator(".live-responses-table .response")
    body = reply.locator(".highlight-code pre").inner_text()
    return int(reply.locator(".response-col_status").inner_text()), json.loads(body)


def test_a_game_is_played_in_swagger_ui_with_no_request_to_another_origin(service, new_page):
    page = new_page()
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    home = str(service.base_url.join("/"))
    page.goto(home)

    status, created = execute(page, "createGame")
    assert (status, created["status"]) == (201, "ready")
    status, played = execute(page, "reveal", created["id"])
    assert (status, played["version"]) == (200, 1)
    assert played["changed"]
    assert service.read(f"/v1/games/{created['id']}")["board"] == played["board"]

    assert f"{home}openapi.json" in requested
    assert [url for url in requested if not url.startswith((home, f"blob:{home}"))] == []
