"""The export of a running nomic is replayed, as far as it is public."""

import gzip
import json
from pathlib import Path

import pytest

from service.audit.logfile import BadLog
from tests.support.exports import verified
from tests.support.forger import rehash, signed_afresh, unsigned
from tests.support.running import Running
from tests.support.stored import sql

pytestmark = pytest.mark.slow
OLD = Path(__file__).parents[1] / "releases" / "0.1.0" / "exports"
AMEND = "north: propose amend 101: Tea is at five."
BALLOTS = ("north: vote for 301", "east: vote for 301", "south: vote against 301")
CLOSE = "clock: end vote 301"
POOKER = ("north: join pooker", "east: join pooker")


def words(lines):
    return "\n".join(verified(lines).findings())


def assert_refused(table, lines, seq, fault):
    with pytest.raises(BadLog, match=f"Entry {seq} is bad: .*{fault}"):
        verified(signed_afresh(table.room, rehash(lines)))


def trade(table):
    yours, theirs = (table.room.match.view(seat).pooker.hand for seat in ("north", "east"))
    card = next(card for card in yours if card != theirs[0])
    return table.play(f"north: offer east {card} for {theirs[0]}", "east: accept 1")


def test_the_verdict_counts_what_was_replayed_and_gives_what_the_pages_should_show(room):
    table = Running(room)
    before = table.fingerprint
    table.play(AMEND, *BALLOTS, CLOSE, "east: tell south hush", "west: roll 2 d 6")
    verdict = words(table.export("west"))
    assert (
        "Every public move replays, with 3 public ballots, 1 decision and 1 rule change." in verdict
    )
    assert "these points: north 10, east 0, south 0, west 0" in verdict
    assert "The site's ledger and archive agree with the replay" in verdict
    assert table.fingerprint != before
    assert table.fingerprint in verdict
    assert table.fingerprint in room.browser.get(f"/t/{table.table}/ruleset").text


@pytest.mark.parametrize(
    ("edit", "fault"),
    [
        ("transfer SET amount = 400", "ledger has .*400.* the replay comes to .*10"),
        ("paper SET facts = replace(facts, 'south (3)', 'south (2)')", r"archive has .*south \(2"),
        ("paper SET facts = replace(facts, 'at five', 'at six')", "archive has .*at six"),
        ("paper SET undone = 1", "archive has nothing"),
    ],
)
def test_a_site_whose_books_have_been_edited_is_refused_at_that_entry(room, edit, fault):
    table = Running(room)
    seq = table.play(AMEND, *BALLOTS, CLOSE)
    table.play("west: roll 2 d 6")
    for (trigger,) in sql(room, "SELECT name FROM sqlite_master WHERE type = 'trigger'"):
        sql(room, f"DROP TRIGGER {trigger}")
    sql(room, f"UPDATE {edit} WHERE seq = {seq}")
    assert_refused(table, table.export("west"), seq, fault)


def test_no_part_of_what_is_public_can_be_changed_dropped_or_added(room):
    table = Running(room, pooker="on", starting_points=5, secret_votes="on")
    table.play(*POOKER, AMEND, *BALLOTS, CLOSE, "east: call for judgement It is late.")
    trade(table)
    table.play("east: tell south hush")
    text, tried = json.dumps(table.export("west")), 0
    for seq, line in enumerate(json.loads(text)[1:], start=1):
        public = line.get("public", {})
        lies = [{**public, "more": 1}, {**public, "given": {**public.get("given", {}), "x": 1}}]
        lies += [{name: public[name] for name in public if name != left} for left in public]
        lies += [{**public, name: [0]} for name in public]
        for lie in lies:
            lines = json.loads(text)
            lines[seq]["public"] = lie or None
            # A ballot that is given as nothing shows when the count no longer adds up.
            assert_refused(table, lines, r"\d+" if not lie else seq, "")
            tried += 1
    assert tried > 50


@pytest.mark.parametrize("claims", [True, False])
@pytest.mark.parametrize(
    ("forgery", "fault"),
    [
        ({"move": "vote for 999"}, "no vote on proposal 999"),
        ({"actor": "centre"}, "centre has no seat"),
        ({"via": "bot"}, "No bot plays"),
        ({"via": "clock"}, "does not replay"),
    ],
)
def test_an_illegal_move_or_a_forged_actor_is_refused_in_a_rebuilt_chain(
    room, claims, forgery, fault
):
    table = Running(room)
    seq = table.play(AMEND, BALLOTS[0])
    lines = table.export("west")
    lines[seq] |= forgery
    forged = signed_afresh(room, rehash(lines)) if claims else unsigned(rehash(lines))
    with pytest.raises(BadLog, match=f"Entry {seq} is bad: .*{fault}"):
        verified(forged)


def test_a_judge_is_taken_on_trust_only_if_eligible(room):
    table = Running(room)
    seq = table.play("east: call for judgement It is late.")
    lines = table.export("west")
    assert "site's word: who was drawn as a judge (1)." in words(lines)
    lines[seq]["public"]["given"]["judge 1"] = "east"
    assert_refused(table, lines, seq, "east can't be drawn")


