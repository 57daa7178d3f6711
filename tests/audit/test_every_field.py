"""Change each field of an export in turn. Both checkers must refuse every change."""

import copy
import random

import pytest

from service.audit.logfile import BadLog
from service.games import all_games
from tests.support.checker import check_all
from tests.support.exports import verified
from tests.support.files import upload
from tests.support.room import run

pytestmark = pytest.mark.slow

SEATS = ("north", "east", "south", "west")
# Of a field's inner values, such as the hundreds in a deal's transfers.
SAMPLED = 4
GONE = object()
MORE_PLAY = {
    "nomic": ["roll 2d6", "propose enact: Members may dance.", "vote 301 for"],
    "freeform": ["roll 2d6", "roll secretly d6 weather"],
}


def act(room, words):
    result = run("moderate", room.table, *words.split(), "--reason", "a test")
    assert result.exit_code == 0, result.output


def play_a_little(room, game):
    """With talk, a private message, a rollback, a dispute and a checkpoint of the site."""
    room.start(game.name, names=SEATS[: max(game.min_players, min(3, game.max_players))])
    assert room.post("north", "tell east ein Geheimnis ♠").status_code == 200
    for move in MORE_PLAY.get(game.name, ()):
        assert room.move("north", move).status_code == 200, move
    if game.name == "freeform":
        assert upload(room, "north", "say my map", {"map.txt": b"hills"}).status_code == 200
    for step in range(6):
        match = room.match
        if (owed := match.awaited()) and (
            move := match.bot_move(match.questions_for(owed[0])[0], step)
        ):
            room.post(move.seat, move.text, move.key)
        if step == 3:
            assert run("checkpoint").exit_code == 0
            room.post("north", "say oops")
            act(room, f"rollback {len(room.export()) - 2} reshuffle confirm")
    assert room.post("east", "dispute entry 1 It is not as we agreed").status_code == 200


def places(value, path):
    """The path to each value inside this one."""
    inner = (
        value.items()
        if isinstance(value, dict)
        else enumerate(value)
        if isinstance(value, list)
        else ()
    )
    for name, item in inner:
        yield (*path, name), item
        yield from places(item, (*path, name))


def others(value, field, lines, chance):
    """Near misses that keep the value's shape, a value from another entry, and none at all."""
    if isinstance(value, bool):
        yield not value
    elif isinstance(value, int):
        yield value + chance.choice((-1, 1))
    elif isinstance(value, str):
        at = chance.randrange(len(value) or 1)
        yield value[:at] + ("1" if value[at : at + 1] == "0" else "0") + value[at + 1 :]
    elif isinstance(value, list):
        yield [*value, value[0] if value else ["bank", "north", "points", 1, "prize", ""]]
    elif isinstance(value, dict):
        yield value | {"planted": 1}
    if borrowed := [line[field] for line in lines if line.get(field) not in (None, value)]:
        yield chance.choice(borrowed)
    yield "south" if value is None else GONE


def changes(lines, chance):
    fields = sorted({name for line in lines[1:] for name in line})
    for number, line in enumerate(lines):
        for field in fields if number else line:
            inner = list(places(line.get(field), (field,)))
            tried = [((field,), line.get(field)), *chance.sample(inner, min(SAMPLED, len(inner)))]
            for path, value in tried:
                for other in others(value, path[-1] if len(path) == 1 else None, lines, chance):
                    yield (
                        (number, *path),
                        [*lines[:number], changed(line, path, other), *lines[number + 1 :]],
                    )


def changed(line, path, value):
    holder = line = copy.deepcopy(line)
    for name in path[:-1]:
        holder = holder[name]
    if value is GONE:
        del holder[path[-1]]
    else:
        holder[path[-1]] = value
    return line


def passes(lines):
    try:
        verified(lines)
    except BadLog:
        return False
    return True


@pytest.mark.parametrize("finished", [False, True], ids=["running", "finished"])
@pytest.mark.parametrize("game", all_games(), ids=lambda game: game.name)
def test_every_change_is_refused_by_both_checkers(room, game, finished):
    play_a_little(room, game)
    if finished:
        act(room, "end north")
        assert room.post("east", "dispute result I was ahead").status_code == 200
    log = room.export("east" if finished else "north")
    assert passes(log)
    assert any("proof" in line for line in log)

    paths, forgeries = zip(*changes(log, random.Random(game.name)), strict=True)
    original, *verdicts = check_all([log, *forgeries])
    assert original.passed, original.message
    assert len(forgeries) > 300
    assert [path for path, lines in zip(paths, forgeries, strict=True) if passes(lines)] == []
    assert [path for path, verdict in zip(paths, verdicts, strict=True) if verdict.passed] == []
