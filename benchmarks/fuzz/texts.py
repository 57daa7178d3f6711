"""The small readers of text, which need no site and so are tried far more often."""

import ipaddress
import re
import socket
import threading
from contextlib import suppress
from datetime import timedelta
from unittest.mock import patch

from benchmarks.fuzz.inputs import of_texts, unless_refused
from benchmarks.fuzz.stage import NOW, offline, stage
from service import clock
from service.channels import chat, chat_text, chat_urls, guard, webhook
from service.clubs.finding.terms import read_terms, terms_among
from service.commands.table.dates import Until
from service.engine import Refusal, parse_duration, write_duration
from service.engine.words import Line
from service.inputs.addresses import parse_address, without_addresses
from service.inputs.files import as_uploads
from service.inputs.guest_lists import parse_addresses
from service.inputs.networks import network_of
from service.inputs.personal_names import given_name
from service.inputs.plain_text import plain_text
from service.inputs.sign_offs import without_sign_off, without_signed_contacts
from service.lobby.requests import find_request, read_plan
from service.mail.reading.blame import find_cause
from service.notify.bulletins import NotSent
from service.ops.redaction import Redactor
from service.passages import stretches
from service.settings import BadSetting, Settings
from service.tables import followed_lists, tokens
from service.understanding.choosing import choice_in

_USUAL = Settings.read({})


def _duration(text: str) -> None:
    unless_refused(clock.parse_seconds, text)
    unless_refused(clock.Rate.parse, text)
    if length := unless_refused(parse_duration, text):
        assert parse_duration(write_duration(length)) == length, "it does not read back"


def _zone(text: str) -> None:
    if zone := unless_refused(clock.parse_zone, text):
        assert clock.parse_zone(zone) == zone, "it does not read back"
        clock.in_words(NOW, zone)


def _date(text: str) -> None:
    slot = Until("when", NOW, "Pacific/Auckland")
    for _, words in slot.spans(Line(text), 0):
        with suppress(Refusal):
            absence = slot.settle(words)
            assert absence.end > NOW, "an absence has ended before it began"
            (again,) = (slot.settle(found) for _, found in slot.spans(Line(absence.text), 0))
            # A length is worded by its two largest units.
            assert abs(again.end - absence.end) < timedelta(hours=1), "it does not read back"


def _address(text: str) -> None:
    without_addresses(text)
    if address := unless_refused(parse_address, text):
        assert address.isprintable(), "it could start a header"
        assert parse_address(address) == address, "it does not read back"


def _guests(text: str) -> None:
    for name, address in unless_refused(parse_addresses, text) or ():
        assert parse_address(address) == address, "a guest has no address"
        given_name(name)


def _letter(text: str) -> None:
    shown = plain_text(text)
    assert plain_text(shown) == shown, "cleaning has left something to clean"
    words = [word for _, part in stretches(shown) for word in part.split()]
    assert words == shown.split(), "laying it out changes its words"
    for kept in (without_sign_off(shown, "Ann Lee"), without_signed_contacts(shown, "Ann Lee")):
        assert len(kept) <= len(shown), "taking a sign-off away adds to the text"


def _file_names(text: str) -> None:
    with suppress(Refusal):
        names = [upload.name for upload in as_uploads((name, b"") for name in text.split("|"))]
        assert len({name.casefold() for name in names}) == len(names), "two files share a name"
        for name in names:
            is_safe = name.isprintable() and name[0] not in ".-" and not {*"/\\"} & {*name}
            assert is_safe, "a name is unfit for a disk"
            assert len(name.encode()) <= 255, "a name is too long for a disk"


def _new_table(text: str) -> None:
    with suppress(Refusal):
        request = find_request(text)
        if plan := request and unless_refused(read_plan, "north@example.org", *request):
            again = type(plan).model_validate_json(plan.model_dump_json())
            assert again == plan, "the plan changes on its way to being confirmed"


def _wish(text: str) -> None:
    with suppress(Refusal):
        terms_among(text)
        terms = read_terms("mad", text, None)
        again = read_terms("mad", terms.command.partition("mad")[2], None)
        assert again == terms, "it does not read back"


