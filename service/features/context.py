"""All that a use case works with."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass

from service.db.database import Store, open_store, ping
from service.engine.state import Game
from service.engine.view import VisibleGame
from service.engine.visibility import show
from service.runtime.clock import now_ms
from service.runtime.process_pool import SolverPool
from service.settings import Settings


@dataclass(frozen=True, slots=True)
class Context:
    settings: Settings
    store: Store
    solver: SolverPool

    def show(self, game: Game) -> VisibleGame:
        return show(game, now_ms(), self.settings.show_mines)

    async def check_database(self) -> None:
        await self.store.reader.read(ping)

    def close_streams(self) -> None:
        self.store.feed.close()


@asynccontextmanager
async def open_context(settings: Settings) -> AsyncIterator[Context]:
    async with open_store(settings.database_url) as store, aclosing(SolverPool()) as solver:
        yield Context(settings, store, solver)
