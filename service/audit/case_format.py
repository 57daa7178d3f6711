"""What the writer and the checker of a case file agree on. It is one page, signed as a whole."""

import hashlib
import html
import re
from collections.abc import Iterable
from typing import Literal

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from jinja2 import UndefinedError

from service.audit.logfile import Line, Strict
from service.engine import listing
from service.engine.match import Match, plain
from service.inputs.plain_text import plain_text
from service.rendering import render

# So that the site's own page for checking takes it.
MAX_BYTES = 10_000_000
SIGNATURE = re.compile(r"<!-- Signature: ([0-9a-f]{128}) -->")


class Facts(Strict):
    """What a case file says of itself, in its head."""

    version: Literal[1]
    release: str
    # Numbers of entries: the complaint, what it is about, and the ruling that stands.
    dispute: int
    entry: int
    ruling: int | None
    # The seat as whom the positions are drawn, or None for a spectator.
    viewer: str | None
    # Whether entries that its reader may see have been sealed, for their size or for a token.
    abridged: bool


def canonical(text: str) -> str:
    """Without what mail programs and editors change unasked: line ends, and spaces before them."""
    return "\n".join(line.rstrip(" \t") for line in re.split(r"\r\n?|\n", text)).strip("\n")


def in_ascii(markup: str) -> str:
    """It then survives being saved in any common encoding."""
    return markup.encode("ascii", "xmlcharrefreplace").decode()


def signed_text(page: str) -> bytes:
    digest = hashlib.sha256(canonical(page).encode()).hexdigest()
    return f"turnpost-case-file:1:{digest}".encode()


def sign(page: str, key: Ed25519PrivateKey) -> str:
    page = canonical(in_ascii(page))
    return f"{page}\n<!-- Signature: {key.sign(signed_text(page)).hex()} -->\n"


def embedded(parts: Iterable[str]) -> str:
    return html.escape("".join(parts), quote=False)


def words_of(line: Line) -> dict[str, str]:
    """By name, each part of an open entry that a case file may show."""
    detail = line.detail or {}
    times = {"at": line.at, "due": detail.get("due"), "received": detail.get("received")}
    words = {
        "seq": line.seq,
        "actor": line.actor,
        "via": detail.get("by", line.via),
        "move": line.move,
        "act": detail.get("act"),
        "note": line.note,
        "reason": detail.get("reason"),
        "files": listing(file.name for file in line.committed_files()),
        **{name: f"{str(at)[:19].replace('T', ' ')} UTC" for name, at in times.items() if at},
    }
    if "disputed" in detail:
        typed = (line.move or "").removeprefix("dispute ")
        words |= {"complaint": typed.removeprefix(f"{detail['disputed']} ")}
        words |= {"disputed": detail["disputed"]}
    if line.is_host("rollback"):
        words["to"] = detail.get("to")
    if isinstance(winners := detail.get("winners"), list):
        words["winners"] = listing(map(str, winners)) or "nobody"
    return {name: plain_text(str(value)) for name, value in words.items() if value}


def drawn(match: Match | None, viewer: str | None) -> str:
    """The position in words. It depends on the game alone, so that a replay gives the same."""
    if not match:
        return "The game had not begun."
    viewer = viewer if viewer in match.dealer.seats else None
    position = {"seat": viewer, "ending": match.result.reason if match.result else None}
    context = {"view": plain(match.view(viewer)), "position": position}
    try:
        text = render(f"games/{match.game.name}/position.txt", **context)
    except UndefinedError:
        # A game from another package may draw on more of its table.
        text = render("games/default/position.txt", **context)
    return plain_text(text).strip() or "There is nothing to draw."
