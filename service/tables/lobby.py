"""Start a table."""

import json
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlmodel import Session

from service import broker, clock
from service.audit import chain
from service.audit.replay import Joining, Opening, Timing
from service.engine import EVERYONE, Refusal, Vocabulary
from service.engine.match import Match
from service.engine.words import Line
from service.games import find_game
from service.site import Site
from service.store.models import Moderator, Player, Seat, Table
from service.tables.desk.absence import set_absence
from service.tables.letters import queue_letters
from service.tables.log import Log
from service.tables.players import checked_address, occupy, player_for
from service.tables.sitting import Sitting
from service.tables.tokens import random_name

_NAME = re.compile(r"[^\W\d_][\w.-]{0,23}")
# These name the ledger's accounts and the log's actors.
_RESERVED = ("bank", "clock", "dealer", "deck", "host")


@dataclass(frozen=True)
class Entrant:
    """Someone to seat. With no address it is a bot. The phrase goes into the shuffle."""

    name: str
    address: str | None = None
    phrase: str = ""


def bots(count: int, beside: Sequence[Entrant] = ()) -> list[Entrant]:
    taken = {_spoken(entrant.name) for entrant in beside}
    names = (f"bot{number}" for number in range(1, count + len(taken) + 1))
    return [Entrant(name) for name in names if name not in taken][:count]


def start_table(
    site: Site,
    game_name: str,
    entrants: Sequence[Entrant],
    *,
    timing: Timing | None = None,
    options: Mapping[str, str] | None = None,
    moderators: Sequence[str] = (),
) -> str:
    """Seat everyone, deal, and queue the opening mail. Returns the table's id."""
    game, options = find_game(game_name), dict(options or {})
    entrants = _checked(entrants)
    names = [entrant.name for entrant in entrants]
    game.settle_options(names, options)
    table_id, secret, now = random_name(), chain.new_secret(), clock.now()
    seed = chain.derive_seed(secret, [(entrant.name, entrant.phrase) for entrant in entrants])
    opening = Opening(
        game=game.name,
        version=game.version,
        options=options,
        timing=timing or Timing(),
        secret_commitment=chain.secret_commitment(secret),
        site_key=site.signing_key.public_key().public_bytes_raw().hex(),
    )
    table = Table(
        id=table_id,
        game=game.name,
        version=game.version,
        options=json.dumps(options),
        created_at=now,
        timing=opening.timing.model_dump_json(),
        secret=secret,
        seed=seed.hex(),
        last_hash=chain.genesis(table_id),
    )
    with site.database.writing() as session:
        session.add(table)
        session.flush()
        for email in dict.fromkeys(map(checked_address, moderators)):
            session.add(Moderator(table_id=table_id, email=email))
        seats = {entrant.name: _seat(session, table, entrant) for entrant in entrants}
        log = Log(session, table, seats, now)
        log.append("open", opening.model_dump())
        for entrant in entrants:
            joining = Joining(seat=entrant.name, bot=not entrant.address, phrase=entrant.phrase)
            log.append("join", joining.model_dump())
        log.append("start", {})
        machines = [entrant.name for entrant in entrants if not entrant.address]
        sitting = Sitting(site, log, Match.start(game, names, seed, bots=machines, options=options))
        sitting.settle()
        sitting.alerted.update(names)
        _honour_absences(sitting)
        sitting.run_automatic_moves()
        queue_letters(sitting)
        sitting.deadlines.save()
    site.bell.ring(broker.SEND)
    return table_id


def _spoken(name: str) -> str:
    return "".join(Line(name).words)


def _checked(entrants: Sequence[Entrant]) -> list[Entrant]:
    checked: dict[str, Entrant] = {}
    for entrant in entrants:
        name = unicodedata.normalize("NFC", entrant.name.strip())
        if not _NAME.fullmatch(name) or not Vocabulary([name]).names(name):
            raise Refusal(
                f"{name!r} can't name a seat. Use one word of up to 24 letters, digits, "
                "dots and dashes, starting with a letter."
            )
        if _spoken(name) in _RESERVED:
            raise Refusal(f'The name "{name}" is kept for the house. Choose another.')
        if rival := checked.get(_spoken(name)):
            raise Refusal(f'"{rival.name}" and "{name}" would be typed alike. Rename one.')
        address = None if entrant.address is None else checked_address(entrant.address)
        checked[_spoken(name)] = Entrant(name, address, entrant.phrase)
    return list(checked.values())


def _seat(session: Session, table: Table, entrant: Entrant) -> Seat:
    seat = Seat(table_id=table.id, name=entrant.name, nonce="")
    occupy(seat, player_for(session, entrant.address) if entrant.address else None)
    session.add(seat)
    session.flush()
    return seat


def _honour_absences(sitting: Sitting) -> None:
    for seat in sitting.people():
        away_until = sitting.session.get_one(Player, seat.player_id).away_until
        if away_until and (end := set_absence(sitting, seat, away_until)) > sitting.now:
            length = clock.describe_duration(end - sitting.now)
            sitting.match.dealer.tell(f"{seat.name} is away for {length}.", to=EVERYONE)
            sitting.host("away", {"seat": seat.name, "until": clock.stamp(end)})
