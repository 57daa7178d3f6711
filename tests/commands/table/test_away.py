"""What an absence is read as, what each table grants, and what is said to wait.

Time starts on Friday 1 January 2027 at 12:00 UTC, and a move has two days.
"""

import re
import secrets

import pytest
from bs4 import BeautifulSoup

pytestmark = pytest.mark.usefixtures("time")
DAY = 86400
WAITS = "They wait until you confirm"
# Each with the last day away, or the length.
WAYS = {
    "3 Jan": "until 3 Jan 2027",
    "Sunday": "until 3 Jan 2027",
    "Friday": "until 8 Jan 2027",
    "next Friday": "until 8 Jan 2027",
    "2027-01-05": "until 5 Jan 2027",
    "until 3 Jan": "until 3 Jan 2027",
    "away until 3 Jan": "until 3 Jan 2027",
    "January 3rd": "until 3 Jan 2027",
    "tomorrow": "until 2 Jan 2027",
    "2 weeks": "14 days",
    "for 10 days": "10 days",
    "a month": "31 days",
    "3 months": "90 days",
    "for two months": "59 days",
    "a year": "365 days",
}


def words(response, selector="main"):
    found = BeautifulSoup(response.text, "html.parser").select(selector)
    return " ".join(" ".join(part.get_text() for part in found).split())


def tap(room, move, *boxes, **headers):
    fields = {"once": secrets.token_hex(8), "tapped": "yes", "move": move, "slot0": [*boxes]}
    return room.browser.post(
        room.link("north"), data=fields, headers=headers, follow_redirects=True
    )


def setting(room, what, *value):
    return room.submit("/me/settings", do=what, value=[*value])


def due(room, table):
    room.table = table
    return room.look("north")["asks"][0]["due"][:16]


def tables(room, *days):
    """The last is the one whose page is used."""
    return [room.start(names=["north"], bots=1, timing={"away_seconds": n * DAY}) for n in days]


@pytest.mark.slow
@pytest.mark.parametrize("way", ["page", "settings", "mail"])
def test_a_day_or_a_length_is_taken_wherever_it_is_typed(room, way):
    tables(room, 366)
    room.sign_in("north") if way == "settings" else None
    for typed, meant in WAYS.items():
        entries = len(room.export())
        if way == "mail":
            room.reply("north", f"away {typed.removeprefix('away ')}")
        else:
            tap(room, "away", typed, "") if way == "page" else setting(room, "away", typed, "")
        (logged,) = room.export()[entries:]
        assert logged["move"].removesuffix(" here") == f"away {meant}", typed


def test_a_day_is_the_players_own(room):
    # It is Saturday in Auckland, whose summer is 13 hours ahead.
    (table,) = tables(room, 30)
    room.post("north", "zone Pacific/Auckland")
    answer = room.post("north", "away tomorrow").json
    assert "until the end of Sun 3 Jan 2027 (Pacific/Auckland)" in answer["done"]
    assert due(room, table) == "2027-01-05T11:00"


@pytest.mark.slow
@pytest.mark.parametrize("way", ["page", "settings"])
def test_a_box_asks_about_a_doubtful_day_and_takes_all_that_it_advises(room, way):
    tables(room, 366)
    room.sign_in("north")

    def fault(*boxes):
        page = tap(room, "away", *boxes) if way == "page" else setting(room, "away", *boxes)
        return words(page, "[role=alert]")

    assert "Do you mean 3 Jan 2027 or 1 Mar 2027?" in fault("3/1", "")
    assert "Give only one" in fault("Sunday", "2027-01-05")
    assert fault("Tuesday", "2027-01-05") == ""
    for nonsense in ("", "soon", "31 Feb", "10", "2 years", "13 months"):
        advice = re.findall(r'"(.+?)"', fault(nonsense, ""))
        assert advice
        assert [fault(example, "") for example in advice] == [""] * len(advice)


def test_talk_that_starts_with_the_word_books_nothing(room):
    (table,) = tables(room, 30)
    room.reply("north", "Away may be nice")
    assert due(room, table) == "2027-01-03T12:00"


