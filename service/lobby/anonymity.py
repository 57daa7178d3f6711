"""Which tables can be anonymous or have unsigned messages, and seating people under aliases."""

import json
from collections.abc import Mapping

from sqlmodel import Session

from service import clock
from service.audit import chain
from service.audit.seating import Joining
from service.engine import EVERYONE, Dice, Refusal, listing
from service.engine.dealer import MESSAGES, Messages
from service.engine.game import AnyGame
from service.store.models import Table
from service.tables.aliases import ERASED, draw_aliases
from service.tables.loading import seats_at
from service.tables.log import Log


def parse_messages(text: str) -> Messages:
    typed = text.strip().lower()
    for kind in MESSAGES:
        if typed == kind:
            return kind
    raise ValueError(f"it must be {listing(MESSAGES, 'or')}")


def check_anonymity(
    game: AnyGame, options: Mapping[str, str], anonymous: bool, messages: Messages
) -> None:
    """Refuses what could not be kept to at a table of this game."""
    if messages != "signed" and game.capabilities.reads_prose:
        raise Refusal(
            f"Messages can't be {messages} in {game.title}, where members act by what they write "
            "to each other. An anonymous table signs their messages with an alias."
        )
    if messages == "unsigned" and game.capabilities.hears_talk:
        raise Refusal(f"Messages can't be unsigned in {game.title}, whose rules note who talks.")
    for option in game.options:
        is_set = options.get(option.name, "").strip().lower() not in ("", option.default)
        if anonymous and option.by_name and is_set:
            raise Refusal(
                f'An anonymous table can\'t have the option "{option.name}", which goes by name '
                "and would show who is who. Leave it out."
            )


def seat_under_aliases(session: Session, table: Table, game: AnyGame) -> None:
    """Give out the aliases, and only then log who joins, so that neither order nor time tells."""
    options, everyone = json.loads(table.options), seats_at(session, table, seated_only=False)
    named = game.named_seats(options).values()
    seated = sorted(seats_at(session, table).items())
    people = [seat for name, seat in seated if seat.phrase is not None and name not in named]
    seed = chain.derive_seed(table.secret, [(seat.name, seat.phrase or "") for seat in people])
    aliases = draw_aliases(len(people), Dice(seed, "aliases"), [*everyone, *options.values()])
    # A game may have an option that names a player, and not have said so.
    game.settle_options([*aliases, *(name for name, seat in seated if seat not in people)], options)
    for seat, alias in zip(people, aliases, strict=True):
        seat.real_names, seat.name = seat.name if seat.player_id else ERASED, alias
    log = Log(session, table, {}, clock.now())
    for seat in seats_at(session, table).values():
        joining = Joining(seat=seat.name, bot=seat.phrase is None, phrase=seat.phrase or "")
        # A phrase may well give its writer away.
        log.append("join", joining.model_dump(), readers=[] if seat.real_names else [EVERYONE])
        seat.phrase = None
