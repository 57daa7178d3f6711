"""A whole site with something of every kind on it, the same in each run and for each input."""

import logging
import os
import re
import secrets
import socket
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from unittest.mock import patch

from sqlalchemy import create_engine
from sqlmodel import select

from service.audit.database import replay_stored
from service.mail import sending_faults
from service.mail.resolver import Resolver
from service.ops.site_checkpoints import make_checkpoint
from service.site import Site
from service.store.models import Table, TableStatus
from service.tables.followed_lists import read_terms
from tests.support import freeform
from tests.support.clubs import give_points, make_club
from tests.support.lists import ADDRESS, DOMAIN, StandInList
from tests.support.post import Mail
from tests.support.processes import is_a_setting
from tests.support.room import Room
from tests.support.signing import rsa_key, written
from tests.support.tournaments import Contest

NOW = datetime(2027, 1, 1, 12, tzinfo=UTC)
# Seeds and mutations put this in. No page and no mail's HTML may have it as it was typed.
MARKUP = "<fuzz>"
_SETTINGS = {
    "TURNPOST_ADDRESS": "play@turnpost.example",
    "TURNPOST_SECRET_KEYS": "a key that is long enough, and no secret",
    "TURNPOST_RATE_LIMITS": "off",
    "TURNPOST_WEBHOOK_PASSWORD": "secret",
    "TURNPOST_MAILGUN_KEY": "key",
}
_HEADER = re.compile(rb"[A-Za-z-]+:[^\r\n\0]*(?:\r?\n[ \t][^\r\n\0]*)*\r?\n")
_MAILED_LINK = re.compile(r"(?<=\d)/(\w+)/[\w.-]{20,}")
_MODERATORS = ["referee@example.org"]


@contextmanager
def offline() -> Iterator[None]:
    """Whatever host an input names, nothing leaves the process."""

    def refuse(*_, **__):
        raise OSError("there is no network here")

    with (
        patch.multiple(socket, getaddrinfo=refuse, gethostbyname=refuse),
        patch.multiple(socket.socket, connect=refuse, connect_ex=refuse, sendto=refuse),
    ):
        yield


@contextmanager
def _repeatable(name: str) -> Iterator[None]:
    """A saved input holds tokens, and must open the same seats when it is run again."""
    key = [f"v=DKIM1; p={rsa_key()[1]}".encode()]
    stand_ins = {
        "random._urandom": Random(name).randbytes,
        "service.audit.chain.new_secret": lambda: secrets.token_hex(32),
        "service.clock.now": lambda: NOW,
        "service.tables.locked_table.SECONDS": 3600,
    }
    with ExitStack() as stack:
        for place, stand_in in stand_ins.items():
            stack.enter_context(patch(place, stand_in))
        stack.enter_context(patch.object(Resolver, "txt", lambda *_, **__: key))
        stack.enter_context(offline())
        yield


def _watching_statements(watch):
    """In the driver, since the busiest statements pass none of SQLAlchemy's events."""

    class Cursor(sqlite3.Cursor):
        def execute(self, statement, row=()):
            watch(statement, [row])
            return super().execute(statement, row)

        def executemany(self, statement, rows):
            watch(statement, rows)
            return super().executemany(statement, rows)

    class Connection(sqlite3.Connection):
        def cursor(self):
            return super().cursor(Cursor)

    def create(url, connect_args, **options):
        return create_engine(url, connect_args=connect_args | {"factory": Connection}, **options)

    return patch("service.store.database.create_engine", create)


