import copy
import io
import json

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from service.audit.logfile import BadLog
from service.audit.verify import verify
from tests.support.exports import saved
from tests.support.forger import rehash, signed_afresh
from tests.support.room import run


@pytest.fixture
def log(room):
    """A finished game. Entry 6 is talk, 7 a private message and 8 the first move."""
    room.start(options={"hand": "2"})
    room.post("north", "say viel Glück")
    room.post("north", "tell east a secret")
    room.play_to_the_end()
    return room.export()


def test_a_finished_game_verifies_and_replays(room, log):
    verdict = verify(saved(log), [room.latest("north").receipt, room.mails[0].receipt])
    assert verdict.winners == room.match.result.winners
    assert rehash(copy.deepcopy(log)) == log
    assert "@" not in json.dumps(log)


def test_an_export_verifies_however_it_was_saved(log):
    for newline, encoding in [("\r\n", "utf-8-sig"), ("\r\n", "utf-16"), ("\n\n", "utf-8")]:
        assert verify(saved(log, newline, encoding)).winners is not None


def test_a_change_to_any_field_is_caught_at_its_entry(log):
    changes = {
        "at": "2020-01-01T00:00:00.000Z",
        "actor": "west",
        "via": "mail",
        "move": "resign",
        "key": "place-9",
        "detail": {},
        "salt": None,
        "hash": "0" * 64,
        "note": "planted",
        "transfers": [],
        "extra": 1,
    }
    for field, value in changes.items():
        with pytest.raises(BadLog, match="Entry 8 is bad"):
            verify(saved([*log[:8], log[8] | {field: value}, *log[9:]]))


def test_a_dropped_doubled_or_swapped_entry_is_caught(log):
    for lines in (log[:8] + log[9:], log[:8] + log[7:], [*log[:8], log[9], log[8], *log[10:]]):
        with pytest.raises(BadLog, match="Entry 8 is bad"):
            verify(saved(lines))


def test_recomputed_hashes_hide_no_illegal_move_false_secret_or_false_result(log):
    last = len(log) - 1
    forgeries = [
        (9, {"move": log[8]["move"]}, "does not replay"),
        (8, {"via": "bot"}, "No bot plays"),
        (last, {"detail": log[-1]["detail"] | {"secret": "ab" * 32}}, "its secret"),
        (last, {"detail": log[-1]["detail"] | {"winners": []}}, "its result"),
    ]
    for seq, change, fault in forgeries:
        forged = copy.deepcopy(log)
        forged[seq] |= change
        with pytest.raises(BadLog, match=f"Entry {seq} is bad.*{fault}"):
            verify(saved(rehash(forged)))


def test_a_receipt_catches_a_history_cut_short_or_rewritten(room, log):
    rewritten = rehash(copy.deepcopy(log[:6] + log[7:]))
    shorter = [log[0], *(line | {"transfers": None, "draws": None} for line in log[1:-3])]
    for lines in (signed_afresh(room, shorter), signed_afresh(room, rewritten)):
        verify(saved(lines))
        with pytest.raises(BadLog, match="cut short or rewritten"):
            verify(saved(lines), [room.latest("south").receipt])


def test_a_forged_receipt_is_told_from_a_real_one(log):
    with pytest.raises(BadLog, match="not signed"):
        verify(saved(log), [f"{log[3]['hash']}:{'0' * 128}"])


def test_a_live_export_is_unfinished_and_keeps_the_secret(room):
    room.start()
    room.post("north", "tell east a secret")
    assert verify(saved(room.export())).winners is None
    assert '"secret"' not in json.dumps(room.export())

    assert room.export("east")[6]["note"] == "a secret"
    sealed = room.export("south")
    assert {name for name, value in sealed[6].items() if value} == {"seq", "commitment", "hash"}
    assert verify(saved(sealed)).sealed == 1


def test_private_messages_stay_sealed_after_the_end(room, log):
    assert "a secret" not in json.dumps([log, room.export("south")])
    assert verify(saved(room.export("south"))).winners is not None


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (b"", "not a Turnpost log"),
        (b"\x89PNG\r\n\xff", "not a Turnpost log"),
        (b"[" * 100_000, "not a Turnpost log"),
        (b'{"format": "turnpost-log", "version": 99}', "format version 99"),
        (b"x" * 5_000_000, "a line of more than"),
    ],
    ids=range(5),
)
def test_another_kind_of_file_is_refused_with_the_cause(content, fault):
    with pytest.raises(BadLog, match=fault):
        verify(io.BytesIO(content))


@pytest.mark.slow
def test_any_alteration_drop_insertion_or_reordering_is_caught(room, log):
    receipt, places = room.latest("north").receipt, st.integers(1, len(log) - 1)
    values = st.none() | st.integers(0, 99) | st.text(max_size=4) | st.just([]) | st.just({})

    @settings(max_examples=150)
    @given(
        st.sampled_from(["alter", "drop", "insert", "swap"]),
        places,
        places,
        st.sampled_from(sorted(log[1])),
        values,
    )
    def tamper(change, here, there, field, value):
        lines = list(log)
        if change == "alter":
            lines[here] = log[here] | {field: value}
        elif change == "drop":
            del lines[here]
        elif change == "insert":
            lines.insert(here, log[there])
        else:
            lines[here], lines[there] = log[there], log[here]
        assume(lines != log)
        with pytest.raises(BadLog):
            verify(saved(lines), [receipt])

    tamper()


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        ("UPDATE entry SET actor = 'west' WHERE seq = 6", "Entry 6 is bad"),
        ("UPDATE transfer SET amount = 2 WHERE seq = 6", "its transfers"),
        ("UPDATE game_table SET last_seq = 7", "its last entry"),
        (
            "UPDATE game_table SET checkpoint = replace(checkpoint, '\"turns\":1', '\"turns\":2')",
            "checkpoint",
        ),
        ("UPDATE game_table SET checkpoint = '{'", "can't be loaded"),
    ],
)
@pytest.mark.slow
def test_audit_finds_damage_in_the_database(room, turn, damage, fault):
    room.move(room.mover)
    assert run("audit").stdout == "1 of 1 tables are sound.\n"
    with room.site.database.writing() as session:
        for statement in (
            "DROP TRIGGER entry_no_update",
            "DROP TRIGGER transfer_no_update",
            damage,
        ):
            session.connection().exec_driver_sql(statement)
    result = run("audit")
    assert (result.exit_code, fault in result.stdout) == (1, True)
