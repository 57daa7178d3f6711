"""List what a finished game took from its seed. Nothing stores that, so the game is replayed."""

import logging

from service.audit import chain
from service.audit.replay import Past, Replay

log = logging.getLogger(__name__)


class Draws:
    """Give it each entry in order."""

    def __init__(self, secret: str, past: Past) -> None:
        self._replay: Replay | None = Replay(secret, past=past)

    def of(self, body: chain.Body) -> list[list[str | int]]:
        if not self._replay:
            return []
        try:
            self._replay.feed(body)
        except Exception:
            # A log that does not replay is evidence, and must still be exported.
            log.exception("Entry %s of an export does not replay", body.seq)
            self._replay = None
            return []
        match = self._replay.match
        return list(map(list, match.take_effects().draws)) if match else []
