"""Organising and answering on a phone."""

import pytest

from tests.support.browser import faults
from tests.support.lobbies import Lobby, relay_refuses

pytestmark = pytest.mark.parametrize("page", ["phone"], indirect=True)

LONG = "Wolfeschlegelsteinhausen"
NARROW = {"width": 320, "height": 600}


def sign_in(room, page, name):
    room.submit("/signin", email=f"{name}@example.org")
    page.goto(room.latest(name).link_to("signin"))
    press(page, "Sign in as")


def press(within, label):
    within.get_by_role("button", name=label).click()


def unfold(within, label):
    within.locator("summary", has_text=label).first.click()


def refresh(page):
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def organising(room, page, *game, **fields):
    lobby = Lobby(room, *game, **fields)
    page.set_viewport_size(NARROW)
    sign_in(room, page, "north")
    page.goto(lobby.path)
    return lobby


def test_a_bounce_is_corrected_and_the_page_follows_the_table_to_its_deal(room, page):
    relay_refuses(room, "eats@example.org", "550 5.1.1 User unknown")
    lobby = organising(room, page, guests=f"East eats@example.org, {LONG} south@example.org")
    assert page.get_by_text("there is no such address").is_visible()
    page.get_by_label("Address for East").fill("east@gmail")
    press(page, "Resend the invitation")
    box = page.locator("[aria-invalid=true]")
    assert (box.input_value(), faults(page)) == ("east@gmail", [])
    box.fill("east@example.org")
    press(page, "Resend the invitation")
    page.get_by_text("East is now invited at east@example.org").wait_for()
    unfold(page, "Add a guest")
    page.get_by_label("Guests to add").fill("half an addr")
    lobby.send("east", "accept")
    refresh(page)
    page.locator("#guest-East .tag", has_text="accepted").wait_for()
    assert page.get_by_label("Guests to add").input_value() == "half an addr"
    assert page.get_by_text("has moved on").count() == 0
    lobby.send("south", "accept")
    refresh(page)
    page.wait_for_url("**/s/*")


def test_removing_and_calling_off_ask_first_and_the_table_comes_back(room, page):
    organising(room, page, bots="1")
    unfold(page, "east")
    unfold(page.locator("#guest-east"), "Remove")
    unfold(page, "Call it off")
    assert len(room.mails_to("east")) == 1
    press(page, "Yes, remove east")
    page.get_by_text("east is removed, and is being told").wait_for()
    unfold(page, "Call it off")
    press(page, "Yes, call it off")
    press(page, "Bring it back")
    page.get_by_text("The table is on again").wait_for()
    assert len(room.mails_to("south")) == 3


def test_pasted_guests_are_read_and_a_guest_renames_withdraws_and_comes_back(room, page):
    sign_in(room, page, "north")
    page.goto("/new/mad")
    page.get_by_label("Invite").fill("Dr. East Seat <east@example.org>\nSouth south@gmail")
    press(page, "Create the table")
    page.locator("textarea[aria-invalid=true]").fill(
        "Dr. East Seat <east@example.org>\nS s@localhost"
    )
    press(page, "Create the table")
    page.locator("#guest-East").wait_for()
    page.goto(room.latest("east").link_to("s"))
    page.get_by_label("Your name").fill("Two words")
    page.get_by_label("A phrase").fill("my phrase")
    press(page, "Accept")
    page.locator("[aria-invalid=true]").wait_for()
    page.locator("[aria-invalid=true]").fill(LONG)
    assert page.get_by_label("A phrase").input_value() == "my phrase"
    press(page, "Accept")
    page.get_by_role("heading", name=f"You have a seat, {LONG}").wait_for()
    page.set_viewport_size(NARROW)
    unfold(page, "Withdraw")
    assert faults(page) == []
    press(page, "Yes, withdraw")
    press(page, "Accept after all")
    page.get_by_role("button", name="Change it").wait_for()
    page.get_by_label("Your name").fill("Ann")
    press(page, "Change it")
    page.get_by_text("Your name is now Ann").wait_for()


def test_the_join_link_is_copied_and_a_mistyped_address_is_put_right(room, page):
    lobby = organising(room, page, guests="", open_seats="1")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    press(page, "Copy")
    page.get_by_role("button", name="Copied").wait_for()
    page.goto(page.evaluate("navigator.clipboard.readText()"))
    for address in ("eats@example.org", "east@example.org"):
        page.get_by_label("Your name").fill("East")
        page.get_by_label("Your mail address").fill(address)
        press(page, "Mail me an invitation")
        page.get_by_role("link", name="Ask again").click()
    lobby.send("east", "accept")
    assert lobby.seats == ["north", "East"]


def test_a_lobby_that_passes_on_is_dealt_and_followed_from_its_tile(room, page):
    lobby = Lobby(
        room, guests=f"east@example.org, {LONG} south@example.org, west@example.org", open_seats="1"
    )
    for name in ("east", "south", "west"):
        lobby.send(name, "accept")
    lobby.delete_account("north")
    sign_in(room, page, "east")
    page.locator(".tile", has_text="you organise").click()
    unfold(page, "east")
    unfold(page.locator("#guest-east"), "Remove")
    press(page, "Yes, remove east")
    press(page, "Remove a free seat")
    page.get_by_role("button", name="Deal now").wait_for()
    press(page, "Deal now")
    page.get_by_role("heading", name="The game has started").wait_for()
    room.move(mover := room.mover)
    refresh(page)
    page.get_by_text(f"Waiting for {room.match.dealer.left_of(mover)}.").wait_for()
    page.set_viewport_size(NARROW)
    page.goto("/me")
    assert (" left." in page.locator(".tile").inner_text(), faults(page)) == (True, [])


def test_a_finished_games_page_leads_to_its_rematch(room, page):
    room.start(names=["north", "east"], options={"hand": "2"})
    room.play_to_the_end()
    sign_in(room, page, "north")
    page.goto(room.link("north"))
    press(page, "Rematch")
    page.get_by_role("link", name="Go to the rematch").click()
    unfold(page, "Call it off")
    press(page, "Yes, call it off")
    page.get_by_role("button", name="Bring it back").wait_for()
    page.goto(room.link("east"))
    press(page, "Rematch")
    page.get_by_role("link", name="Back to the finished game").click()
    page.get_by_text("A rematch is set up").wait_for()
    page.goto(room.link("north"))
    page.get_by_role("link", name="Go to the rematch").click()
    page.get_by_role("heading", name="Will you play a rematch, north?").wait_for()


def test_a_long_list_of_guests_is_folded_with_its_trouble_on_top(room, page):
    relay_refuses(room, "m7@example.org", "550 5.1.1 User unknown")
    guests = "\n".join(f"Member{n} m{n}@example.org" for n in range(30))
    organising(room, page, "nomic", guests=guests)
    assert page.get_by_label("Address for Member7").is_visible()
    assert page.evaluate("document.documentElement.scrollHeight") < 3 * NARROW["height"]
