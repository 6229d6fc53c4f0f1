"""Imports a replay file as a finished game."""

from service.db.database import Database
from service.db.idempotency import Attempt
from service.engine.view import VisibleGame
from service.features.games.public import GameStore, add_finished_game
from service.features.players.auth import check_early
from service.features.replays.transfer import decode_game
from service.formats.recording import ReplayFault, ReplayFormat, UnreadableReplay
from service.runtime import clock, ids
from service.runtime.sandbox import Sandbox, SandboxCrash

# The server never imports this module, because it would load ms-toollib.
_CHILD = "service.features.replays.child"


class ImportService:
    def __init__(self, database: Database, store: GameStore, sandbox: Sandbox) -> None:
        self._database = database
        self._store = store
        self._sandbox = sandbox

    async def import_file(
        self, replay_format: ReplayFormat, file: bytes, token_hash: str | None, attempt: Attempt
    ) -> VisibleGame:
        """Stores the file's game, or raises `UnreadableReplay`."""
        await check_early(self._database, token_hash)
        if not file:
            raise UnreadableReplay(ReplayFault.EMPTY)
        try:
            output = await self._sandbox.run(_CHILD, replay_format, stdin=file)
        except SandboxCrash:
            raise UnreadableReplay(ReplayFault.DAMAGED) from None
        game, log_pages = decode_game(output, ids.new_id(), clock.now_ms())
        saved = await add_finished_game(self._database, game, log_pages, token_hash, attempt)
        return self._store.show(saved)
