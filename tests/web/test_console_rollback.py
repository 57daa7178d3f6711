"""Rolling back by page, and what the console says afterwards."""

import pytest

from service.tables.loading import find_table, seats_at
from tests.moderation.test_commands import act, is_sound, next_round, views
from tests.support.console import (
    DEAL,
    NAMES,
    console,
    last_entry,
    page,
    start,
    text,
    trade,
    under,
    vote_late,
)
from tests.support.pages import words
from tests.support.refusals import given_back, send

pytestmark = pytest.mark.slow


def press(room, preview, **typed):
    form = preview.select_one("form[data-verb=rollback]")
    button = form.select_one("button[name]")
    typed = {"because": "it was a slip", button["name"]: button["value"]} | typed
    return send(room, form["action"], form, **typed)


def hand(room):
    return room.look("north")["view"]["hand"]


def rollbacks(room):
    return [entry["detail"] for entry in room.export()[1:] if entry["move"] == "rollback"]


@pytest.mark.parametrize("choices", [["confirm"], ["confirm", "reshuffle"]])
def test_a_preview_changes_nothing_and_its_button_rolls_back(any_room, choices):
    room = any_room
    start(room)
    dealt = views(room)
    trade(room)
    room.post("south", "say Hm")
    act(room, "adjust south 5")
    link = page(room, f"/entries/{DEAL}").find("a", string="Roll back to here")["href"]
    assert link.endswith(f"/rollback?entry={DEAL}")
    preview = page(room, f"/rollback?entry={DEAL}")
    assert under(preview, "What would be undone") == [9, 7, 6]
    assert "gives south 5 points" in words(preview)
    assert "north and east have been told something private" in words(preview)
    assert "south has 10 points" in words(preview)
    assert "confirm" not in words(preview).lower()
    assert rollbacks(room) == []

    assert "Done" in words(press(room, preview, slot1=choices))
    wanted = {"to": DEAL, "reshuffle": "reshuffle" in choices, "reason": "it was a slip"}
    assert rollbacks(room) == [wanted]
    assert views(room) == dealt
    assert is_sound(room)


def test_the_button_undoes_no_more_than_was_shown_and_keeps_what_was_typed(room):
    start(room)
    room.move("north", "ready")
    preview = page(room, f"/rollback?entry={DEAL}")
    room.move("east", "ready")
    again = press(room, preview, slot1=["confirm", "reshuffle"])
    assert rollbacks(room) == []
    assert "There has been more play" in words(again.find(id="refused"))
    assert under(again, "What would be undone") == [7, 6]
    assert given_back(again).select_one("[name=because]")["value"] == "it was a slip"
    assert given_back(again).select_one("[value=reshuffle]").has_attr("checked")

    room.post("south", "say Talk is not undone")
    press(room, again)
    assert rollbacks(room) == [{"to": DEAL, "reshuffle": True, "reason": "it was a slip"}]


@pytest.mark.parametrize("typed", ["4", "6", "99", "-1", "six", "9" * 30])
def test_an_entry_that_cannot_be_gone_back_to_is_marked_and_kept(room, typed):
    start(room)
    room.move("north", "ready")
    field = page(room, f"/rollback?entry={typed}").select_one("[name=entry]")
    assert (field["value"], field["aria-invalid"]) == (typed, "true")


def test_a_moderator_who_plays_gets_no_preview(room):
    start(room, moderator="south")
    trade(room)
    assert room.browser.get(console(room, f"/rollback?entry={DEAL}")).status_code == 403
    assert "Roll back to here" not in text(room, f"/entries/{DEAL}")


def test_a_rollbacks_page_says_what_it_undid_and_what_it_brought_back(room):
    start(room)
    act(room, "adjust east 5")
    act(room, f"rollback {DEAL} confirm")
    act(room, "adjust south 2")
    assert under(page(room, "/entries/7"), "What it undid") == [6]
    assert "5 points from east to bank" in text(room, "/entries/7")
    assert "Nothing" not in text(room, "/entries/7")
    assert under(page(room, "/rollback?entry=6"), "What would count again") == [6]
    act(room, "rollback 6 confirm")
    assert under(page(room, "/entries/9"), "What it undid") == [8, 7]
    assert under(page(room, "/entries/9"), "What it brought back") == [6]
    assert under(page(room, "/entries/7"), "What it undid") == [6]


def test_hints_count_only_the_trades_and_prizes_that_stand(any_room):
    room = any_room
    start(room)
    for _ in range(3):
        trade(room)
    traded, no_prizes = last_entry(room), "3 trades with each other, and have won 0 and 0"
    while len({card[:-1] for card in hand(room)}) == len(hand(room)):
        next_round(room)
    room.move("north", "motion")
    room.move("east", "vote for")
    while awaited := room.match.awaited():
        room.move(awaited[0], "show best" if awaited[0] == "north" else "show nothing")
    won = last_entry(room)
    assert "Lopsided: north and east" in text(room)

    act(room, f"rollback {traded} confirm")
    assert no_prizes in text(room)
    act(room, f"rollback {traded - 2} confirm")
    assert "A hint" not in text(room)
    act(room, f"rollback {won} confirm")
    assert "Lopsided: north and east have made 3 trades" in text(room)


@pytest.mark.parametrize(("game", "move"), [("pooker", "motion"), ("nomic", "roll 2d6")])
def test_talk_is_not_called_undone_and_the_filter_can_leave_out_what_is(room, game, move):
    start(room, game, names=NAMES)
    room.post("north", "post Hello" if game == "nomic" else "say Hello")
    room.move("north", move)
    act(room, f"rollback {DEAL} confirm")
    assert [words(row.a) for row in page(room).select(".undone")] == ["7"]
    kept = page(room, "?standing=on&seat=north").select(".entries > li > a")
    assert list(map(words, kept)) == ["6"]


def test_an_undone_default_leaves_its_players_record_and_is_marked_in_the_replay(room, time):
    def missed():
        with room.site.database.reading() as session:
            return seats_at(session, find_table(session, room.table))["south"].late

    start(room)
    default = vote_late(room, time)
    assert missed() == 1
    act(room, f"rollback {default - 1} confirm")
    assert missed() == 0
    act(room, f"rollback {default} confirm")
    assert missed() == 1
    act(room, f"rollback {default - 1} confirm")
    act(room, "end")
    steps = [room.browser.get(f"{room.link('north')}/replay?step={n}").text for n in (3, 4)]
    assert ["A later rollback undid this" in step for step in steps] == [False, True]
