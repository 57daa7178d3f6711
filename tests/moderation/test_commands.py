"""A moderator's acts, and disputes."""

from datetime import timedelta

import pytest

from service.games.mad import game as rules
from tests.support.room import run
from tests.support.substitutes import pass_on


def act(room, command, reason="it is only fair"):
    body = {"move": f"{command} because {reason}"}
    return room.browser.post(room.moderators_mail.link_to("s"), json=body).json


def is_sound(room):
    verified = run("verify", "-", input=run("export", room.table).stdout).exit_code == 0
    return verified and run("audit").exit_code == 0


def start(room, game="mad", **options):
    room.start(game, moderators=["referee@example.org"], options=options)


@pytest.mark.parametrize("way", ["mail", "link", "operator"])
def test_an_act_needs_a_reason_is_logged_and_is_told_to_all(any_room, way):
    room = any_room
    start(room)
    if way == "mail":
        assert '"because"' in room.reply(room.moderators_mail, "pause").text
        typed = "Hello,\n\npause because the rules are\nin doubt\n\nThanks"
        assert 'Done: "pause"' in room.reply(room.moderators_mail, typed).text
    elif way == "link":
        fields = {"once": "1", "move": "pause", "because": "the rules are in doubt"}
        room.browser.post(room.moderators_mail.link_to("s"), data=fields)
    else:
        assert run("moderate", room.table, "pause").exit_code == 2
        assert (
            run("moderate", room.table, "pause", "--reason", "the rules are in doubt").exit_code
            == 0
        )
        room.sweep()
    assert room.look("north")["status"] == "paused"
    for name in ("north", "east", "south"):
        assert "Reason: the rules are in doubt" in room.latest(name).text
    assert room.export()[-2]["detail"] == {"act": "pause", "reason": "the rules are in doubt"}


def test_neither_a_player_nor_a_forwarded_mail_can_moderate(room, turn):
    assert room.post("north", "end north because I say so").status_code == 422
    mail = room.moderators_mail
    room.deliver(mail.answer("end because I can", From="north@example.org"), mail.reply_to)
    assert not room.match.result


@pytest.mark.slow
def test_extend_mute_move_remove_and_end(room, time, turn):
    mover = room.mover
    act(room, f"extend {mover} 3 days")
    assert room.look(mover)["asks"][0]["due"] == "2027-01-06T12:00:00Z"
    act(room, "mute east")
    assert "muted" in room.post("east", "say hello").json["reason"]
    act(room, "unmute east")
    assert room.post("east", "say hello").status_code == 200
    assert "sealed" in act(room, f"move {mover} {turn.example}")["reason"]
    act(room, "unseal")
    act(room, f"move {mover} {turn.example}")
    act(room, f"move {room.mover} default")
    assert room.moves()[1] == (mover, "moderator", turn.example)
    act(room, "remove south")
    act(room, "end north")
    assert room.look("east")["winners"] == ["north"]
    assert "over" in act(room, "rollback 6 confirm")["reason"]
    assert is_sound(room)


def test_a_muted_player_cannot_talk_through_a_dispute_but_keeps_the_other_commands(room, turn):
    act(room, "mute east")
    assert "muted" in room.post("east", "dispute you are all cheats").json["reason"]
    for command in ("away 2 days", "zone Tokyo", "substitute new@example.org"):
        assert room.post("east", command).json["result"] == "applied"


def test_a_muted_players_queued_words_are_dropped(room):
    room.start("holdem", ["north", "east", "south", "west"], moderators=["referee@example.org"])
    for name in room.match.awaited():
        room.move(name, "home random")
    later = room.bystander
    assert room.post(later, "next introduce saying You are all cheats").status_code == 200
    act(room, f"mute {later}")
    while later not in room.match.awaited():
        room.move(room.mover)
    assert "cheats" not in str(room.look(room.match.dealer.left_of(later))["events"])
    assert "have been muted" in str(room.look(later)["events"])


def test_an_adjustment_goes_through_the_ledger_and_cannot_overdraw(room):
    start(room, "pooker")
    assert act(room, "adjust north -11")["result"] == "refused"
    act(room, "adjust north -4")
    assert (
        run("moderate", room.table, "adjust", "east", "190", "--reason", "a prize").exit_code == 0
    )
    assert "Adjustment to bank: -4 points, balance 6" in room.post("north", "ledger").json["answer"]
    assert room.match.result.winners == ["east"]
    assert is_sound(room)


def test_a_moderator_retries_a_halted_table(room, turn, monkeypatch):
    with monkeypatch.context() as fault:
        fault.setattr(rules.Dealer, "transfer", lambda *_: 1 / 0)
        notice, *_ = room.deliver(turn.answer(turn.example), turn.reply_to)
    room.reply(notice, "retry because it is mended")
    assert (room.look("north")["status"], len(room.moves())) == ("playing", 1)


def views(room):
    return {name: room.look(name)["view"] for name in ("north", "east", "south")}


def next_round(room):
    for name in ("north", "east", "south"):
        room.move(name, "ready")


