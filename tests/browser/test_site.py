import pytest

from service.mail.outbound.transports import LocalMailbox
from tests.support.browser import faults


def open_latest_mail(page, address):
    """Returns the HTML part, as the local mailbox shows it."""
    page.goto("/mailbox/")
    page.get_by_role("link", name=address).first.click()
    return page.frame_locator("iframe")


def follow(page, mail, label):
    mail.get_by_role("link", name=label, exact=True).click()
    page.wait_for_url(lambda url: "/mailbox" not in url)


def test_a_table_is_created_and_its_invitation_accepted_from_the_mailbox(room, page, monkeypatch):
    monkeypatch.setattr(room, "send", LocalMailbox(room.site.settings).send)
    found = {}

    def press(label):
        found[page.title()] = faults(page)
        page.get_by_role("button", name=label).or_(
            page.get_by_role("link", name=label)
        ).first.click()
        page.wait_for_load_state()

    page.goto("/")
    press("Sign in")
    page.get_by_label("Your mail address").fill("north@example.org")
    press("Mail me a link")
    follow(page, open_latest_mail(page, "north@example.org"), "Sign in")
    press("Sign in as")
    press("Settings")
    press("New table")
    page.get_by_role("link", name="New table of MAD").click()
    page.get_by_label("Invite").fill("East <east@example.org>")
    press("Create the table")
    press("My tables")
    follow(page, open_latest_mail(page, "east@example.org"), "Accept or decline")
    page.get_by_label("A phrase").fill("my own phrase")
    press("Accept")
    page.get_by_text("Everyone is dealt").wait_for()
    assert {title: found for title, found in found.items() if found} == {}


@pytest.mark.parametrize("page", ["phone"], indirect=True)
def test_the_page_refreshes_and_keeps_what_is_being_typed(room, page):
    room.start()
    page.goto(room.link("north"))
    page.locator("summary", has_text="Say").click()
    box = page.locator('form[data-verb="say"] textarea')
    box.fill("half a sent")
    room.post("east", "say something new")
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    page.get_by_text("east says: something new").wait_for()
    page.keyboard.type("ence")
    page.locator('form[data-verb="say"] button').click()
    page.get_by_text("north says: half a sentence").wait_for()
    assert room.moves()[-1] == ("north", "link", "say half a sentence")


@pytest.mark.parametrize("page", ["phone"], indirect=True)
def test_a_move_needs_no_script(room, page, browser):
    room.start(names=["north"], bots=1)
    page.goto("/")
    with browser.new_context(java_script_enabled=False) as context:
        plain = context.new_page()
        plain.goto(page.url.rstrip("/") + room.link("north"))
        _, card, space = room.look("north")["asks"][0]["default"].split()
        plain.check(f'[name=slot0][value="{card}"]')
        plain.check(f'[name=slot1][value="{space}"]')
        plain.get_by_role("button", name="Play", exact=True).click()
        plain.get_by_text("Done.").wait_for()
    assert ("north", "link", f"play {card} {space}") in room.moves()


@pytest.mark.parametrize("page", ["phone"], indirect=True)
def test_a_second_address_is_accepted_and_then_shown_on_one_line(room, page):
    room.start()
    turn, address = room.latest("north"), "north.at.work@example.net"
    (question,) = room.deliver(turn.answer("status", From=address), turn.reply_to)
    page.goto(question.link_to("held"))
    assert faults(page) == []
    page.get_by_role("button", name="Yes").click()
    room.submit("/signin", email=turn.to)
    page.goto(room.latest("north").link_to("signin"))
    page.get_by_role("button", name="Sign in as").click()
    page.get_by_role("link", name="Settings").click()
    second, first = (page.locator("p", has_text=text).bounding_box() for text in (address, turn.to))
    assert second["height"] < 1.5 * first["height"]
