"""The console's page for a dispute."""

from datetime import datetime, timedelta

import pytest
from sqlmodel import select

from service.store.models import Outbox, OutboxStatus
from tests.moderation.test_commands import act
from tests.support.console import DEAL, console, dispute, last_entry, page, start, text, vote_late
from tests.support.pages import words
from tests.support.refusals import given_back, marks, send

pytestmark = pytest.mark.slow


def facts(room, path):
    return [words(row) for row in page(room, path).select(".facts li")]


def test_a_late_vote_has_all_its_times_on_one_page(any_room, time):
    room = any_room
    start(room)
    default = vote_late(room, time)
    path = dispute(room, "south", default, "I sent my vote in time")
    assert facts(room, path) == [
        "2027-01-01 13:00:00 south was asked to move.",
        "2027-01-01 13:00:00 The turn mail to south was handed over to the mail server.",
        "2027-01-03 13:00:00 The deadline passed.",
        f"2027-01-03 13:00:00 The clock played the default, as entry {default}.",
        "2027-01-03 13:04:00 south sent something by mail, which arrived 4 minutes after the "
        "deadline. Its question had closed.",
        "2027-01-03 13:04:00 south made this complaint.",
    ]
    assert "I sent my vote in time" in text(room, path)
    assert 'the clock played "vote against" for south' in text(room, path)
    assert "No time was given back" in text(room, path)
    assert page(room, path).select(f'a[href$="/entries/{default}"]')
    assert page(room).select_one("main a")["href"].endswith(path)


def test_time_given_back_and_an_answer_that_comes_after_the_complaint_are_shown(room, time):
    start(room, "mad")
    late, mail = room.mover, room.latest(room.mover)
    time.tick(timedelta(hours=1))
    for number in range(9):
        room.post("north", f"say {number}")
    act(room, f"extend {late} 1h")
    time.tick(timedelta(days=2))
    room.sweep()
    path = dispute(room, late, last_entry(room))
    assert "Nothing arrived from them" in text(room, path)
    time.tick(timedelta(hours=3))
    room.reply(mail, mail.example)
    found = facts(room, path)
    assert found[0] == f"2027-01-01 12:00:00 {late} was asked to move."
    assert found[2].startswith(f"2027-01-01 13:00:00 The deadline for {late} moves back 1 hour")
    assert "2027-01-03 13:00:00 The deadline passed." in found
    assert "3 hours after the deadline" in found[-1]


def test_a_turn_mail_that_bounced_is_not_said_to_have_been_handed_over(room, time):
    start(room, "mad")
    late = room.mover
    with room.site.database.writing() as session:
        for mail in session.exec(select(Outbox).where(Outbox.recipient == f"{late}@example.org")):
            mail.status = OutboxStatus.BOUNCED
    time.tick(timedelta(days=2))
    room.sweep()
    path = dispute(room, late, last_entry(room))
    assert facts(room, path)[1] == f"2027-01-01 12:00:00 The turn mail to {late} bounced."


def test_a_complaint_of_another_entry_points_to_the_deadline_that_was_missed(room, time):
    start(room)
    default = vote_late(room, time)
    room.move("north", "ready")
    path = dispute(room, "south", last_entry(room), "I voted in time")
    assert "4 minutes after the deadline" in text(room, path)
    assert f"The clock played the default, as entry {default}" in text(room, path)


@pytest.mark.parametrize("moderator", ["referee", "south"])
def test_a_disputed_secret_stays_sealed(room, moderator):
    start(room, moderator=moderator, options={"packs": "1"})
    card, wanted = (room.look(name)["view"]["hand"][0] for name in ("north", "east"))
    room.reply("north", f"offer east {card} for {wanted}")
    path = dispute(room, "north", DEAL + 1) + "?as=north"
    assert "is sealed" in text(room, path)
    assert not {card, wanted, "offer"} & set(text(room, path).replace('"', " ").split())
    assert facts(room, path) == []
    act(room, "unseal")
    assert (f"offer east {card} for {wanted}" in text(room, path)) == (moderator == "referee")


def test_the_latest_ruling_stands_and_earlier_ones_are_shown_as_replaced(room):
    start(room)
    room.move("north", "motion")
    path = dispute(room, "south", DEAL + 1)

    def rule(reason):
        form = page(room, path).select_one("form[data-verb=rule]")
        return send(room, console(room, path), form, because=reason)

    assert "Ruling: it stands" in words(rule("it stands").find(id="ruling"))
    assert "Open disputes" not in text(room)
    act(room, f"rollback {DEAL} confirm", "on second thoughts")
    assert "Ruling: on second thoughts" in text(room, path)
    assert "Ruling: on second thoughts" in text(room)
    assert "Roll back to just before" not in text(room, path)
    shown = words(rule("it is upheld"))
    assert "Ruling: it is upheld" in shown
    assert "Replaced: entry 9 , a rollback: on second thoughts" in shown
    assert "Replaced: entry 8 , a ruling: it stands" in shown
    assert "Ruling: it stands" not in shown + text(room)


def test_a_refused_form_comes_back_on_the_disputes_page(room):
    start(room)
    path = dispute(room, "south", DEAL)
    form = page(room, path).select_one("form[data-verb=rule]")
    back = send(room, console(room, path), form, because="x" * 1001)
    assert words(back.h1) == "south disputes entry 5"
    assert list(marks(back)) == ["because"]
    assert given_back(back).select_one("[name=because]")["value"] == "x" * 1001


def test_only_a_moderator_opens_it_and_only_for_a_dispute(room):
    start(room)
    path = dispute(room, "south", 1)
    assert "The table was created" in text(room, path)
    assert room.browser.get(room.link("south") + path).status_code == 403
    assert room.browser.get(console(room, "/disputes/2")).status_code == 404


def test_a_nomics_closed_vote_shows_its_timer_and_the_members_late_mail(room, time):
    start(room, "nomic")
    time.tick(timedelta(hours=1))
    room.post("north", "propose {\nEnact: Tea is at four.\n}")
    mail = room.latest("south")
    (due,) = [t["due"] for t in room.look("south")["timers"] if "301" in t["what"]]
    time.move_to(datetime.fromisoformat(due))
    room.sweep()
    closed = max(e["seq"] for e in room.export()[1:] if e["detail"].get("due") == due)
    time.tick(timedelta(minutes=9))
    room.reply(mail, "I vote FOR 301")
    found = facts(room, dispute(room, "south", closed))
    assert found[0] == "2027-01-01 13:00:00 The timer was set."
    assert "south sent something by mail, which arrived 9 minutes after" in found[-2]
