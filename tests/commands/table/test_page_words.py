"""What the pages say and offer about the table's own commands."""

import pytest
from bs4 import BeautifulSoup

pytestmark = [pytest.mark.usefixtures("time"), pytest.mark.slow]


def page_of(room, name):
    return BeautifulSoup(room.browser.get(room.link(name)).text, "html.parser")


def consent_forms(room, name):
    verbs = {form["data-verb"] for form in page_of(room, name).select("form[data-verb]")}
    return verbs & {"pause", "resume", "object"}


@pytest.mark.parametrize(
    ("command", "wish"),
    [
        ("away 5 days", "to be away for 5 days"),
        ("away 3 Jan", "to be away until 3 Jan 2027"),
        ("back", "to end your absence"),
        ("notify all", "to get a mail whenever anything happens"),
        ("zone Tokyo", "to see times in the time zone Asia/Tokyo"),
    ],
)
def test_a_confirmation_is_put_in_words_and_leads_on_but_not_into_the_seat(room, command, wish):
    room.start(names=["north"], bots=1)
    room.start(names=["north"], bots=1, title="Friday <club>")
    room.post("north", command)
    mail = room.latest("north")
    assert (wish in mail.text, "Held" in mail.text) == (True, False)
    link = mail.link_to("held")
    asked, answered = room.browser.get(link).text, room.browser.post(link).text
    assert "Friday &lt;club&gt;" in asked
    assert 'href="/me/settings"' in answered
    for text in (asked, answered):
        assert (wish in text, "/s/" in text) == (True, False)


def test_only_the_mail_says_what_to_reply_about_a_pause(room):
    room.start(names=["north", "east"])
    room.post("north", "pause")
    assert 'reply "pause"' in room.latest("east").text
    room.post("east", "pause")
    assert 'reply "resume"' in room.latest("north").text
    told = [event["text"] for event in room.look("east")["events"] if "pause" in event["text"]]
    assert len(told) == 3
    assert '"' not in "".join(told)


def test_a_form_that_would_be_refused_is_not_drawn(room):
    room.start(names=["north", "east"])
    assert consent_forms(room, "north") == {"pause"}
    assert room.post("north", "resume").json["reason"] == "The table is not paused."
    room.post("north", "pause")
    assert consent_forms(room, "north") == {"object"}
    assert consent_forms(room, "east") == {"pause", "object"}
    room.post("east", "pause")
    assert consent_forms(room, "north") == {"pause", "resume"}


@pytest.mark.parametrize("game", ["mad", "holdem", "pooker", "nuclear-war", "cold-war"])
def test_each_order_has_words_of_its_own_and_next_takes_its_example(room, game):
    room.start(game, names=["north", "east"], bots=0 if game == "cold-war" else 2)
    page = page_of(room, "north")
    standing = page.select("details:has(> [data-verb=always], > [data-verb=never]) summary span")
    assert len({words.text for words in standing}) == (0 if game == "mad" else 2)
    example = page.select_one("[data-verb=next] .quiet").text.removeprefix("such as ")
    assert room.post("north", f"next {example}").status_code == 200
