"""A moderator's commands. Each has a reason, is logged, and is told to every player."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlmodel import col, select

from service.audit.replay import ENDED
from service.audit.stored_log import new_replay
from service.commands.table import substitutes
from service.commands.table.addresses import one_person
from service.commands.table.membership import require_open_door
from service.commands.table.renaming import RENAME
from service.engine import (
    EVERYONE,
    NUMBER_WORDS,
    Choice,
    Command,
    Many,
    Number,
    Refusal,
    Text,
    counted,
    listing,
)
from service.engine.durations import parse_duration
from service.notify import subscribing
from service.notify.invitations import invite_again, namesake, unseated
from service.notify.mailing_list import checked_list
from service.notify.queue import OwedUpdate
from service.notify.vacancies import announce_vacancy
from service.store import contents
from service.store.models import LogEntry, Seat, SentFile, TableEvent, TableStatus, Via
from service.tables.agreements import forget_consent
from service.tables.archive import mark_undone
from service.tables.checkpoints import number_papers
from service.tables.followed_lists import FORM, checked_terms
from service.tables.locked_table import LockedTable
from service.tables.orders import Orders, default_text
from service.tables.pauses import start_clock, stop_clock
from service.tables.seats import checked_address
from service.tables.titles import checked_title, renaming

_MOST = 1_000_000
TAKE_DOWN = "take down"
_COMMITMENT = re.compile(r"(?:.*/files/|(?:file )?)([0-9a-f]{8,64})(?:/.*|\.?)")
_AROUND_A_TIME = ("by", "for", "more", "extra", "further", "please")
_NUMERALS = {word: str(n) for n, word in enumerate(NUMBER_WORDS)} | {
    "a": "1",
    "an": "1",
    "another": "1",
}


def commands(seats: Sequence[str]) -> list[Command]:
    """Each is carried out by the method of `ModeratorCommands` that has its verb for a name."""
    name, entry = Choice("name", seats), Number("entry", 1, 10**9)
    switches = Many("choices", ["reshuffle", "confirm"], optional=True)
    return [
        Command("pause", "Stop the game and its clock."),
        Command("resume", "End a pause."),
        Command("retry", "Set a halted table going again."),
        Command(
            "extend",
            "Give a player, or all, more time.",
            [
                Choice("name", [*seats, "all"]),
                Text("time", example="2d", label="Time, such as 2 days"),
            ],
            warning="Time that is given can't be taken back.",
        ),
        Command(
            "offer",
            'Ask someone to take over a seat. The address "nobody" takes the offer back.',
            [name, Text("address", example="friend@example.org")],
        ),
        Command(
            "replace",
            "Give a seat to someone else at once, without asking them.",
            [name, Text("address", example="friend@example.org")],
            warning="The player loses the seat, and the newcomer sees all its secrets.",
        ),
        Command(
            "reinvite",
            "Invite again someone who has not accepted. Add an address to correct theirs.",
            [Text("whom", example="NAME friend@example.org", most=400)],
            aliases=("invite again",),
        ),
        Command(
            "remove",
            "Resign for a player.",
            [name],
            warning="They are out of the game, and all are told.",
        ),
        Command(
            "move",
            'Move for a seat. While sealed, only "default".',
            [name, Text("move", example="default")],
            warning="It is played at once, in the player's place.",
        ),
        Command(
            "adjust", "Add points, or take them away.", [name, Number("points", -_MOST, _MOST)]
        ),
        Command("mute", "Stop a player's talk.", [name]),
        Command("unmute", "Let a player talk again.", [name]),
        Command(
            "end",
            "End the game, with these winners or none.",
            [Many("winners", seats, optional=True)],
            warning="The game ends for everyone, and can't be opened again.",
        ),
        Command(
            "rollback",
            "Go back to just after an entry.",
            [entry, switches],
            aliases=("roll back",),
            warning="Every move after that entry is undone, for all the players.",
        ),
        Command(
            "copy",
            'Copy a nomic\'s public events to a mailing list, or "off".',
            [Text("address", example="list@example.org")],
        ),
        Command(
            "follow",
            f"Subscribe to a mailing list, and act on members' posts to it: {FORM}.",
            [Text("terms", example="list@example.org", most=1000)],
        ),
        Command(
            "unfollow",
            "Leave such a list.",
            [Text("address", example="list@example.org", most=400)],
        ),
        Command(
            TAKE_DOWN,
            "Delete a file, given its link or the start of its commitment.",
            [Text("file", example="3fa90c17d2e8", most=1000)],
            warning="The file is deleted for good.",
        ),
        RENAME,
        Command(
            "unseal",
            "See the secrets of the live game.",
            warning="Every player is told, and what you have seen can't be unseen.",
        ),
        Command(
            "rule",
            "Settle the dispute at an entry. The reason is the ruling.",
            [entry],
            aliases=("rule on",),
        ),
    ]


@dataclass
class ModeratorCommands:
    locked: LockedTable
    moderator: Seat
    reason: str

    def _announce(self, deed: str, verb: str, **detail: Any) -> None:
        self._tell(deed)
        self.locked.log.append(verb, {**detail, "reason": self.reason}, actor=self.moderator.name)
        self.locked.store_effects()

    def _tell(self, deed: str) -> None:
        # Players whose seats a bot minds, or whom this act removes, hear of it too.
        self.locked.notify_even_if_bot.update(self.locked.match.dealer.contenders)
        who = "The operator" if self.moderator.player_id is None else "The moderator"
        self.locked.match.dealer.tell(
            f"{who} {deed}. Reason: {self.reason}", to=EVERYONE, urgent=True
        )

    def _require_a_neutral(self, deed: str) -> None:
        if self.moderator.dealt_in:
            raise Refusal(f"You play at this table, so only the operator can {deed}.")

    def pause(self) -> None:
        if self.locked.table.status != TableStatus.PLAYING:
            raise Refusal("The clock is stopped already.")
        self._announce("pauses the table", "act", act="pause")
        stop_clock(self.locked, TableStatus.PAUSED, "No deadline runs until the pause is ended.")

    def resume(self) -> None:
        if self.locked.table.status == TableStatus.PLAYING:
            raise Refusal("The table is neither paused nor halted.")
        self._announce("sets the table going again", "act", act="resume")
        start_clock(self.locked, "Deadlines go on from where they stopped.")

    retry = resume

    def extend(self, name: str, time: str) -> None:
        try:
            words = [word for word in time.lower().split() if word not in _AROUND_A_TIME]
            by = parse_duration(" ".join(_NUMERALS.get(word, word) for word in words) or time)
        except ValueError as error:
            raise Refusal(f"{error}.", field="time") from None
        deadlines = self.locked.deadlines
        theirs = {
            (row.seat, row.key): by for row, _ in deadlines.running() if name in (row.seat, "all")
        }
        if not theirs:
            raise Refusal(f"No deadline is running for {name}.", field="name")
        self._announce(f"gives {name} more time", "act", act="extend")
        deadlines.extend(theirs, "the moderator's decision")

    def offer(self, name: str, address: str) -> None:
        self._require_a_neutral("offer a seat")
        locked, seat, address = self.locked, self.locked.seats[name], address.removeprefix("to ")
        if address.lower() == "nobody":
            substitutes.withdraw_as_moderator(locked, seat, self.moderator)
            deed = f"no longer offers the seat of {name}"
        elif substitutes.offer_seat(
            locked, seat, one_person(locked.site, address)[1], moderator=self.moderator
        ):
            deed = f"offers the seat of {name} to a substitute, who has yet to accept"
        else:
            raise Refusal("That address has been asked already, and has not answered yet.")
        self._announce(deed, "act", act="offer", seat=name)

    def replace(self, name: str, address: str) -> None:
        # A substitute learns the seat's secrets, so a rival must not be the one to pick them.
        self._require_a_neutral("replace a player")
        seat, email = self.locked.seats[name], one_person(self.locked.site, address)[1]
        substitutes.replace_at_once(self.locked, seat, email, self.moderator)
        self._announce(f"has replaced {name}", "act", act="replace", seat=name)

    def reinvite(self, whom: str) -> None:
        site, session, table = self.locked.site, self.locked.session, self.locked.table
        name, *rest = whom.rstrip(".").split()
        if not (seat := namesake(session, table, name)):
            awaited = listing(unseated(session, table)) or "nobody"
            raise Refusal(
                f"Start with the name of someone who has not accepted: {awaited}. For a player who "
                'has a seat, use "replace NAME ADDRESS".',
                field="whom",
            )
        require_open_door(self.locked)
        before, address = seat.player_id, rest[-1].strip("<>") if rest else None
        invite_again(site, session, table, seat, address, "The moderator")
        where = "" if seat.player_id == before else ", at another address"
        self._announce(f"invites {seat.name} again{where}", "act", act="reinvite", seat=seat.name)

    def remove(self, name: str) -> None:
        move = self.locked.match.understand(name, "resign", [])
        self._tell(f"removes {name}")
        # Otherwise they could simply join again.
        self.locked.seats[name].muted |= self.locked.match.game.capabilities.members_return
        self.locked.play(move, Via.MODERATOR, {"reason": self.reason})
        announce_vacancy(self.locked, self.locked.seats[name])

    def move(self, name: str, move: str) -> None:
        match = self.locked.match
        questions = match.questions_for(name)
        if move.lower().rstrip(".") == "default":
            owed = [question for question in questions if question.ask.default]
            if not owed:
                raise Refusal(f"{name} owes no answer.")
            move = default_text(match, self.locked.seats[name], owed[0]) or ""
        elif not self.moderator.unsealed:
            # Whether a move is legal says what the seat holds.
            raise Refusal(
                f'While the game is sealed to you, only "move {name} default" can be played.'
            )
        played = match.understand(name, move, [question.key for question in questions])
        if not played.question or played.note:
            raise Refusal("A moderator makes moves in the game, and does not speak for a player.")
        self._announce(f"moves for {name}", "act", act="move", seat=name)
        self.locked.play(played, Via.MODERATOR, {"reason": self.reason})

    def adjust(self, name: str, points: int) -> None:
        self.locked.match.adjust(name, points)
        deed = (
            f"gives {name} {counted(points, 'point')}"
            if points > 0
            else f"takes {-points} from {name}"
        )
        self._announce(deed, "adjust", seat=name, points=points)

    def mute(self, name: str) -> None:
        self.locked.seats[name].muted = True
        self._announce(f"mutes {name}", "act", act="mute", seat=name)

    def unmute(self, name: str) -> None:
        self.locked.seats[name].muted = False
        self._announce(f"lets {name} talk again", "act", act="unmute", seat=name)

    def end(self, winners: Sequence[str] | None) -> None:
        self.locked.match.end(winners or [], ENDED)
        self._announce("ends the game", "end", winners=list(winners or []))

    def copy(self, address: str) -> None:
        table, address = self.locked.table, address.removeprefix("to ")
        table.list_address = checked_list(
            self.locked.match.game, None if address == "off" else address
        )
        table.listed_event = table.last_event
        deed = f"has public events copied to {table.list_address or 'no mailing list'}"
        self._announce(deed, "act", act="copy")

    def follow(self, terms: str) -> None:
        locked = self.locked
        followed = subscribing.follow(
            locked.site, locked.session, locked.table, checked_terms(terms)
        )
        deed = f"has the table follow a list. {subscribing.announcement(followed).rstrip('.')}"
        self._announce(deed, "act", act="follow")

    def unfollow(self, address: str) -> None:
        locked, address = self.locked, checked_address(address.rstrip("."))
        subscribing.unfollow(locked.site, locked.session, locked.table, address)
        self._announce(f"has the table leave {address}", "act", act="unfollow")

    def take_down(self, file: str) -> None:
        """The log keeps its commitment. Once the log is closed, only its link says why it went."""
        session, named = self.locked.session, _COMMITMENT.fullmatch(file.strip().lower())
        if not named:
            raise Refusal(
                "Give the file's link, or at least 8 digits of its commitment.", field="file"
            )
        carried = select(SentFile).where(
            SentFile.table_id == self.locked.table.id,
            col(SentFile.commitment).startswith(named[1]),
            col(SentFile.seq).is_not(None),
            col(SentFile.removed).is_(None),
        )
        found = session.exec(carried.limit(2).with_for_update()).all()
        if len(found) != 1:
            raise Refusal(
                f"{'More than one' if found else 'No'} file that is kept at this table has a "
                f"commitment that starts with {named[1]}."
            )
        contents.remove(session, found, f"A moderator took it down. Reason: {self.reason}")
        if not self.locked.match.result:
            # Its name may be private, or be what was wrong with it.
            commitment = found[0].commitment
            deed = f"takes down the file {commitment[:12]}"
            self._announce(deed, "act", act=TAKE_DOWN, file=commitment)

    def rename_table(self, title: str) -> None:
        wanted = self.locked.table.title = checked_title(title)
        self._announce(renaming(wanted), "act", act="rename", title=wanted)

    def unseal(self) -> None:
        self._require_a_neutral("unseal the game")
        self.moderator.unsealed = True
        self._announce("unseals the game, and can now see every hand and mail", "act", act="unseal")

    def rule(self, entry: int) -> None:
        found = self.locked.session.get(LogEntry, (self.locked.table.id, entry))
        if not found or found.via != Via.DESK or not found.move.startswith("dispute"):
            raise Refusal(f"Entry {entry} is not a dispute.", field="entry")
        self._announce(f"rules on the dispute of {found.actor}", "act", act="rule", dispute=entry)

    def rollback(self, entry: int, choices: Sequence[str] | None) -> None:
        locked, reshuffle = self.locked, "reshuffle" in (choices or ())
        # Even the warning says who has been told something in private.
        self._require_a_neutral("roll back")
        replay = new_replay(locked.session, locked.table, locked.match)
        replay.started_at = _entry_of_the_deal(locked)
        replay.check_rollback(entry, locked.table.last_seq)
        told = listing(_told_in_private(locked, entry)) or "nobody"
        seen = f"Told something private since: {told}."
        if "confirm" not in (choices or ()):
            raise Refusal(
                f'{seen} To go on, send it again with "confirm". Add "reshuffle" too if what was '
                "undrawn should not come out as it did.",
                tapped=f"{seen} To go on, tick confirm. Tick reshuffle too if what was undrawn "
                "should not come out as it did.",
                field="choices",
            )
        number_papers(locked.session, locked.table)
        locked.match.become(
            replay.rolled_back(entry, locked.table.last_seq + 1 if reshuffle else 0)
        )
        locked.table.checkpoint = None
        _void_what_waits(locked)
        dice = "What was undrawn is reshuffled." if reshuffle else "The dice go back too."
        locked.match.dealer.tell(
            f"All play after entry {entry} is undone. {dice} {seen}", to=EVERYONE
        )
        self._announce("rolls the game back", "rollback", to=entry, reshuffle=reshuffle)
        mark_undone(locked.session, locked.table)
        locked.resign_deleted_accounts()


def _entry_of_the_deal(locked: LockedTable) -> int:
    deal = select(LogEntry.seq).where(
        LogEntry.table_id == locked.table.id, LogEntry.via == Via.HOST, LogEntry.move == "start"
    )
    return locked.session.exec(deal.order_by(col(LogEntry.seq)).limit(1)).one()


def _told_in_private(locked: LockedTable, after: int) -> list[str]:
    """By the game itself. Talk and a player's own settings hide no card."""
    moves = select(LogEntry.seq).where(
        LogEntry.table_id == locked.table.id, col(LogEntry.key).is_not(None)
    )
    told = select(TableEvent.audience).where(
        TableEvent.table_id == locked.table.id,
        TableEvent.seq > after,
        col(TableEvent.seq).in_(moves),
    )
    audiences = set(locked.session.exec(told.distinct()))
    return [name for name in locked.seats if name in audiences]


def _void_what_waits(locked: LockedTable) -> None:
    for mail in locked.cancel_pending(locked.seats.values(), "The game was rolled back."):
        # Its news goes in the next mail, since some of it, such as an unsealing, still stands.
        reader = locked.session.get_one(Seat, mail.seat_id)
        reader.mailed_event = min(
            reader.mailed_event, OwedUpdate.model_validate_json(mail.letter).after
        )
    forget_consent(locked)
    for seat in locked.seats.values():
        Orders.of(seat).model_copy(update={"queued": []}).save(seat)
