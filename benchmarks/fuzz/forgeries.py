"""The export reader, on logs whose hashes were recomputed after they were altered.

An input is a byte for the game, a spare one, and four bytes for each change: the entry, the part
of it, the kind of change, and the new value.
"""

import hmac
import io
import json
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from benchmarks.fuzz.exports import saved
from benchmarks.fuzz.logs import ListedReplay, logs, transfers_in
from service.audit import chain
from service.audit.logfile import BadLog
from service.audit.verify import verify
from service.games import all_games, find_game

_MOST_CHANGES = 6
_BODY = ("seq", "at", "actor", "via", "move", "key", "detail")
_VALUES = (
    *(None, True, False, 0, 1, -1, 2, 3, 5, 8, 12, 20, 2**31, 2**64, -(2**64), 10**4299, 1.5),
    *(float("nan"), float("inf"), [], {}, [[]], [None], {"": {}}, ["north", "north"], ["nobody"]),
    *("", " ", "0", "1", "12", "20", "1000000", "9" * 5000, "²", "on", "off", "classic", "1s"),
    *("\ud800", "\0", "\x1b[2J", "\n", "x" * 100_000, "é", "-", "7", "a b", "NORTH", "to"),
    *("north", "east", "west", "bank", "deck", "dealer", "clock", "host", "*", "table:core"),
    *("open", "join", "start", "close", "draw", "end", "mind", "reseat", "adjust", "rollback"),
    *("resign", "say hello", "desk", "bot", "moderator", "chess", "MAD"),
    *(game.name for game in all_games()),
    json.loads("[" * 400 + "]" * 400),
)


def seeds() -> list[bytes]:
    return [
        bytes([number, 0, entry, entry * 7 % 256, entry + number, entry * 31 % 256])
        for number, log in enumerate(logs().values())
        for entry in range(len(log))
    ]


def run(data: bytes) -> None:
    known = list(logs().values())
    header, *lines = _copied(known[data[0] % len(known)] if data else known[0])
    options = [option.name for option in find_game(header["game"]).options] or ["unknown"]
    for at in range(2, min(len(data) - 3, 2 + 4 * _MOST_CHANGES), 4):
        _change(header, lines, options, *data[at : at + 4])
    try:
        said = "".join(verify(io.BytesIO(saved([header, *rechained(header, lines)]))).findings())
    except BadLog as fault:
        said = str(fault)
    assert said.isprintable(), "the verdict can't be shown as it is"


def _change(header, lines, options, entry: int, part: int, kind: int, choice: int) -> None:
    at, value = entry % len(lines), _copied(_VALUES[choice % len(_VALUES)])
    places = list(_places(lines[at], _BODY[1:]))
    holder, name = places[part % len(places)]
    match kind % 10:
        case 0:
            lines.insert(choice % len(lines), lines.pop(at))
        case 1:
            lines.insert(choice % len(lines), _copied(lines[at]))
        case 2:
            del lines[at]
        case 3 if holder is not lines[at]:
            del holder[name]
        case 4:
            with suppress(KeyError, TypeError):
                lines[0]["detail"]["options"][options[part % len(options)]] = value
        case 5:
            holder[name] = _copied(_true_values()[choice % len(_true_values())])
        case _:
            holder[name] = value
    if name == "game":
        header["game"] = value


def _places(holder, names, depth: int = 0) -> Iterator[tuple]:
    for name in names:
        yield holder, name
        if isinstance(inner := holder[name], dict | list) and depth < 4:
            inside = list(inner) if isinstance(inner, dict) else range(len(inner))
            yield from _places(inner, inside, depth + 1)


@cache
def _true_values() -> list:
    found = [line[name] for log in logs().values() for line in log[1:] for name in _BODY[4:]]
    return list({json.dumps(value): value for value in found}.values())


def rechained(header: dict, lines: list[dict]) -> Iterator[dict]:
    """With the transfers put right too, for as long as the rules play along."""
    previous, replay = chain.genesis(header["table"]), ListedReplay()
    for seq, line in enumerate(lines, start=1):
        body = {name: line[name] for name in _BODY} | {"seq": seq}
        text = json.dumps(body, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        salt = bytes.fromhex(line["salt"])
        commitment = hmac.digest(salt, text.encode(errors="surrogatepass"), "sha256").hex()
        previous = chain.link(previous, commitment)
        try:
            replay.feed(chain.Body(**body))
            transfers = json.loads(json.dumps(transfers_in(replay)))
        except Exception:
            replay, transfers = ListedReplay(), []
        yield line | body | {"commitment": commitment, "hash": previous, "transfers": transfers}


def _copied(value):
    """`copy.deepcopy` runs out of stack on a deeply nested value."""
    return json.loads(json.dumps(value))
