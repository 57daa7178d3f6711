"""`rename table`: give the table a title, or take it away."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import timedelta

from service.clock import Rate
from service.commands.table.context import CommandContext
from service.engine import Command, Line, Refusal, Text
from service.inbox.channel import channel_of
from service.tables.titles import checked_title, is_quoted, renaming

_A_DAY = Rate(5, timedelta(days=1))


@dataclass(frozen=True)
class _Title(Text):
    """A question is chat, unless it is in quotes."""

    def spans(self, line: Line, at: int) -> Iterator[tuple[int, str]]:
        for end, text in super().spans(line, at):
            if not text.endswith("?"):
                yield end, text.removeprefix("to ")

    def settle(self, found: str) -> str:
        found = found[:-1] if is_quoted(found.removesuffix(".")) and found[-1] == "." else found
        checked_title(found)
        return found


# Chat may well open with "title", "rename" or "rename the table", but hardly with these two words.
RENAME = Command(
    "rename table",
    'Give the table a title, or "none".',
    [_Title("title", example='"Friday night"')],
    public=True,
)


def commands() -> list[Command]:
    return [replace(RENAME, action=_rename)]


def _rename(context: CommandContext, title: str) -> None:
    locked, seat, wanted = context.locked, context.seat, checked_title(title)
    amid_talk = locked.match.game.capabilities.reads_prose and channel_of(context.row).free_text
    if amid_talk and wanted and not is_quoted(title):
        raise Refusal("That could be part of the talk. If you mean it, put the title in quotes.")
    if seat.name in locked.match.dealer.books.resigned:
        raise Refusal("You have resigned.")
    if not locked.site.allows(locked.session, {f"rename:{seat.id}": _A_DAY}):
        raise Refusal(f"You may rename the table {_A_DAY.most} times a day.")
    locked.table.title = wanted
    context.tell(f"{seat.name} {renaming(wanted)}.")
    context.done.append(
        f'The table is now called "{wanted}".' if wanted else "It has no title now."
    )
    context.log()