def _list_terms(text: str) -> None:
    with suppress(Refusal):
        if terms := unless_refused(followed_lists.read_terms, text):
            assert terms.address.isprintable(), "it could start a header"


def _choice(text: str) -> None:
    if choice := choice_in(text, "Ann"):
        words = re.findall(r"\w+", choice.rest)
        assert all(word in text or word in ("say", "tell") for word in words), "words are added"
        choice.is_hedged  # noqa: B018


def _blame(text: str) -> None:
    assert find_cause(text).blame


def _feed(text: str) -> None:
    for reader in (chat, webhook):
        with offline(), suppress(Refusal):
            url, label = reader.read(_USUAL, text)
            assert (url + label).isprintable(), "it could start a header"


def _host(text: str) -> None:
    """The first word is a host, and the others are what a lookup of it gives."""
    host, *rest = text.split(" ")
    found, tried = [], []
    for word in rest:
        with suppress(ValueError):
            found.append((0, 0, 0, "", (str(ipaddress.ip_address(word)), 443)))

    def connect(_socket, place) -> None:
        tried.append(ipaddress.ip_address(place[0]))
        raise OSError

    with (
        offline(),
        patch.object(socket, "getaddrinfo", lambda *_, **__: found),
        patch.object(socket.socket, "connect", connect),
        suppress(NotSent, ConnectionError),
    ):
        guard.connect(host, 443, (), threading.Event())
    for address in tried:
        assert (getattr(address, "ipv4_mapped", None) or address).is_global, "it is not public"
    network_of(host)


def _bulletin(text: str) -> None:
    for service in chat_urls.SERVICES:
        said = chat_text.plain(service, text, 200)
        assert "@" not in said.replace("@\u200b", ""), "it could ping someone"
        assert len(said.encode()) <= 203, "it is too long"


def _settings(text: str) -> None:
    """The environment can hold no NUL."""
    given = dict(line.partition("=")[::2] for line in text.replace("\0", "").split("\n"))
    # These name files, which an input must not get to open.
    for name in ("TURNPOST_DKIM_KEY", "TURNPOST_REDIS_CA"):
        given |= {name: f"-----{given[name]}"} if name in given else {}
    try:
        settings = Settings.read(given)
        settings.broker_url, settings.is_local, settings.http_listen.url  # noqa: B018
    except BadSetting as fault:
        said = str(fault)
    else:
        return
    assert "int_max_str" not in said, "the reason is in Python's words"
    assert "hunter2" not in said or "URL is" not in said, "it shows a password"


def token_seeds() -> list[bytes]:
    at = stage()
    fresh = tokens.table_address(at.site.settings, at.tables["mad"])
    texts = [link.removeprefix("/s/") for link in at.links.values()]
    return [text.encode() for text in (fresh, *texts, *(m.reply_to for m in at.mails.values()))]


def run_token(data: bytes) -> None:
    at, text = stage(), data.decode(errors="replace")
    settings = at.site.settings
    with at.site.database.reading() as session:
        if tokens.seat_for_link(settings, session, text):
            assert f"/s/{text}" in at.links.values(), "an altered link opens a seat"
        if tokens.addressee(settings, session, text):
            true = (mail.reply_to.partition("@")[0] for mail in at.mails.values())
            assert any(one in text.lower() for one in true), "an altered address names a seat"
        assert not tokens.table_for_join_link(settings, session, text)
    tokens.table_named(settings, text)
    for struck in (tokens.redact(text), Redactor(settings)(text)):
        assert not any(link[3:] in struck for link in at.links.values()), "a link is still there"


