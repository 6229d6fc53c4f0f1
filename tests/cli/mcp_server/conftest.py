from contextlib import ExitStack

import pytest
from minesweeper import Client, Tournament

from tests.python.conftest import proxy  # noqa: F401 (it is a fixture)
from tests.support.mcp_agent import Agent


@pytest.fixture
def connect(club):
    """Yields a function that connects an `Agent` to the club's server, through the SDK's client."""
    # The SDK takes a second to import, so only the workers that run these tests import it.
    from service.cli.mcp_server.protocol import create_server
    from service.cli.mcp_server.session import AgentSession
    from service.cli.mcp_server.tournament import AgentTournament

    def connect(tournament=None, token=None, url=None, hints=True, **options):
        token = token or club.join(bot=True)
        client = stack.enter_context(Client(url or str(club.api.base_url), token, **options))
        entry = tournament and AgentTournament(client, Tournament(**tournament.read()))
        if entry:
            tournament.enter(token)
        server = create_server(AgentSession(client, entry), hints=hints)
        agent = stack.enter_context(Agent(server))
        agent.token = token
        return agent

    with ExitStack() as stack:
        yield connect
