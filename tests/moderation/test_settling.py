"""Which disputes a rollback settles, and what it says of private news."""

from datetime import timedelta

import pytest

from tests.moderation.test_commands import act
from tests.moderation.test_powers import is_sound
from tests.support.console import DEAL, console, dispute, page, start, text, vote_late
from tests.support.pages import words
from tests.support.refusals import send

pytestmark = pytest.mark.slow


def two_disputes(room, time, wording="dispute east and north are colluding"):
    """Returns south's default, the path of south's dispute with no number, and that of east's."""
    start(room)
    default = vote_late(room, time)
    room.post("south", wording)
    unnumbered = f"/disputes/{room.export()[-1]['seq']}"
    return default, unnumbered, dispute(room, "east", default, "south was not late")


@pytest.mark.parametrize("start_of_it", ["dispute", "dispute last move:"])
def test_a_dispute_that_named_no_entry_outlasts_a_rollback_for_another(room, time, start_of_it):
    default, collusion, late = two_disputes(room, time, f"{start_of_it} east and north collude")
    warning = act(room, f"rollback {default - 1}")["reason"]
    assert ("dispute of east" in warning, "dispute of south" in warning) == (True, False)
    preview = text(room, f"/rollback?entry={default - 1}")
    assert ("south was not late" in preview, "collude" in preview) == (True, False)
    act(room, f"rollback {default - 1} confirm", "it was in time")
    assert "Ruling: it was in time" in text(room, late)
    assert "is settled, since a rollback" in room.latest("east").text
    assert "is settled" not in room.latest("south").text
    act(room, f"rollback {room.export()[-1]['seq']} confirm")
    assert "No ruling yet" in text(room, collusion)
    assert "Replaced" not in text(room, collusion)
    assert is_sound(room)


def test_a_rollback_from_a_disputes_own_page_settles_it(room, time):
    _, unnumbered, _ = two_disputes(room, time)
    link = page(room, unnumbered).select_one('a[href*="/rollback?"]')["href"]
    form = page(room, link[link.index("/rollback") :]).select_one("form[data-verb=rollback]")
    assert "are colluding" in words(form)
    last = form.select_one("[name=slot2]")["value"]
    send(room, console(room, "/rollback"), form, because="so they were", slot2=last)
    assert "Ruling: so they were" in text(room, unnumbered)


def test_the_only_open_dispute_is_settled_though_it_named_no_entry(room, time):
    start(room)
    default = vote_late(room, time)
    room.post("south", "dispute I voted in time")
    act(room, f"rollback {default - 1} confirm")
    assert "Open disputes" not in text(room)
    assert "is settled, since a rollback" in room.latest("south").text


def test_a_dispute_that_the_preview_did_not_show_stops_the_rollback(room, time):
    start(room)
    default = vote_late(room, time)
    last = room.export()[-1]["seq"]
    dispute(room, "south", default)
    assert "also settle" in act(room, f"rollback {default - 1} confirm through {last}")["reason"]


def test_being_told_that_time_ran_out_is_not_private_news(room, time):
    start(room)
    default = vote_late(room, time)
    assert "private since: nobody." in act(room, f"rollback {default - 1}")["reason"]


def test_the_parties_to_a_secret_offer_are_named_only_once_hands_are_open(room):
    start(room)
    ours, theirs = (set(room.look(name)["view"]["hand"]) for name in ("north", "east"))
    room.post("north", f"offer east {min(ours - theirs)} for {min(theirs - ours)}")
    assert "Nobody who can be named has" in text(room, f"/rollback?entry={DEAL}")
    act(room, "unseal hands")
    assert "north and east have been told" in text(room, f"/rollback?entry={DEAL}")
    act(room, f"rollback {DEAL} confirm")
    assert "private since: nobody who can be named." in room.latest("south").text


def test_talk_and_complaints_after_a_deadline_are_not_shown_as_late_moves(room, time):
    start(room)
    room.move("north", "motion")
    room.move("east", "vote against")
    time.tick(timedelta(days=2))
    room.sweep()
    for mail in ("Lovely weather today", "say Sorry all", "dispute 99 it was unfair"):
        time.tick(timedelta(minutes=1))
        room.reply("south", mail)
    time.tick(timedelta(minutes=1))
    room.reply("south", "dispute I had no turn mail")
    path = f"/disputes/{room.export()[-1]['seq']}"
    chat, said, failed, complaint = map(words, page(room, path).select(".facts li")[-4:])
    assert chat.endswith("It need not have been a move.")
    assert "a message, and no move" in said
    assert "a complaint that was not taken" in failed
    assert complaint.endswith("south made this complaint.")
    act(room, "unseal hands")
    act(room, "unseal messages")
    assert "words in which no move was found" in text(room, path)
    assert "after the deadline" not in text(room, path)


def test_a_dispute_leads_to_unsealed_messages_and_the_end_leaves_no_hand_to_unseal(room):
    start(room)
    room.post("north", "tell east Let us share")
    path = dispute(room, "south", DEAL)
    assert not page(room, path).find(id="messages")
    act(room, "unseal messages")
    link = page(room, path).select_one("#messages a")["href"]
    assert "tell east" in text(room, link[link.index("?") : link.index("#")])
    act(room, "end")
    assert "Unseal hands" not in text(room) + text(room, path)
