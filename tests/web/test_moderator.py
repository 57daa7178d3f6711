import io
import json
import re
from datetime import timedelta

import pytest

from service.mail.retention import forget_old_mail
from tests.moderation.test_commands import act
from tests.support.pages import words
from tests.support.refusals import soup_of
from tests.support.substitutes import pass_on


def get(room, path=""):
    return room.browser.get(room.moderators_mail.link_to("s") + path)


def listed(room, query):
    return [int(seq) for seq in re.findall(r"/entries/(\d+)", get(room, f"?{query}").text)]


def offer(room):
    """Entry 6 is a private offer by mail. Returns the card that it names."""
    card, wanted = (room.look(name)["view"]["hand"][0] for name in ("north", "east"))
    room.reply("north", f"offer east {card} for {wanted}")
    return card


def everything(room):
    paths = ["", "?text=offer", "?seat=north", "/post", "/export", "/replay"]
    paths += [f"/entries/{seq}?as=north" for seq in range(1, 9)] + [
        f"/post/{n}" for n in range(1, 4)
    ]
    return " ".join(get(room, path).text for path in paths)


@pytest.mark.parametrize("moderator", ["referee", "south"])
@pytest.mark.slow
def test_a_live_game_is_sealed_on_every_page_and_a_player_cannot_unseal_it(room, moderator):
    room.start("pooker", moderators=[f"{moderator}@example.org"], options={"packs": "1"})
    card = offer(room)
    assert not re.search(rf"\b{card}\b(?![\w.-]*[/\"])", everything(room))
    assert listed(room, f"text={card}+for") == listed(room, "seat=north") == []

    unsealed = act(room, "unseal")["result"] == "applied"
    assert unsealed == (moderator == "referee")
    assert (listed(room, f"text={card}+for") == [6]) == unsealed
    assert (
        card in get(room, "/entries/5?as=north").text.partition("The position after")[2]
    ) == unsealed
    assert ("unseals the game" in room.latest("east").text) == unsealed
    assert unsealed or "not done yet" in act(room, "replace north new@example.org")["waiting"]


def test_a_players_link_opens_no_console(room, turn):
    assert room.browser.get(f"{room.link('north')}/entries/5").status_code == 403


@pytest.mark.slow
def test_the_log_is_filtered_and_paged(any_room, time):
    room = any_room
    room.start(moderators=["referee@example.org"])
    room.reply("north", "say 100% sure")
    time.tick(timedelta(days=1))
    for number in range(55):
        room.post("east", f"say {number}")
    assert listed(room, "seat=north") == listed(room, "via=mail") == listed(room, "text=%25") == [6]
    assert listed(room, "kind=join") == [4, 3, 2]
    assert listed(room, "until=2027-01-01") == [6, 5, 4, 3, 2, 1]
    assert listed(room, "since=2027-01-02&page=2") == [11, 10, 9, 8, 7]
    assert get(room, "?page=99999999999999999999&since=x&text=%00").status_code == 200


def test_what_a_rollback_undid_is_marked_until_that_is_itself_undone(room):
    def marks():
        rows = get(room).text.split("<li")
        found = (re.search(r"(?s)/entries/(\d+).*Undone by entry (\d+)", row) for row in rows)
        return {int(mark[1]): int(mark[2]) for mark in found if mark}

    room.start("pooker", moderators=["referee@example.org"])
    room.move("north", "ready")
    for command in ("adjust east 5", "mute south", "rollback 5 confirm"):
        act(room, command)
    assert marks() == {6: 9, 7: 9}
    assert "Undone by the rollback at entry 9" in words(soup_of(get(room, "/entries/7")))
    assert "gives east 5 points" in get(room).text
    assert "rolled back to entry 5" in get(room).text
    act(room, "rollback 6 confirm")
    assert marks() == {7: 10, 9: 10}


@pytest.mark.parametrize(
    ("game", "offered"), [("mad", []), ("pooker", ["Adjust"]), ("nomic", ["Adjust", "Copy"])]
)
def test_only_acts_that_the_game_has_a_use_for_are_offered(room, game, offered):
    room.start(game, moderators=["referee@example.org"])
    assert re.findall(r"<summary>(Adjust|Copy)", get(room).text) == offered