@pytest.mark.parametrize(
    ("reader", "ayes", "noes"), [("west", 9, 3), ("west", 5, 3), ("west", 12, -3), ("south", 9, 0)]
)
def test_a_secret_count_must_be_one_that_the_ballots_could_give(room, reader, ayes, noes):
    table = Running(room, secret_votes="on")
    seq = table.play(AMEND, *BALLOTS, CLOSE)
    lines = table.export(reader)
    assert lines[seq]["public"]["given"] == {"count 301": {"ayes": 6, "noes": 3}}
    assert "the count of a secret vote (1)" in words(lines)
    lines[seq]["public"]["given"]["count 301"] = {"ayes": ayes, "noes": noes}
    assert_refused(table, lines, seq, "can't come to the count")


def test_the_operators_export_has_the_secret_ballots_and_so_takes_no_count_on_trust(room):
    table = Running(room, secret_votes="on")
    seq = table.play(AMEND, *BALLOTS, CLOSE)
    lines = table.export()
    assert "site's word:" not in words(lines)
    lines[seq - 1]["move"] = "vote for 301"
    assert_refused(table, lines, seq, "FOR 6, AGAINST 3.* FOR 9, AGAINST 0")


def test_a_secret_vote_waits_on_a_sealed_condition_and_is_decided_in_its_turn(room):
    table = Running(room, secret_votes="on", quorum=1)
    hanging = "vote on {}: for if {} is adopted, otherwise against"
    table.play(AMEND, *(f"east: propose enact: Rule {word}." for word in ("two", "three")))
    table.play(f"north: {hanging.format(301, 302)}", f"east: {hanging.format(302, 303)}")
    table.play("south: vote for 303", CLOSE, "clock: end vote 302", "east: tell north hush")
    assert "that a secret vote hangs on a condition (2)" in words(table.export("west"))
    table.play("clock: end vote 303")
    assert verified(table.export("west")).books["points"]["east"] == 20


def test_an_open_vote_that_is_sealed_beside_a_secret_one_is_replayed(room):
    table = Running(room, quorum=1)
    table.play("north: propose set secret votes: on", "east: propose enact: Be kind.")
    table.play("north: vote for 301", CLOSE, "south: propose enact: Be brief.")
    table.play("north: vote for 302", "east: endorse north on 302")
    seq = table.play("south: vote on 302: against unless east votes against, otherwise present")
    table.play("clock: end vote 302")
    lines = table.export("west")
    assert lines[seq]["move"] is None
    assert "4 public ballots, 2 decisions" in words(lines)
    lines[seq]["public"]["given"]["open vote"] = ["south", "give 1 point to east"]
    assert_refused(table, lines, seq, "does not replay")


def test_a_sealed_entry_cannot_pass_for_a_vote_where_none_is_secret(room):
    table = Running(room)
    seq = table.play(AMEND, "east: tell north hush")
    lines = table.export("west")
    lines[seq]["public"] = {"given": {"open vote": ["south", "vote FOR 301"]}}
    assert_refused(table, lines, seq, "would not have been sealed")


def test_a_secret_election_is_replayed_from_its_rounds_with_any_lot(room):
    table = Running(room, secret_votes="on", officers="Herald")
    table.play(*(f"{name}: nominate myself for Herald" for name in ("north", "east", "south")))
    ballots = {"north": "north", "east": "east then north", "south": "south then north"}
    table.play("clock: end nominations 1")
    seq = table.play(
        *(f"{seat}: elect {names} as Herald" for seat, names in ballots.items()),
        "clock: end election 1",
    )
    for reader in (None, "north", "west"):
        lines = table.export(reader)
        assert verified(lines).rolls
    lines[seq]["public"]["given"]["rounds 1"][0][0][1] += 3
    assert_refused(table, lines, seq, "can't come to the rounds")


def test_pooker_pays_fees_and_prizes_in_points_while_its_cards_stay_sealed(room):
    table = Running(room, pooker="on", starting_points=5, packs=1)
    table.play(*POOKER)
    seq = trade(table)
    points = {"north": 4, "east": 4, "south": 5, "west": 5, "dealer": 2}
    for reader in (None, "east", "west"):
        assert verified(table.export(reader)).books == {"points": points}
    table.play(*["clock: end round"] * 5, "north: declare", "east: show best", "clock: show best")
    verdict = verified(lines := table.export("west"))
    assert verdict.books == room.match.standings() != {"points": points}
    assert "a trade in Pooker (1); that cards shown in Pooker were held" in words(lines)
    lines[seq]["public"]["given"]["trade"] = ["south", "east"]
    assert_refused(table, lines, seq, "can't have traded")
    lines = table.export("west")
    lines[-1]["move"] = "show AS AS"
    assert_refused(table, lines, len(lines) - 1, "does not replay")


