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


def test_an_invitation_says_up_front_that_it_is_to_a_rematch(room, links):
    ask(room, links[0])
    mail = room.latest("east")
    assert mail.message["Subject"].startswith("Rematch of ")
    assert "invites you to play a rematch" in mail.text.splitlines()[0]
    assert "Will you play a rematch, east?" in main_text(room.browser.get(mail.link_to("s")))


def test_whoever_asks_is_told_that_they_organise_and_is_led_to_that_page(room, links):
    assert "You organise this table" in room.browser.post(f"{links[0]}/rematch").text
    path = f"/me/tables/{ask(room, links[0])}"
    room.browser.post(f"{links[0]}/rematch", data={"do": "mail"})
    pages = [room.browser.get(room.latest(name).link_to("s")).text for name in ("north", "east")]
    assert [f'href="{path}"' in page for page in pages] == [True, False]
    assert room.browser.get(path).location.startswith("/signin")