@pytest.mark.slow
@pytest.mark.parametrize("command", ["away 10 days", "back", "notify off", "zone Tokyo"])
def test_the_page_says_what_waits_until_it_is_confirmed_and_names_no_other_table(room, command):
    other, _ = tables(room, 30, 30)
    answered = tap(room, command)
    assert WAITS in words(answered)
    assert other not in answered.text
    assert "north@" not in answered.text
    assert WAITS in words(room.browser.get(room.link("north")))
    room.browser.post(room.latest("north").link_to("held"))
    assert WAITS not in words(room.browser.get(answered.request.url))


def test_json_says_what_is_done_and_what_waits(room):
    tables(room, 30)
    assert "waiting" not in room.post("north", "away 1 day").json
    tables(room, 30)
    answer = room.post("north", "away 3 Jan").json
    assert "until the end of Sun 3 Jan" in answer["done"]
    assert WAITS in answer["waiting"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("visitor", "site", "expected"),
    [
        ("north", "same-origin", "2027-01-13T12:00"),
        ("east", "same-origin", "2027-01-03T12:00"),
        ("north", "same-site", "2027-01-03T12:00"),
    ],
)
def test_only_the_players_own_browser_needs_no_confirmation(room, visitor, site, expected):
    other, _ = tables(room, 30, 30)
    room.sign_in(visitor)
    page = tap(room, "away", "10 days", **{"Sec-Fetch-Site": site})
    assert other not in page.text
    assert due(room, other) == expected
    assert (WAITS in page.text) == (expected == "2027-01-03T12:00")


@pytest.mark.slow
def test_settings_show_what_each_table_grants_and_not_the_day_that_none_does(room):
    none, short, usual = tables(room, 0, 3, 30)
    room.sign_in("north")
    page = setting(room, "away", "90 days")
    assert f"{none} Not away: you have no time away left" in words(page)
    assert f"{short} Away until Mon 4 Jan 2027, 12:00 UTC. That is all" in words(page)
    assert f"{usual} Away until Sun 31 Jan 2027, 12:00 UTC. That is all" in words(page)
    assert "Apr" not in words(page)


@pytest.mark.slow
def test_settings_say_so_while_a_table_has_yet_to_take_an_absence_up(room, monkeypatch):
    monkeypatch.setattr("service.web.account_settings._PATIENCE", 0)
    tables(room, 30)
    room.sign_in("north")
    room.workers_are_up = False
    assert "still being applied" in words(setting(room, "away", "5 days"), ".grants")
    room.sweep()
    assert "Away until Wed 6 Jan" in words(room.browser.get("/me/settings"), ".grants")


def test_a_mails_answer_says_what_each_table_grants(room):
    none, short, _ = tables(room, 0, 3, 30)
    turn = room.latest("north")
    answer = room.deliver(turn.answer("away 90 days"), turn.reply_to)[0].text
    assert "At this table you are away until Sun 31 Jan 2027" in answer
    assert f"At table {short} you will be away until Mon 4 Jan 2027" in answer
    assert f"At table {none} you have no time away left" in answer


@pytest.mark.parametrize(
    ("command", "waits"),
    [
        ("pause", "go on until east and south agree to pause"),
        ("draw", "go on until east and south agree to a draw"),
        ("next pass", "until you are next asked"),
        ("dispute 1 it is unfair", "has no moderator"),
    ],
)
def test_any_other_command_says_what_it_waits_for(room, command, waits):
    room.start()
    assert waits in room.post("north", command).json["waiting"]


def test_the_last_consent_is_told_that_nothing_waits(room):
    room.start(names=["north", "east"])
    assert 'Noted: "pause". You have agreed' in room.reply("north", "pause").text
    assert 'Done: "pause".' in room.reply("east", "pause").text
    assert "stays paused until east agrees" in room.post("north", "resume").json["waiting"]


@pytest.mark.slow
def test_an_answer_about_an_absence_leaves_the_page_when_the_absence_ends(room):
    tables(room, 30)
    answered = tap(room, "away", "5 days")
    room.reply("north", "back")
    assert "you are away" not in words(room.browser.get(answered.request.url))