def test_a_sealed_entry_may_keep_one_member_active_and_no_more(room):
    table = Running(room, silence=1)
    table.play("clock: send report 1", "east: tell north hush")
    seq = table.play("clock: send report 2")
    table.play("south: tell north hush")
    lines = table.export("west")
    assert lines[seq]["public"]["given"] == {"silent": ["north", "south", "west"]}
    assert "that a member was active, by a sealed entry (2)" in words(lines)
    lines[seq]["public"]["given"]["silent"].pop()
    assert_refused(table, lines, seq, "Too few entries are sealed")


def test_games_that_differ_only_in_secrets_give_a_reader_the_same(room):
    def seen(secret, talker, sides):
        table = Running(room, secret=secret, pooker="on", starting_points=5, secret_votes="on")
        table.play(*POOKER, AMEND, f"{talker}: tell south {secret}")
        trade(table)
        hand = room.match.view(talker).pooker.hand
        table.play(f"{talker}: offer {({'north', 'east'} - {talker}).pop()} {hand[0]} for 2C")
        table.play(*(f"{seat}: vote {side} 301" for seat, side in sides.items()))
        before_the_close = table.export("west")
        table.play("north: vote for 301", "east: vote for 301", "south: vote for 301", CLOSE)
        lines = [*before_the_close[1:], *table.export("west")[1:]]
        return [(line["actor"], line["move"], line.get("public")) for line in lines]

    one = seen(1, "north", {"north": "for", "east": "for", "south": "against"})
    assert one == seen(2, "east", {"north": "against", "east": "present", "south": "against"})


def test_a_rollback_takes_back_rules_points_and_draws(room):
    table = Running(room, version=1)
    before, seq = table.fingerprint, table.play(AMEND)
    table.play(*BALLOTS, CLOSE, "east: call for judgement It is late.", "west: roll 1 d 6")
    table.moderate(f"rollback {seq} confirm reshuffle")
    table.play("east: call for judgement It is late.", "west: roll 1 d 6")
    verdict = words(table.export("west"))
    assert before in verdict
    assert "north 0, east 0" in verdict


def test_a_nomic_replays_across_its_upgrade_to_rules_version_2(room):
    table = Running(room, version=1, secret_votes="on", quorum=1)
    table.play("north: propose upgrade", AMEND, "east: vote for 302", *BALLOTS, CLOSE)
    table.play("south: vote on 302: for if east votes for, otherwise against")
    table.play("clock: end vote 302")
    for reader in (None, "south", "west"):
        assert verified(table.export(reader)).books["points"]["north"] == 20


def test_an_export_runs_no_rules_and_so_outlasts_a_fault_in_them(room, monkeypatch):
    table = Running(room)
    table.play(AMEND, *BALLOTS, CLOSE)
    whole = table.export("west")
    monkeypatch.setattr(type(room.match.game), "turn", None)
    assert table.export("west") == whole


def test_a_won_game_whose_closing_entry_is_cut_off_does_not_pass_as_running(room):
    table = Running(room, winning_score=10)
    table.play(AMEND, *BALLOTS, CLOSE)
    header, *entries = unsigned(table.export())
    cut = [line | {"transfers": None} for line in entries[:-1]]
    with pytest.raises(BadLog, match="the closing entry has been cut off"):
        verified([header, *cut])


@pytest.mark.parametrize("name", ["nomic", "nomic-for-east"])
def test_an_export_from_the_first_release_is_replayed(name):
    text = gzip.decompress((OLD / f"{name}.jsonl.gz").read_bytes())
    lines = list(map(json.loads, text.splitlines()))
    assert "Every public move replays, with 4 public ballots, 1 decision" in words(lines)
    lines[16]["move"] = "vote for 412"
    with pytest.raises(BadLog, match="Entry 16 is bad"):
        verified(rehash(lines))


@pytest.mark.parametrize(
    ("moves", "why"),
    [
        (["east: call for judgement It is late."], "the judge of case 1 is drawn from the secret"),
        ([AMEND, BALLOTS[0]], "a secret vote is open"),
        ([*POOKER, "north: tell east a", "north: tell east b"], "it may be a trade"),
    ],
)
def test_a_log_that_gives_nothing_says_where_its_replay_stops_and_why(room, moves, why):
    table = Running(room, version=1, pooker="on", starting_points=5, secret_votes="on")
    seq = table.play(*moves)
    table.play("west: roll 1 d 6")
    lines = unsigned(table.export("west"))
    assert f"Every public move before entry {seq} replays" in words(lines)
    assert f"from entry {seq} on, where the replay had to stop: {why}" in words(lines)
    assert verified(lines).books == {}
    lines[-1]["actor"] = "centre"
    with pytest.raises(BadLog, match="centre has no seat"):
        verified(rehash(lines))


def test_a_game_that_cannot_be_replayed_while_it_runs_has_no_public_field(room):
    room.start()
    lines = room.export()
    lines[-1]["public"] = {"transfers": [["bank", "north", "points", 400, "prize", ""]]}
    with pytest.raises(BadLog, match="which no replay of this log can check"):
        verified(signed_afresh(room, lines))
