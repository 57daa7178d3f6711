"""By mail: open tables, wishes for any game, and blocks."""

import re
from collections.abc import Iterator

from service import clock
from service.clubs.access import clubs_of
from service.clubs.by_mail.context import Inquiry, SiteContext
from service.clubs.finding import sitting, wishes
from service.clubs.finding.matching import renamed
from service.clubs.finding.open_tables import Listings
from service.clubs.finding.places import club_named, id_of, places_of
from service.clubs.finding.terms import Terms, read_terms
from service.engine import Choice, Command, Line, Refusal, Text, Vocabulary
from service.engine.slots import FILLERS
from service.games import all_games, find_game
from service.lobby.requests import LEAST_RECORD
from service.notify.lobby_news import tell_seat
from service.rendering import render
from service.store.models import Club, Table, Wish
from service.tables.records import ASKS, parse_least_record
from service.tables.seat_names import UNNAMED

_AS = re.compile(r"(?i)(?:^|(?<![\s,])[\s,]+)as (\S+?)[.!]?(?=[,;]|$)")
_SEAT = re.compile(
    r"(?i)(?:(?:down|a seat|the seat|seat) )?(?:(?:at|in) )?(?:table )?(\w+)"
    r"(?:,? (?:seat )?(\S+?))?(?:,? (?:please|thanks))?[.!]?"
)
_MOST_BUTTONS = 6


class _Game(Choice):
    """It takes any word, so that a game which is not played here is refused by name."""

    def spans(self, line: Line, at: int) -> Iterator[tuple[int, tuple[str, ...]]]:
        is_a_word = at < len(line.words) and line.words[at] not in (*FILLERS, "any", "game")
        unknown = [(at + 1, (line.words[at][:40],))] if is_a_word else []
        # The longest name, or the end of a title would be taken for terms.
        return iter(list(super().spans(line, at))[:1] or unknown)

    def settle(self, found: tuple[str, ...]) -> str:
        return super().settle(found) if found[0] in self.options else find_game(found[0]).name


def commands() -> list[Command]:
    names = Vocabulary({game.name: [game.title] for game in all_games()})
    games = [game.name for game in all_games()]
    game, any_game = _Game("game", games, names), Choice("game", games, names, optional=True)
    table = Text("table", example="k3v9xq2m", most=100)
    return [
        Inquiry(
            "open tables",
            "List the open tables, the vacant seats, and the games that others want.",
            [any_game, Text("club", optional=True, example="in Harbour", most=100)],
            aliases=("open games", "open seats", "vacant seats", "find a game"),
            cues=("vacancies", "free seats", "opponent", "opponents", "what games"),
            examples=("open tables", "open tables mad"),
            action=_open_tables,
        ),
        Command("sit", "Take a free seat at an open table.", [table], action=_sit),
        Command(
            "take",
            "Take over a vacant seat. Name the table, and then the seat.",
            [table],
            action=_take,
        ),
        Command(
            "seek",
            'Be dealt a game when others want the same: "any game of MAD, two days a move".',
            [game, Text("terms", optional=True, example="two days a move", most=200)],
            aliases=("any game of", "seek a game of", "seek any game of", "play a game of"),
            cues=("play", "game of", "looking for", "match", "up for", "fancy"),
            examples=("seek mad 2d", "seek mad a day a move, for 4 players"),
            action=_seek,
        ),
        Command(
            "stop seeking",
            "Withdraw your wishes for that game, or for all games.",
            [any_game],
            aliases=("stop looking", "unseek"),
            cues=("no longer looking", "cancel", "changed my mind", "withdraw wish"),
            examples=("stop seeking",),
            action=_stop_seeking,
        ),
    ]


