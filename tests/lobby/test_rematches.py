"""What the pages and mails of a rematch say about it."""

import pytest

from tests.support.lobbies import main_text

pytestmark = pytest.mark.slow


@pytest.fixture
def links(room):
    """Those of north and east, to a game that is over."""
    room.start(names=["north", "east"], options={"hand": "2"})
    room.play_to_the_end()
    return room.link("north"), room.link("east")


def ask(room, link):
    return room.browser.post(f"{link}/rematch").text.partition("rematch is table ")[2][:8]


def test_a_called_off_rematch_leads_to_the_one_that_has_taken_its_place(room, links):
    path = f"/me/tables/{ask(room, links[0])}"
    invitation = room.latest("east").link_to("s")
    room.sign_in("north")
    assert "Bring it back" in room.submit(path, do="cancel").text
    second = ask(room, links[1])
    for place in ("/me", path, invitation):
        page = room.browser.get(place)
        assert f"set up since, as table {second}" in main_text(page)
        assert "it back" not in main_text(page)
        assert place == "/me" or f'href="/me/tables/{second}/mine"' in page.text
    room.sign_in("east")
    room.submit(f"/me/tables/{second}", do="cancel")
    room.sign_in("north")
    assert "Bring it back" in room.browser.get(path).text
