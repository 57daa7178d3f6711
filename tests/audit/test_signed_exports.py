"""What the chain does not cover, and what a verdict says of it."""

import copy

import pytest

from service.audit.logfile import BadLog
from tests.support import freeform
from tests.support.checker import check
from tests.support.exports import verified
from tests.support.forger import rehash, signed_afresh, unsigned
from tests.support.room import run

pytestmark = pytest.mark.slow


@pytest.fixture
def live(room):
    room.start("pooker")
    room.post("north", "tell east a secret")
    room.move("north")
    return room.export("east")


@pytest.fixture
def finished(room, live):
    for act in ("adjust north 40", "end north"):
        assert run("moderate", room.table, *act.split(), "--reason", "a test").exit_code == 0
    return room.export("east")


def test_a_prize_cannot_be_raised_by_cutting_off_the_close(room, finished):
    cut = copy.deepcopy(finished[:-1])
    prize = next(line for line in cut[1:] if line["move"] == "adjust")["transfers"][0]
    assert prize[3] == 40
    prize[3] = 400
    for lines in (cut, unsigned(cut), signed_afresh(room, cut)):
        with pytest.raises(BadLog, match="no closing entry"):
            verified(lines)


def test_transfers_cannot_be_added_to_a_live_export(room, live):
    live[-1]["transfers"] = [["bank", "east", "points", 400, "prize", ""]]
    for lines in (live, unsigned(live), signed_afresh(room, live)):
        with pytest.raises(BadLog, match=f"Entry {len(live) - 1} is bad"):
            verified(lines)


def test_the_start_of_a_running_log_passes_and_is_said_to_be_cut_short(live):
    count = len(live) - 1
    verdict = verified(live[:-1])
    assert any(f"cut short at entry {count - 1} of {count}" in x for x in verdict.found.unchecked)
    assert not any("as the site signed it" in line for line in verdict.found.checked)


def test_an_unsigned_export_passes_and_is_said_to_be_unsigned(finished):
    assert any("no signature" in line for line in verified(unsigned(finished)).found.unchecked)


def test_a_signature_cannot_be_removed_from_an_export_that_needs_one(finished):
    stripped = [*unsigned(finished[:1]), *finished[1:]]
    with pytest.raises(BadLog, match="the signature has been removed"):
        verified(stripped)
    assert "signature has been removed" in check(stripped).message


def test_a_players_own_edit_is_no_evidence_against_the_site(room, finished):
    next(line for line in finished[1:] if line["move"] == "adjust")["transfers"][0][3] = 400
    for lines, is_the_sites in ((finished, False), (signed_afresh(room, finished), True)):
        with pytest.raises(BadLog, match="its transfers are not") as fault:
            verified(lines)
        assert ("no evidence against the site" not in str(fault.value)) == is_the_sites


def test_the_operators_export_passes_with_the_orders_that_a_round_has_revealed(room):
    freeform.start(room)
    freeform.close_round(room)
    log = room.export()
    assert "Orders of north" in [line["note"] for line in log[1:]]
    assert (verified(log).sealed, check(log).passed) == (0, True)


def test_the_site_cannot_sign_a_draw_that_the_seed_did_not_give(room, finished):
    start = next(line for line in finished[1:] if line["move"] == "start")
    # Five cards each for three seats, from four packs.
    assert [draw[:2] for draw in start["draws"]] == [["deck", n] for n in range(208, 193, -1)]
    for draws in (None, start["draws"][1:], start["draws"][::-1]):
        forged = [line | {"draws": draws} if line is start else line for line in finished]
        with pytest.raises(BadLog, match="its draws are not those that the seed gives"):
            verified(signed_afresh(room, forged))


def after_the_close(room, log, **entry):
    added = log[-1] | {"detail": {}, "draws": None} | entry
    return signed_afresh(room, rehash(copy.deepcopy([*log, added])))


def test_only_a_dispute_or_a_ruling_may_follow_the_close(room, finished):
    ruling = {"act": "rule", "dispute": 1, "reason": "a test", "winners": ["east"]}
    corrected = after_the_close(room, finished, move="act", detail=ruling)
    assert "corrects that: won by east." in " ".join(verified(corrected).findings())
    with pytest.raises(BadLog, match="the site signed it with"):
        verified(corrected[:-1])
    with pytest.raises(BadLog, match="a winner who has no seat"):
        verified(after_the_close(room, finished, move="act", detail=ruling | {"winners": ["west"]}))
    for entry in ({"move": "adjust"}, {"move": "close"}, {"via": "link", "move": "pass"}):
        with pytest.raises(BadLog, match="comes after the closing entry"):
            verified(after_the_close(room, finished, **entry))
