"""Start a table."""

import json
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta

from sqlmodel import Session

from service import broker, clock
from service.addresses import parse_address
from service.audit import chain
from service.audit.replay import Joining, Opening
from service.engine import Refusal, Vocabulary
from service.engine.match import Match
from service.engine.words import Line
from service.games import find_game
from service.site import Site
from service.store.database import insert_if_new
from service.store.models import Address, Moderator, Player, Seat, Table
from service.tables.letters import queue_letters
from service.tables.log import Log
from service.tables.sitting import Sitting
from service.tables.tokens import random_name

USUAL_MOVE_TIME = timedelta(days=2)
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
    move_time: timedelta = USUAL_MOVE_TIME,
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
        move_seconds=round(move_time.total_seconds()),
        secret_commitment=chain.secret_commitment(secret),
        site_key=site.signing_key.public_key().public_bytes_raw().hex(),
    )
    table = Table(
        id=table_id,
        game=game.name,
        version=game.version,
        options=json.dumps(options),
        created_at=now,
        move_seconds=opening.move_seconds,
        secret=secret,
        seed=seed.hex(),
        last_hash=chain.genesis(table_id),
    )
    with site.database.writing() as session:
        session.add(table)
        session.flush()
        for email in dict.fromkeys(map(_address, moderators)):
            session.add(Moderator(table_id=table_id, email=email))
        seats = {entrant.name: _seat(session, table, entrant) for entrant in entrants}
        log = Log(session, table, seats, now)
        log.append("open", opening.model_dump())
        for entrant in entrants:
            joining = Joining(seat=entrant.name, bot=not entrant.address, phrase=entrant.phrase)
            log.append("join", joining.model_dump())
        log.append("start", {})
        machines = [entrant.name for entrant in entrants if not entrant.address]
        sitting = Sitting(log, Match.start(game, names, seed, bots=machines, options=options))
        sitting.settle()
        sitting.alerted.update(names)
        sitting.run_bots()
        queue_letters(site.settings, sitting)
        sitting.save_questions()
    site.bell.ring(broker.SEND)
    return table_id


def _spoken(name: str) -> str:
    return "".join(Line(name).words)


def _address(text: str) -> str:
    try:
        return parse_address(text)
    except ValueError as error:
        raise Refusal(f"{error}.") from error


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
        address = None if entrant.address is None else _address(entrant.address)
        checked[_spoken(name)] = Entrant(name, address, entrant.phrase)
    return list(checked.values())


def _seat(session: Session, table: Table, entrant: Entrant) -> Seat:
    player_id = _player_id(session, entrant.address) if entrant.address else None
    seat = Seat(table_id=table.id, name=entrant.name, player_id=player_id, nonce=random_name())
    session.add(seat)
    session.flush()
    return seat


def _player_id(session: Session, email: str) -> int:
    if not session.get(Address, email):
        player = Player(email=email)
        session.add(player)
        session.flush()
        insert_if_new(session, Address(email=email, player_id=player.id))
        if session.get_one(Address, email).player_id != player.id:
            # Another table seated the same newcomer at the same moment.
            session.delete(player)
    return session.get_one(Address, email).player_id