def _open_tables(context: SiteContext, game: str | None, club: str | None) -> None:
    session, player = context.session, context.player
    only, rest = club_named(session, player, club or "")
    if rest.strip(" .,!?").lower() not in ("", "please", "thanks"):
        raise Refusal(f'"{rest.strip()[:40]}" is neither a game nor a club of yours.')
    places = places_of(session, player, only)
    listings = Listings(session, player, places, game)
    tables, seats = listings.open_tables(), listings.vacant_seats()
    wanted = wishes.wanted_by_others(session, player, places, game)
    text = render(
        "clubs/open_tables.txt",
        tables=tables,
        seats=seats,
        wanted=wanted,
        own=[Terms.of(wish) for wish in wishes.wishes_of(session, player)],
        clubs={place.id: place.name for place in places if place},
        home=context.site.base_url(session),
    )
    context.done.append(text.strip())
    # A reply such as "seek mad" means what this mail says of it.
    context.about = None
    replies = [entry.command for entry in (*tables, *seats) if not entry.shortfall]
    context.replies += [*replies, *(terms.command for terms, _ in wanted)][:_MOST_BUTTONS]


def _own_name(words: str) -> tuple[str, str]:
    """The name after "as", and the other words."""
    found = _AS.search(words)
    return found[1] if found else "", _AS.sub("", words, count=1)


def _seat_named(words: str) -> tuple[str, str, str]:
    """The table's id, the seat's name, and the writer's own."""
    name, rest = _own_name(words)
    if not (found := _SEAT.fullmatch(rest)):
        raise Refusal('Give the table\'s id, as "open tables" lists it.')
    return found[1].lower(), found[2] or "", name


def _sit(context: SiteContext, table: str) -> None:
    site, session, (table_id, more, name) = context.site, context.session, _seat_named(table)
    if more:
        raise Refusal(f'I can\'t tell what "{more[:40]}" means there. Put "as" before a name.')
    seat, wanted = sitting.sit(site, session, context.player, table_id, name)
    has_started = session.get_one(Table, table_id).has_started
    outlook = "The table's own mail has the game." if has_started else "The deal comes by mail."
    news = f"You have a seat at table {table_id}, as {seat.own_name}."
    context.done.append(f"{news}{renamed(wanted, seat.own_name)} {outlook}")
    if not has_started:
        advice = 'Until the deal, you can reply "withdraw", or "name" and another name.'
        tell_seat(site, session, session.get_one(Table, table_id), seat, f"{news} {advice}")


def _take(context: SiteContext, table: str) -> None:
    seat = sitting.take(context.site, context.session, context.player, *_seat_named(table))
    context.done.append(
        f"You now play {seat.name} at table {seat.table_id}. The table's own mail has the game."
    )


def _seek(context: SiteContext, game: str, terms: str | None) -> None:
    session, player = context.session, context.player
    club, words = club_named(session, player, terms or "")
    words, anywhere = re.subn(r"(?i)\banywhere\b", "", words)
    if not (club or anywhere):
        club = next((one for one in clubs_of(session, player) if one.id == context.about), None)
    name, words = _own_name(words)
    least = parse_least_record(found[1] if (found := LEAST_RECORD.search(words)) else "")
    kind = read_terms(game, LEAST_RECORD.sub(",", words, count=1), id_of(club))
    made = wishes.seek(context.site, session, player, kind, least, name)
    if isinstance(made, Wish):
        context.done += _waiting(context, made, club)
        context.replies.append(f"stop seeking {game}")
    else:
        context.done.append(
            f"Your game of {kind}, has begun at table {made.id}. The table's own mail has the deal."
        )


def _waiting(context: SiteContext, wish: Wish, club: Club | None) -> list[str]:
    player = context.player
    where = f", in {club.name}" if club else ""
    asks = f" who are {ASKS[wish.least_record]}" if wish.least_record else ""
    said = [
        f"You are waiting for a game of {Terms.of(wish)}{where}. It is dealt as soon as enough "
        f"others{asks} want the same. Your wish lapses in {wishes.LASTS.days} days, and "
        f'"stop seeking {wish.game}" withdraws it.'
    ]
    if player.away_until and player.away_until > clock.now():
        said.append("You are away, so you are not dealt in until you are back.")
    if not (player.name or club):
        said.append(f'You will play as "{UNNAMED}", unless you first reply "name" and one word.')
    return said


def _stop_seeking(context: SiteContext, game: str | None) -> None:
    session, player = context.session, context.player
    meant = [wish for wish in wishes.wishes_of(session, player) if game in (None, wish.game)]
    if not (gone := wishes.withdraw(session, player, [wish.id for wish in meant])):
        raise Refusal(wishes.NO_WISH)
    context.done.append(f"You no longer wait for {'; or for '.join(map(str, gone))}.")
