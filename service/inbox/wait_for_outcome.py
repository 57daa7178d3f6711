"""Wait for what becomes of an inbox row. The waiting requests of a process share one query."""

import threading
import time
from concurrent.futures import Future
from contextlib import suppress

from sqlalchemy.exc import SQLAlchemyError
from sqlmodel import col, select

from service.store.database import Database
from service.store.dialects import among
from service.store.fast.statements import fetch
from service.store.models import Inbox
from service.tables.outcome import Outcome

_OUTCOMES = select(Inbox.id, Inbox.outcome).where(
    among(Inbox.id, "ids"), col(Inbox.outcome).is_not(None)
)
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.004, 0.012


class OutcomeWaiter:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: dict[Future[str], int] = {}
        self._lock = threading.Lock()
        self._watched = False

    def _outcomes(self, inbox_ids: list[int]) -> dict[int, str]:
        with self._database.reading(snapshot=False) as session:
            return {row[0]: row[1] for row in fetch(session, _OUTCOMES, ids=inbox_ids)}

    def outcome_of(self, inbox_id: int, patience: float) -> Outcome | None:
        """None if no worker has dealt with the row within `patience` seconds."""
        answer: Future[str] = Future()
        with self._lock:
            self._waiting[answer] = inbox_id
            watched, self._watched = self._watched, True
        if not watched:
            threading.Thread(target=self._watch, name="outcomes", daemon=True).start()
        try:
            outcome: str | None = answer.result(patience)
        except TimeoutError:
            outcome = self._last_look(inbox_id)
        finally:
            with self._lock:
                self._waiting.pop(answer, None)
        return Outcome.model_validate_json(outcome) if outcome else None

    def _last_look(self, inbox_id: int) -> str | None:
        # The row is stored, so its sender must not hear of a failure.
        with suppress(SQLAlchemyError):
            return self._outcomes([inbox_id]).get(inbox_id)
        return None

    def _watch(self) -> None:
        pause = _SHORTEST_PAUSE
        while True:
            time.sleep(pause)
            with self._lock:
                waiting = dict(self._waiting)
                if not waiting:
                    self._watched = False
                    return
            # A lone player is answered at once. In a crowd, asking less often leaves time to play.
            pause = min(_SHORTEST_PAUSE * len(waiting), _LONGEST_PAUSE)
            with suppress(SQLAlchemyError):
                self._answer(waiting)

    def _answer(self, waiting: dict[Future[str], int]) -> None:
        outcomes = self._outcomes(list(waiting.values()))
        for answer, inbox_id in waiting.items():
            if inbox_id in outcomes and not answer.done():
                answer.set_result(outcomes[inbox_id])