class Stage(logging.Handler):
    """It handles the log because the service survives most faults, and only logs them."""

    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self._folder, self._faults = TemporaryDirectory(), list[BaseException]()
        outside = {name: value for name, value in os.environ.items() if not is_a_setting(name)}
        settings = outside | _SETTINGS | {"TURNPOST_DATA_DIR": self._folder.name}
        with patch.dict(os.environ, settings, clear=True), _repeatable("stage"):
            self._is_changed = False
            with _watching_statements(self._watch):
                self.room = Room()
            self.site, self.tables, self.links = self.room.site, {}, {}
            # By "TABLE SEAT", a mail that can be answered.
            self.mails: dict[str, Mail] = {}
            self._start_games()
            self._start_nomic()
            self._start_clubs()
        sent = "".join(
            f"{mail.text} {mail.message['List-Unsubscribe']}" for mail in self.room.mails
        )
        # One of each kind, such as those that sign someone in or confirm a table.
        self.mailed_links = list({m[1]: m[0] for m in _MAILED_LINK.finditer(sent)}.values())
        self.cookie = self.room.browser.get_cookie("turnpost").value
        self._heads = self._last_entries()
        self._saved = sqlite3.connect(":memory:")
        with self._connection() as live:
            live.backup(self._saved)
        self._is_changed = False

    def _keep(self, name: str, *seats: str) -> None:
        room = self.room
        self.tables[name] = room.table
        self.mails |= {f"{name} {seat}": room.latest(seat) for seat in seats}
        self.links |= {f"{name} {seat}": room.link(seat) for seat in seats}
        self.mails[f"{name} referee"] = room.moderators_mail
        self.links[f"{name} referee"] = room.moderators_mail.link_to("s")

    def _start_games(self) -> None:
        room = self.room
        room.start("mad", moderators=_MODERATORS, public=True)
        room.move(room.mover)
        room.post("east", "dispute 6 It came too late")
        self._keep("mad", *freeform.PLAYERS)
        self.mails["mad mover"] = room.latest(room.mover)
        room.reply(self.mails["mad mover"], f"maybe {self.mails['mad mover'].example}?")
        self.mails["mad asked"] = room.latest(room.mover)
        options = {"referee": "judge", "pack": "standard", "currencies": "gold"}
        names = [*freeform.PLAYERS, "judge"]
        room.start("freeform", names, options=options, moderators=_MODERATORS)
        room.reply("judge", "open")
        self._keep("freeform", "north", "judge")
        room.post("east", "submit Hold the bridge")
        site, request = self.site.settings.address, "new mad with guest@example.org and 1 bot"
        (question,) = room.deliver(written("north@example.org", site, request), site)
        room.deliver(question.answer("yes"), question.reply_to)
        self.mails["lobby guest"] = room.latest("guest")
        self.tables["lobby"] = room.latest("guest").message["X-Turnpost-Table"]

    def _start_nomic(self) -> None:
        room = self.room
        room.start("nomic", moderators=_MODERATORS, public=True, lists=[read_terms(ADDRESS)])
        self.list = StandInList(room)
        self.list.notice("Welcome to the nomic mailing list")
        self.list.post("north", "I propose: Repeal 105")
        room.reply(room.moderators_mail, f"follow talk@{DOMAIN} for discussion because we talk")
        self.asked_list = StandInList(room, "talk")
        room.reply("south", "Shall we meet for tea?\nI would like that.")
        room.sweep()
        self._keep("nomic", "north", "east")
        self.mails["nomic reader"] = room.posts_to("east")[-1]

    def _start_clubs(self) -> None:
        room = self.room
        self.club = make_club(room, public=True)
        give_points(room, self.club, north=20)
        self.open_contest = Contest(room, ["east", "south"], director="north").id
        make_checkpoint(self.site)
        self.contest = Contest(room, ["north", "east", "south"], director="north", rounds=2)
        self.contest.start().play_out()
        room.table = self.tables["nomic"]
        room.post("east", "vote for 301")
        make_checkpoint(self.site)
        room.sign_in("north")
        room.sweep()

    def _connection(self) -> closing[sqlite3.Connection]:
        return closing(sqlite3.connect(Path(self._folder.name, "turnpost.db")))

    def _last_entries(self) -> dict[str, int]:
        with self.site.database.reading() as session:
            return dict(session.exec(select(Table.id, Table.last_seq)).all())

    def _watch(self, statement: str, rows) -> None:
        self._is_changed |= not statement.lstrip().startswith(("SELECT", "BEGIN", "PRAGMA"))
        for row in rows:
            values = row.values() if isinstance(row, dict) else row
            if any(isinstance(value, str) and "\0" in value for value in values):
                self._faults.append(AssertionError(f"PostgreSQL refuses a NUL: {statement[:90]}"))

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info and record.exc_info[1]
        # A bounce that the site can't explain is meant to be put to its operator.
        if error or record.name != sending_faults.__name__:
            self._faults.append(error or AssertionError(record.getMessage()))

    @contextmanager
    def fresh(self) -> Iterator[Room]:
        """The site as it was built. At the end, it is held to what any input must leave true."""
        if self._is_changed:
            with self._connection() as live:
                self._saved.backup(live)
            # What a process remembers of the tables goes too.
            site = self.site
            vars(site).update(vars(Site(site.settings, site.database, site.wakeups)))
        self._is_changed = False
        self._faults.clear()
        self.room.mails.clear()
        self.room.browser.set_cookie("turnpost", self.cookie)
        logging.getLogger().addHandler(self)
        try:
            with _repeatable("input"):
                try:
                    yield self.room
                finally:
                    for fault in self._faults:
                        raise fault
                if self._is_changed:
                    self._check_tables()
        finally:
            logging.getLogger().removeHandler(self)
        for mail in self.room.mails:
            self._check_mail(mail)

    def _check_tables(self) -> None:
        with self.site.database.reading() as session:
            for table in session.exec(select(Table)).all():
                assert table.status != TableStatus.HALTED, "a table has halted"
                if table.last_seq != self._heads.get(table.id):
                    replay_stored(session, table)

    def _check_mail(self, mail: Mail) -> None:
        head = re.split(rb"(?<=\n)\r?\n", mail.raw, maxsplit=1)[0]
        names = [header.partition(b":")[0].lower() for header in _HEADER.findall(head)]
        is_sound = not _HEADER.sub(b"", head) and len(set(names)) == len(names)
        assert is_sound, "something has started a header"
        assert b"content-type" in names, "something has ended the headers"
        assert max(map(len, mail.raw.splitlines())) <= 998, "a line is too long for SMTP"
        if html := mail.message.get_body(("html",)):
            assert MARKUP not in html.get_content(), "typed markup is live in a mail"
        for owner, link in self.links.items():
            is_theirs = mail.to == self.mails[owner].to
            assert is_theirs or link not in mail.text, "a seat's link has reached someone else"


@cache
def stage() -> Stage:
    return Stage()
