"""Play a game at a real table, in a scratch database, and then check its log as a player would."""

import hashlib
import io
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count

from sqlalchemy.exc import DBAPIError
from sqlmodel import col, select

from service.audit.database import replay_stored
from service.audit.export import export
from service.audit.verify import verify
from service.commands.table.membership import take_in
from service.engine import Refusal
from service.lobby.create import Entrant, deal, open_table, seat_at_once
from service.mail.outbound.compose import compose
from service.notify.table_changes import changing_table, log_of
from service.settings import Settings
from service.site import Site
from service.store import schema
from service.store.models import Outbox, Table, Via
from service.suite.trial import MAX_MOVES, Failure, Trial
from service.tables.loading import lock_table
from service.tables.locked_table import LockedTable
from service.tables.schedule import usual_timing
from service.tables.seats import add_seat

# The table is loaded afresh after each of its first few moves, and then after so many.
_IN_A_TRANSACTION = 40
_LATECOMER = "latecomer"


def a_stored_game_verifies(trial: Trial) -> None:
    with _scratch_site() as site:
        try:
            _play_and_check(site, trial)
        except Failure:
            raise
        except DBAPIError as error:
            trial.require(False, f"The database refuses what the rules produce: {error.orig}")
        except Exception as error:
            trial.require(False, f"At a real table it fails with {type(error).__name__}: {error}")


@contextmanager
def _scratch_site() -> Iterator[Site]:
    """It has none of the operator's settings, so it can reach no real database and mail nobody."""
    with tempfile.TemporaryDirectory() as folder:
        site = Site.open(Settings.read({"TURNPOST_DATA_DIR": folder}))
        try:
            schema.migrate(site.database)
            yield site
        finally:
            site.database.engine.dispose()


def _play_and_check(site: Site, trial: Trial) -> None:
    table_id = _dealt(site, trial)
    for number in count():
        with _locked_table(site, table_id) as locked:
            trial.match = locked.match
            if number == 1:
                _try_joining(locked)
            _play(trial, locked, 1 if number < 3 else _IN_A_TRANSACTION)
        _write_mail(site)
        if number == 3 or trial.match.result:
            for reader in (None, trial.seats[0]):
                verdict = verify(io.BytesIO("".join(export(site, locked.table, reader)).encode()))
                if trial.game.onlooker:
                    same = verdict.books == trial.match.standings()
                    trial.require(same, "An onlooker's replay comes to other balances")
        if trial.match.result:
            break
    with site.database.reading() as session:
        replay_stored(session, session.get_one(Table, table_id))


def _dealt(site: Site, trial: Trial) -> str:
    game, secret = trial.game, hashlib.sha256(trial.seed).hexdigest()
    with site.database.writing() as session:
        table = open_table(site, session, game, usual_timing(game), trial.typed, (), secret)
        for name in trial.seats:
            seat_at_once(session, table, Entrant(name, f"{name}@example.org"))
        deal(site, session, table)
    return table.id


@contextmanager
def _locked_table(site: Site, table_id: str) -> Iterator[LockedTable]:
    with (
        site.database.writing() as session,
        changing_table(site, log_of(session, lock_table(session, table_id))) as locked,
    ):
        yield locked


def _try_joining(locked: LockedTable) -> None:
    if locked.match.game.takes_latecomers and not locked.match.result:
        seat = add_seat(locked.session, locked.table, _LATECOMER, f"{_LATECOMER}@example.org")
        # The table may be full, or closed for now.
        with suppress(Refusal):
            take_in(locked, seat)


def _play(trial: Trial, locked: LockedTable, moves: int) -> None:
    for _ in range(moves):
        if locked.match.result:
            return
        trial.require(len(trial.log) < MAX_MOVES, "The game does not end")
        trial.log.append(move := trial.next_move())
        locked.play(move, Via.CLOCK if move.defaulted else Via.LINK)


def _write_mail(site: Site) -> None:
    """The newest is enough to show that a stored table can be drawn."""
    with site.database.reading() as session:
        compose(
            site,
            session,
            session.exec(select(Outbox).order_by(col(Outbox.id).desc()).limit(1)).one(),
        )
