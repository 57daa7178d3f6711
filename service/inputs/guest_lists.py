"""Lists of people as they are pasted: from a mail's header, a spreadsheet or a note."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from service.inputs.addresses import parse_address
from service.inputs.personal_names import is_title

MAX_LIST = 20_000
_WIDE_MARKS = str.maketrans("，、،；؛：（）＜＞＠“”", ',,,;;:()<>@""')
_ADDRESS = re.compile(
    r"""(?:(?<![^\s,;])["']?[^\s,;<>@]+@[^\s,;<>]+ *)?<(?P<bracketed>[^<>]*)>"""
    r"""|(?<![^\s,;:"(\[])(?P<bare>[^\s,;:<>"@()\[\]]*@[^\s,;:<>"()\[\]]*)"""
)
_MAILTO = re.compile(r"mailto:([^\s<>?]*)(?:\?[^\s<>,;\])]*)?", re.I)
_PARTING = re.compile(r'"[^"@]*"|(?P<mark>[,;]|(?<!\S)(?:and|&)(?!\S))')
_HEADING = re.compile(r"[^@\n]{0,200}\b(?:e-?mail|address)\b[^@\n]{0,200}\n", re.I)
_LINE_START = re.compile(r"^ *(?:(?:to|cc|bcc):|\d{1,3}[.)\t])", re.I | re.M)
# In "eve@example,org" the comma parts nothing.
_COMMA_FOR_DOT = re.compile(r"@(?!localhost,)[\w-]+,[a-z]{2,24}\b(?![\w.+-]*@)", re.I)
_ROUND_A_NAME = " \t,;:\"'()[]*•=-–—"


@dataclass
class _Piece:
    """What stands between two commas, or the like."""

    label: str
    address: str = ""
    bracketed: bool = False
    # The mark that ends it, and whether a space follows that.
    mark: str = ""
    spaced: bool = True


def parse_addresses(text: str) -> list[tuple[str, str]]:
    """Each name (perhaps empty) and address, or ValueError.

    A name that stands by itself is refused, since that person's address may have been forgotten.
    """
    if len(text) > MAX_LIST:
        raise ValueError(f"a list of addresses may have {MAX_LIST:,} characters")
    text = _MAILTO.sub(r"\1", text.translate(_WIDE_MARKS)).strip()
    if "@" in text and (heading := _HEADING.match(text)):
        text = text[heading.end() :]
    # A mail program may break the line between a name and its address.
    text = re.sub(r"(?m)((?:^|[,;])[^@\n,;]+)\n(?= *<)", r"\1 ", _LINE_START.sub("", text))
    lines = [(line, list(_pieces(line))) for line in text.splitlines() if line.strip()]
    is_sheet = len(lines) > 1 and all(_is_a_row(pieces) for _, pieces in lines)
    found: dict[str, str] = {}
    for line, pieces in lines:
        for word in filter(_COMMA_FOR_DOT.search, line.split()):
            raise _stray_comma(word)
        is_row = _is_a_row(pieces) and (is_sheet or "\t" in line or _belong_together(pieces))
        for piece in [_as_one(pieces)] if is_row else _with_family_names(pieces):
            if not piece.address:
                raise _no_address(piece.label, line)
            address, label = parse_address(piece.address), piece.label
            found[address] = found.get(address) or ("" if is_title(label) else label)
    return [(label, address) for address, label in found.items()]


def _no_address(label: str, line: str) -> ValueError:
    """Half of "eve,lyn@example.org" or "eve@example.co,uk" is nothing that the writer typed."""
    for word in line.split():
        if word.count("@") == 1 and label in word.strip("<>,;").split(","):
            return _stray_comma(word)
    return ValueError(f"{label[:60]!r} is not a mail address")


def _stray_comma(word: str) -> ValueError:
    shown = word.strip("<>,;")[:100]
    return ValueError(f"{shown!r} is not a mail address, since it has a comma. A dot may be meant")


def _pieces(line: str) -> Iterator[_Piece]:
    start = 0
    for parting in [*(found for found in _PARTING.finditer(line) if found["mark"]), None]:
        pieces = _people_in(line[start : parting.start() if parting else None])
        if pieces and parting:
            pieces[-1].mark, pieces[-1].spaced = parting[0], line[parting.end() :][:1].isspace()
        yield from pieces
        start = parting.end() if parting else start


def _people_in(text: str) -> list[_Piece]:
    """Names stand before their addresses, unless the text starts with an address."""
    found = list(_ADDRESS.finditer(text))
    edges = [0, *(edge for match in found for edge in match.span()), len(text)]
    labels = [_label(text[a:b]) for a, b in zip(edges[::2], edges[1::2], strict=True)]
    if labels[-1] and not labels[0]:
        labels = [*labels[1:], ""]
    people = [
        _Piece(label, (m["bracketed"] or m["bare"] or m[0]).strip("' ").rstrip("."), not m["bare"])
        for label, m in zip(labels, found, strict=False)
    ]
    return people + [_Piece(labels[-1])] * bool(labels[-1])


def _label(text: str) -> str:
    label = " ".join(text.replace('"', " ").split()).strip(_ROUND_A_NAME)
    return label if any(map(str.isalnum, label)) else ""


def _is_a_row(pieces: list[_Piece]) -> bool:
    return len(pieces) > 1 and sum(bool(piece.address) for piece in pieces) == 1


def _belong_together(pieces: list[_Piece]) -> bool:
    """As in "Ann;a@example.org", or "Ann, ann@example.org"."""
    if all(piece.mark == ";" and not piece.spaced for piece in pieces[:-1]):
        return True
    return len(pieces) == 2 and _is_named_by(*sorted(pieces, key=lambda piece: not piece.address))


def _is_named_by(person: _Piece, name: _Piece) -> bool:
    in_address = re.findall(r"[^\W\d_]+", person.address.partition("@")[0].casefold())
    shared = set(in_address) & set(name.label.casefold().split())
    return bool(shared) and not (person.label or name.address)


def _as_one(pieces: list[_Piece]) -> _Piece:
    """A row's cells. Those after the first name may be notes."""
    person = next(piece for piece in pieces if piece.address)
    named = _with_family_names(pieces)[0].label if person.label else ""
    labels = (piece.label for piece in pieces if not is_title(piece.label))
    return _Piece(named or next(filter(None, labels), ""), person.address)


def _with_family_names(pieces: list[_Piece]) -> list[_Piece]:
    """Outlook leaves the comma in "Seat, East <east@example.org>" unquoted."""
    joined: list[_Piece] = []
    for piece in pieces:
        before = joined[-1] if joined and not joined[-1].address else None
        if before and piece.label and before.mark == "," and (piece.bracketed or not piece.address):
            label = f"{before.label}, {piece.label}"
            joined[-1] = _Piece(label, piece.address, piece.bracketed, piece.mark)
        elif before and _is_named_by(piece, before):
            joined[-1] = _Piece(before.label, piece.address)
        else:
            joined.append(piece)
    return joined