@pytest.mark.parametrize("reshuffle", ["", "reshuffle"])
@pytest.mark.slow
def test_a_rollback_restores_the_game_and_the_dice_unless_they_are_reshuffled(any_room, reshuffle):
    room = any_room
    start(room, "pooker")
    dealt, old_key = views(room), room.look("north")["asks"][0]["key"]
    for _ in range(3):
        next_round(room)
    later, entries = views(room), len(room.export())
    room.post("north", "next motion")

    warning = act(room, f"rollback 5 {reshuffle}")["reason"]
    assert "Told something private since: north, east and south." in warning
    assert views(room) == later
    act(room, f"rollback 5 {reshuffle} confirm")
    assert views(room) == dealt
    assert len(room.export()) > entries
    assert "Told something private since: north" in room.latest("east").text
    assert "Your orders: none" in room.post("north", "orders").json["answer"]
    assert room.post("north", "ready", old_key).status_code == 409
    assert ",reversal," in run("ledger", room.table).stdout

    for _ in range(3):
        next_round(room)
    assert (views(room) == later) == (not reshuffle)
    act(room, "end")
    assert is_sound(room)


def test_a_late_acceptance_of_an_undone_offer_does_not_take_a_newer_one(room):
    def offer(sender):
        theirs, ours = (set(room.look(name)["view"]["hand"]) for name in (sender, "east"))
        room.move(sender, f"offer east {min(theirs - ours)} for {min(ours - theirs)}")
        return room.latest("east")

    start(room, "pooker")
    undone = offer("north")
    assert "Offer 1: north offers you" in undone.text
    act(room, "rollback 5 confirm")
    assert "Offer 2: south offers you" in offer("south").text
    assert "No open offer to you has the number 1" in room.reply(undone, "accept 1").text
    room.reply(undone, "accept 2")
    assert room.match.state.trades == 1
    act(room, "end")
    assert is_sound(room)


def test_a_rollback_can_itself_be_rolled_back_in_the_middle_of_a_turn(room):
    room.start(
        "holdem", names=["north", "east", "south", "west"], moderators=["referee@example.org"]
    )
    room.move("north", "home Texas")
    room.move("east", "home Utah")
    two_homes = len(room.export()) - 1
    act(room, f"rollback {two_homes - 1} confirm")
    assert room.match.awaited() == ["east", "south", "west"]
    act(room, f"rollback {two_homes} confirm")
    assert room.match.awaited() == ["south", "west"]
    for entry in (1, 99):
        assert "from the deal" in act(room, f"rollback {entry} confirm")["reason"]
    act(room, "end")
    assert is_sound(room)


def test_unsent_mail_is_void_after_a_rollback(room, time, turn, no_waiting):
    room.workers_are_up = False
    room.move(room.mover)
    act(room, "rollback 5 confirm")
    time.tick(timedelta(seconds=1))
    room.sweep()
    assert len(room.mails) == 3 + 3
    assert all("rolls the game back" in mail.text for mail in room.mails[3:])


def test_a_dispute_and_its_ruling_are_both_in_the_log(room, turn):
    room.post("east", "tell south a secret")
    assert "no entry 6" in room.post("north", "dispute 6 what was that").json["reason"]
    room.reply("north", "dispute 5 the deal was rigged")
    notice = room.latest("referee")
    assert "north disputes entry 5: the deal was rigged" in notice.text
    assert "not a dispute" in act(room, "rule 5")["reason"]
    room.reply(notice, "rule 7 because the secret was committed to before the deal")
    dispute, ruling = room.export()[7:9]
    assert (dispute["detail"]["disputed"], ruling["detail"]["dispute"]) == (5, 7)
    assert "Ruling: the secret was committed" in room.browser.get(notice.link_to("s")).text


def test_a_moderator_can_neither_take_a_seat_nor_become_neutral_by_leaving_one(room):
    start(room)
    assert "moderates the table" in act(room, "replace north referee+2@example.org")["reason"]
    room.start(moderators=["north+moderating@example.org"])
    pass_on(room, "north", "friend")
    assert "You play at this table" in act(room, "unseal")["reason"]


def test_a_removed_player_is_told_why(room, turn):
    act(room, "remove south", "of the insults")
    assert "removes south. Reason: the insults" in room.latest("south").text


def test_a_rollback_ends_consents_and_swallows_no_announcement(room, turn, no_waiting):
    room.post("north", "draw")
    room.post("east", "draw")
    room.workers_are_up = False
    act(room, "unseal")
    act(room, "rollback 5 confirm")
    room.sweep()
    assert "unseals the game" in room.latest("south").text
    room.workers_are_up = True
    room.post("south", "draw")
    assert not room.match.result


def test_a_mail_with_two_acts_is_refused_whole(room, turn):
    entries = len(room.export())
    typed = "extend all 1d because of snow\n\nextend all 2d because of ice"
    assert "more than one command" in room.reply(room.moderators_mail, typed).text
    assert len(room.export()) == entries


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("pause because it snows\njane\nsent from my toaster, 12 Elm Street", "it snows"),
        ("pause because it snows\nsent from my toaster", "it snows"),
        (f"pause because {'so very ' * 6}many ask,\nThanks,\nJane", f"{'so very ' * 6}many ask,"),
        ("Hi all, pause because it snows", "it snows"),
        ("pause because it snows\n\nI am sorry, because you were winning", "it snows"),
    ],
)
def test_greetings_and_signatures_stay_out_of_the_reason(room, turn, typed, reason):
    room.reply(room.moderators_mail, typed)
    assert room.export()[-2]["detail"] == {"act": "pause", "reason": reason}
