"""The form for a new table."""

import pytest
from bs4 import BeautifulSoup

from service.inputs.guest_lists import parse_addresses
from tests.support.lobbies import Lobby


def marked(room, game="mad", **fields):
    """The words that stand at each field."""
    room.sign_in("north")
    page = room.submit(f"/new/{game}", **fields)
    assert page.status_code == 422
    soup = BeautifulSoup(page.text, "html.parser")
    assert all(box["value"] == fields[box["name"]] for box in soup.select("input[aria-invalid]"))
    return {
        box["name"]: soup.find(id=box["aria-describedby"]).text
        for box in soup.select("[aria-invalid]")
    }, soup.find(id="refused").text


@pytest.mark.slow
def test_every_mistake_is_marked_at_its_field_at_once(room):
    wrong = {
        "name": ("Ann Lee", "one word"),
        "guests": ("east@example.org\neve@example,org", "'eve@example,org'"),
        "title": ("x" * 61, "60 characters"),
        "deadline": ("half an hour", '"half an hour" is not a length of time'),
        "moderator": ("referee@gmail", "lacks an ending"),
        "option-hand": ("many", "whole number"),
        "grace": ("some", "Grace"),
    }
    faults, first = marked(room, **{name: typed for name, (typed, _) in wrong.items()})
    assert {name: wrong[name][1] in words for name, words in faults.items()} == dict.fromkeys(
        wrong, True
    )
    assert (first, room.mails_to("east")) == (faults["name"], [])


@pytest.mark.slow
def test_too_few_players_are_reported_with_the_other_mistakes(room):
    faults, first = marked(room, name="Ann Lee", deadline="soon")
    assert (list(faults), "players, not 1" in first) == (["name", "deadline"], True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("typed", "kept"), [("Two days", "2d"), ("a week", "7d"), ("an hour", "1h")]
)
def test_a_time_in_words_is_kept_in_figures(room, typed, kept):
    Lobby(room, deadline=typed)
    assert room.export()[1]["detail"]["timing"]["deadline"] == kept


@pytest.mark.parametrize("address", ["eve@example,org", "eve@example.co,uk", "e,ve@example.org"])
def test_a_comma_inside_an_address_is_refused_with_the_whole_address(address):
    with pytest.raises(
        ValueError, match=f"'{address}' is not a mail address, since it has a comma"
    ):
        parse_addresses(f"ann@example.org\n{address}")
