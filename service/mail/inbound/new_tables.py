"""Set up a table by mail: "new mad with ADDRESS, ADDRESS". From can be forged, so we ask first."""

import re
from contextlib import suppress
from datetime import timedelta

from itsdangerous import BadData, URLSafeTimedSerializer
from pydantic import BaseModel

from service.clock import Rate
from service.engine import NUMBER_WORDS, Line, Refusal, Vocabulary, counted, listing
from service.games import all_games, find_game
from service.inputs.addresses import parse_address, parse_addresses
from service.lobby.plans import REQUEST_LASTS, Plan, line_up, may_organise, organise
from service.mail.reading import Incoming
from service.notify import account_links
from service.notify.queue import Notice, queue
from service.settings import Settings
from service.site import Site
from service.store import rate_limits
from service.store.models import Address, Outbox
from service.tables.seat_names import name_for
from service.tables.seats import owner_of

_REQUESTS = Rate(10, timedelta(days=1))
_REQUEST = re.compile(
    r"^[ \t]*new[ \t]+([^\n@]{1,60}?)[ \t]+with\b(.*?)(?:\n[ \t]*\n|\Z)", re.I | re.M | re.S
)
_BOTS = re.compile(
    r"(?<![\w@.-])(\d{1,2}|an?|one|two|three|four|five|six|seven) bots?\b(?![@.]\w)", re.I
)


class Request(BaseModel):
    organiser: str
    plan: Plan
    once: str


def _serializer(settings: Settings) -> URLSafeTimedSerializer:
    return URLSafeTimedSerializer(settings.secret_keys[::-1], salt="new table")


def read_request(site: Site, token: str) -> Request | None:
    max_age = int(REQUEST_LASTS.total_seconds())
    try:
        request = Request(**_serializer(site.settings).loads(token, max_age=max_age))
    except BadData:
        return None
    with site.database.reading() as session:
        return request if account_links.is_live(session, request.organiser, token) else None


def confirm(site: Site, request: Request) -> str:
    """Returns the new table's id."""
    return organise(site, request.organiser, request.plan, request.once)


def confirm_by_reply(site: Site, question: Outbox, identity: str) -> bool:
    """The organiser has said yes to this mail. Returns whether its request still stood."""
    button = Notice.model_validate_json(question.letter).button if question.letter else None
    if not (request := button and read_request(site, button[1].rpartition("/")[2])):
        return False
    try:
        text = f"Table {confirm(site, request)} is set up. The deal comes by mail."
    except Refusal as refusal:
        text = str(refusal)
    _answer(site, question.recipient, identity, text)
    return True


def handle_request(site: Site, mail: Incoming, identity: str) -> bool:
    """Returns whether the mail asked for a table."""
    asked = _REQUEST.search(mail.typed[:5000] or mail.subject)
    game = _game_named(asked[1]) if asked else None
    if not asked or not (game or "@" in asked[2]) or not _is_welcome(site, mail.sender):
        return False
    try:
        _ask_to_confirm(site, mail.sender, identity, game or asked[1], asked[2])
    except (Refusal, ValueError) as fault:
        _answer(site, mail.sender, identity, f"No table was set up. {str(fault).rstrip('.')}.")
    return True


def _game_named(typed: str) -> str | None:
    words = [word for word in Line(typed).words if word not in ("game", "table", "of")]
    names = Vocabulary({game.name: [game.title] for game in all_games()})
    return next(iter(names.names(" ".join(words))), None)


def _is_welcome(site: Site, sender: str) -> bool:
    with site.database.reading() as session, suppress(ValueError):
        email = parse_address(sender)
        return bool(session.get(Address, email)) or may_organise(site.settings, email)
    return False


def _ask_to_confirm(site: Site, sender: str, identity: str, game: str, others: str) -> None:
    if not may_organise(site.settings, sender):
        raise Refusal("This site's operator has not let you create tables.")
    number = found[1].lower() if (found := _BOTS.search(others)) else "0"
    bots = (
        int(number) if number.isdecimal() else NUMBER_WORDS.index(number) if number[0] != "a" else 1
    )
    guests = parse_addresses(_BOTS.sub(",", others))
    plan = Plan(game=find_game(game).name, name=name_for("", sender, []), guests=guests, bots=bots)
    line_up(plan, sender)
    request = Request(organiser=sender, plan=plan, once=identity)
    token = _serializer(site.settings).dumps(request.model_dump())
    with site.database.reading() as session:
        link = f"{site.base_url(session)}/confirm/{token}"
    company = listing(
        [*(address for _, address in guests), *([counted(bots, "bot")] if bots else [])]
    )
    text = (
        f"You asked for a table of {find_game(game).title} with {company}.\n\n"
        f'Reply "yes" within two days, or use this link. If you did not ask, do nothing.\n{link}'
    )
    _answer(site, sender, identity, text, link)


def _answer(site: Site, sender: str, identity: str, text: str, link: str | None = None) -> None:
    notice = Notice(subject="Your new table", text=text, button=("Confirm", link) if link else None)
    with site.database.writing() as session:
        is_new = rate_limits.spend(session, {f"new:{identity}": Rate(1, REQUEST_LASTS)})
        welcome = owner_of(session, sender) or may_organise(site.settings, sender)
        if welcome and is_new and site.allows(session, {f"new:{sender}": _REQUESTS}):
            queue(site.settings, session, "confirm" if link else "organiser", sender, notice)