def test_a_late_move_has_its_evidence_and_no_token_shows(room, time, turn):
    late = room.mover
    time.tick(timedelta(days=2, minutes=1))
    room.reply(turn, turn.example)
    assert "Due: 2027-01-03T12:00:00Z" in get(room, "/entries/6").text
    post = get(room, "/post").text
    assert re.search(rf"2027-01-03 12:01:00</a></td>\s*<td>{late} by mail</td><td>stale", post)
    assert "handed over" in post
    assert turn.example not in get(room, "/post/1").text
    assert "was played for you" not in post + get(room, "/post/1").text

    act(room, "unseal")
    act(room, "unseal messages")
    evidence = get(room, "/post/1").text
    assert "1 minute late" in evidence
    assert "YOUR HAND" in evidence
    for secret in (turn.link[-20:], turn.reply_to, turn.message["Message-ID"].strip("<>")):
        assert secret not in evidence
    assert 'Stream "deck": rolls 0 to 17' in get(room, "/entries/5").text

    time.tick(timedelta(days=91))
    forget_old_mail(room.site)
    assert "no longer kept" in get(room, "/post/1").text


def test_hints_name_shared_mailboxes_and_repeated_trades(room):
    names = ["north", "east", "south"]
    room.start("pooker", names=names, moderators=["referee@example.org"], options={"packs": "1"})
    assert "A hint" not in get(room).text
    pass_on(room, "south", "north+2")
    for number in (1, 2, 3):
        card = offer(room)
        room.post("east", f"accept {number}")
    page = get(room).text
    assert "north and south share the mailbox n...@example.org" in page
    assert "have made 3 trades with each other" in page
    assert " got " not in page
    act(room, "unseal")
    assert re.search(rf"east got [\w ]*{card}", get(room).text)


def test_a_player_downloads_a_sealed_log_and_checks_it_on_the_site(room, turn):
    room.post("east", "tell south a secret")
    log = room.browser.get(f"{room.link('north')}/export").data
    assert json.loads(log.splitlines()[6])["actor"] is None

    def check(content, receipts=""):
        return room.browser.post(
            "/verify", data={"log": (io.BytesIO(content), "log"), "receipts": receipts}
        )

    assert "1 of them sealed" in check(log, room.latest("north").receipt).text
    assert "Entry 3 is bad" in check(log.replace(b'"east"', b'"west"')).text
    assert "64 hex digits" in check(log, "nonsense").text
    assert check(b"x" * 11_000_000).status_code == 413


@pytest.mark.slow
def test_the_kind_filter_offers_every_act_and_finds_each_by_its_name(any_room):
    room = any_room
    room.start("pooker", moderators=["referee@example.org"])
    room.post("north", 'dispute 5 It says "act": "mute"')
    room.move("north", "motion")
    acts = {"rule": "6", "extend": "all 1h", "move": "east default", "pause": "", "resume": ""}
    acts |= {"mute": "east", "unmute": "east", "rename table": "Friday", "adjust": "east 1"}
    acts |= {"rollback": "5 confirm", "unseal hands": "", "unseal messages": ""}
    acts |= {"remove": "south", "end": ""}
    logged = {}
    for verb, rest in acts.items():
        logged[verb] = len(room.export())
        assert act(room, f"{verb} {rest}", 'of "act": "rule"')["result"] == "applied", verb
    offered = [option["value"] for option in soup_of(get(room)).select("[name=kind] option")]
    assert {*acts, "dispute", "motion"} <= set(offered)
    for verb, seq in logged.items():
        assert min(listed(room, f"kind={verb}")) == seq, verb
    assert listed(room, "kind=rule") == [logged["rule"]]


@pytest.mark.slow
def test_the_front_has_balances_beside_adjust_and_a_deadline_for_each_seat(room, time):
    room.start("pooker", moderators=["referee@example.org"])
    act(room, "adjust east 5")
    room.move("north", "motion")
    act(room, "extend south 1h")
    front = soup_of(get(room))
    beside = front.select_one("[data-verb=adjust]").find_parent("details")
    assert words(beside.table) == "Seat Points north 10 east 15 south 10"
    rows = {words(row.td): words(row) for row in front.select("#deadlines tr:has(td)")}
    assert "Owes nothing" in rows["north"]
    assert "Sun 3 Jan 2027, 12:00" in rows["east"]
    assert "Sun 3 Jan 2027, 13:00" in rows["south"]


@pytest.mark.slow
def test_a_nomics_console_links_to_its_pages_and_shows_no_hash(room):
    room.start("nomic", moderators=["referee@example.org"])
    room.post("north", "roll 2d6")
    front = soup_of(get(room))
    links = {words(link): link["href"] for link in front.select('a[href*="/archive/"]')}
    assert {"Threads", "Ruleset", "Proposals", "Cases"} <= links.keys()
    assert {room.browser.get(link).status_code for link in links.values()} == {200}
    assert "Roll 1 by north" in words(front)
    assert not re.search(r"[0-9a-f]{16}|[{}]", words(front.main))