TIMES = of_texts(
    {
        _duration: ("2d", "1 week, 2 days and 3 hours", "1.5h", "90 minutes", "100/hour", "30/10m"),
        _zone: ("Europe/Berlin", "new york", "UTC+5:30", "gmt -3"),
        _date: (
            *("until January 3rd", "till next Friday", "2027-01-03", "3/1", "13/1/28", "tomorrow"),
            *("for 2 weeks", "a month", "1 year", "Fri 8 Jan and 8 January 2027"),
        ),
    }
)
PEOPLE = of_texts(
    {
        _address: ("Ann Lee <Ann+x@example.org>", "mailto:ann@bücher.example", '"a b"@example.org'),
        _guests: (
            '"Lee, Dr. Ann" <ann@example.org>; bob@example.org (Bob), and Cy cy@example.org',
            "Name\tEmail\nAnn Lee\tann@example.org\n1. Bob - bob@example.org\n- cy@example.org",
        ),
        _letter: (
            "I pass.\n\nBest wishes,\nAnn Lee\n12 High St, Leeds LS1 4AB\nTel: +44 113 496 0000",
            "Name    Points\nann     3\nbob     4\n\n| a | b |\n+---+\nThat is all. Ann",
        ),
        _file_names: ("map.png|MAP.png|../../etc/x|C:\\a\\con.txt|.hidden|-rf|Glück.tar.gz",),
    }
)
REQUESTS = of_texts(
    {
        _new_table: (
            'new anonymous pooker called "Tea" with Bo <b@example.org> and 2 bots, rounds 4',
            "Hi,\nnew mad with a@example.org, 3 days a move, no messages, 2 free seats, public",
            "new freeform with a@example.org and b@example.org, referee me, grace 1h, pack jokers",
        ),
        _wish: ("two days a move for 4 players", "2d, 2-3 players", "with a 12h deadline please"),
        _list_terms: ("a@example.org for discussion signed by example.net with id a.example.org",),
        _choice: ("Yes, that looks good to me. But wait", "the 2nd one, and say hi", "No thanks"),
    }
)
REFUSALS = of_texts(
    {
        _blame: (
            "550 5.1.1 <ann@example.org>: Recipient address rejected: User unknown",
            "552-5.2.2 The mailbox is over quota",
            "554 5.7.1 Client host [192.0.2.1] blocked using a list; SPF and DMARC failed",
            "421 4.7.0 Too many messages, try again later",
        )
    }
)
URLS = of_texts(
    {
        _feed: (
            *(service.example for service in chat_urls.SERVICES),
            "https://discord.com/api/webhooks/12/a-b?thread_id=3",
            "https://api.telegram.org/bot123456789:abc/sendMessage?chat_id=-12",
            "ntfys://ann:pw@ntfy.example.org:8443/tea?priority=high&tags=a,b",
            "<https://ann:pw@hooks.example.org:8443/a?b=c>",
            "http://[2001:db8::1]/a",
        ),
        _host: ("a.example.org 10.0.0.7 ::ffff:10.0.0.7 64:ff9b::a00:7 2001:db8::1", "0xa.7"),
        _bulletin: ("@everyone **north** <b>won</b> [a](b) & more",),
    }
)
SETTINGS = of_texts(
    {
        _settings: (
            "DATABASE_URL=postgres://a:hunter2@db/x\nTURNPOST_DATABASE_CONNECTIONS=4\nPORT=80",
            "REDIS_URL=rediss://:hunter2@r:6380/0?ssl_cert_reqs=none\nTURNPOST_REDIS_VERIFY=off",
            "TURNPOST_RELAY_URL=smtps://a:hunter2@[::1]:465\nTURNPOST_SEND_RATE=100/hour",
            "TURNPOST_IMAP_URL=imaps://a:hunter2@m/In\nTURNPOST_OAUTH_TOKEN_URL=https://a.example",
            "TURNPOST_BASE_URL=https://a.example/\nTURNPOST_HTTP_LISTEN=[::]:80\nTURNPOST_PROXIES=1",
            "TURNPOST_ADDRESS=a@a.example\nTURNPOST_ORGANISERS=@a.example, b@a.example",
            "TURNPOST_FEED_NETWORKS=10.0.0.0/8\nTURNPOST_DNS_RESOLVER=10.0.0.7:53",
            "TURNPOST_DATA_DIR=~/games\nTURNPOST_LOG_LEVEL=info\nTURNPOST_DKIM_KEY=BEGIN",
        )
    }
)
