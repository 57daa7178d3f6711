"""What may be said and shown at a table."""

import re
from collections.abc import Sequence
from dataclasses import replace

from sqlmodel import col, select

from service.commands.table.renaming import RENAME
from service.engine import (
    Choice,
    Command,
    Refusal,
    Text,
)
from service.moderation.after_close import TAKE_DOWN
from service.moderation.context import ActContext
from service.store import contents
from service.store.models import SentFile
from service.tables.moderators import title_of
from service.tables.open_log import log_is_open
from service.tables.titles import checked_title, renaming

_COMMITMENT = re.compile(r"(?!.*\n)(?:.*/files/|(?:file )?)([0-9a-f]{8,64})(?:/.*|\.?)")


def commands(seats: Sequence[str]) -> list[Command]:
    name = Choice("name", seats)
    return [
        Command("mute", "Stop a player's talk.", [name], action=_mute),
        Command("unmute", "Let a player talk again.", [name], action=_unmute),
        Command(
            TAKE_DOWN,
            "Delete a file, given its link or the start of its commitment.",
            [Text("file", example="3fa90c17d2e8", most=1000)],
            warning="The file is deleted for good.",
            action=_take_down,
        ),
        replace(RENAME, action=_rename_table),
    ]


def _mute(context: ActContext, name: str) -> None:
    context.locked.seats[name].muted = True
    context.announce(f"mutes {name}", "act", act="mute", seat=name)


def _unmute(context: ActContext, name: str) -> None:
    context.locked.seats[name].muted = False
    context.announce(f"lets {name} talk again", "act", act="unmute", seat=name)


def _take_down(context: ActContext, file: str) -> None:
    """The log keeps its commitment. Once the log is closed, only its link says why it went."""
    session, named = context.locked.session, _COMMITMENT.fullmatch(file.strip().lower())
    if not named:
        raise Refusal("Give the file's link, or at least 8 digits of its commitment.", field="file")
    carried = select(SentFile).where(
        SentFile.table_id == context.locked.table.id,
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
    who = title_of(context.moderator)
    contents.remove(session, found, f"{who} took it down. Reason: {context.reason}")
    if log_is_open(session, context.locked.table, context.locked.now):
        # Its name may be private, or be what was wrong with it.
        commitment = found[0].commitment
        deed = f"takes down the file {commitment[:12]}"
        context.announce(deed, "act", act=TAKE_DOWN, file=commitment)


def _rename_table(context: ActContext, title: str) -> None:
    wanted = context.locked.table.title = checked_title(title)
    context.announce(renaming(wanted), "act", act="rename", title=wanted)
