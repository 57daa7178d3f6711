"""A table's title: what its people call it."""

from service.engine import Refusal
from service.inputs.addresses import without_addresses
from service.inputs.plain_text import plain_text
from service.tables.tokens import redact

MAX_TITLE = 60
_QUOTES = ('""', "''", "“”", "‘’", "„“", "«»")
_NO_TITLE = ("", "none")


def is_quoted(text: str) -> bool:
    return len(text) > 1 and text[0] + text[-1] in _QUOTES and text[-1] not in text[1:-1]


def checked_title(typed: str) -> str | None:
    """On one line, and without any quotes round it. Nothing, or "none", gives no title."""
    title = " ".join(plain_text(typed).split())
    title = title[1:-1].strip() if is_quoted(title) else title
    if len(title) > MAX_TITLE:
        raise Refusal(
            f"A title may have {MAX_TITLE} characters, and this has {len(title)}.", field="title"
        )
    # Spectators see it, and a change of it stays in the log for good.
    if without_addresses(redact(title)) != title:
        raise Refusal("A title can't hold a mail address or a seat's link.", field="title")
    return None if title.lower() in _NO_TITLE else title


def titled(title: str | None, text: str) -> str:
    """Words about a table, behind its title. The quotes show which words are a user's."""
    return f'"{title}" - {text}' if title else text


def renaming(title: str | None) -> str:
    """What someone is said to do, in the event that tells of it."""
    return f'renames the table "{title}"' if title else "takes the table's title away"
