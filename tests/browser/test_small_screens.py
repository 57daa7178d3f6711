"""Every page that is not a seat's, on the narrowest phone."""

import pytest

from service.games import all_games
from service.mail.outbound.transports import LocalMailbox
from tests.support.browser import broken_words
from tests.support.plugins import Relay, register

pytestmark = pytest.mark.parametrize("page", ["phone"], indirect=True)

# The longest that a name and a title may be.
NAMES = [f"{side}westernmostcontinent"[:24] for side in ("north", "south", "middle", "upper")]
TITLE = "Thequarterfinalofthelongestrunningtournamentthatwehaveeverrun"[:60]

_SMALL_TARGETS = """() => [...document.querySelectorAll("header a, .button, .plain, a.tile")]
  .filter(one => one.checkVisibility() && one.getBoundingClientRect().height < 40)
  .map(one => one.textContent.trim())"""


def misfits(page, paths):
    found = {}
    for path in paths:
        assert page.goto(path).ok, path
        page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
        for width in (320, 390):
            page.set_viewport_size({"width": width, "height": 600})
            wrong = [f"broken: {word}" for word in broken_words(page)]
            wrong += [f"small: {label}" for label in page.evaluate(_SMALL_TARGETS)]
            wrong += ["too wide"] * page.evaluate(f"document.documentElement.scrollWidth > {width}")
            wrong += ["tall header"] * (page.locator("header").first.bounding_box()["height"] > 50)
            found |= {(path, width): wrong} if wrong else {}
    return found


def test_what_a_stranger_sees_fits(page, monkeypatch):
    register(monkeypatch, Relay)
    rules = [f"/rules/{game.name}" for game in all_games()]
    assert misfits(page, ["/", "/signin", "/verify", *rules]) == {}


def test_an_accounts_pages_and_the_mailbox_fit_with_long_names(room, page, monkeypatch):
    room.start(names=NAMES, title=TITLE, moderators=[f"{NAMES[0]}@example.org"])
    room.sign_in(NAMES[0])
    guest = f"{NAMES[1]}@mail.{NAMES[2]}.example.org"
    lobby = room.submit("/new/mad", name=NAMES[0], title=TITLE, guests=f"{NAMES[1]} <{guest}>")
    cookie = room.browser.get_cookie("turnpost").value
    page.goto("/")
    page.context.add_cookies([{"name": "turnpost", "value": cookie, "url": page.url}])
    monkeypatch.setattr(room, "send", LocalMailbox(room.site.settings).send)
    room.start(names=NAMES, title=TITLE)
    page.goto("/mailbox/")
    mail = page.locator("a.tile").first.get_attribute("href")
    forms = [f"/new/{game.name}" for game in all_games()]
    own = ["/", "/me", "/me/settings", "/new", lobby.request.path, "/mailbox/", mail]
    assert misfits(page, [*own, *forms]) == {}
    assert page.get_by_role("link", name="Settings").is_visible()


def test_the_spectators_page_and_the_replay_of_every_game_fit(room, page):
    found = {}
    for game in all_games():
        names = NAMES[: min(game.max_players, 4)]
        table = room.start(game.name, names=names, title=TITLE, public=True)
        wrong = misfits(page, [f"/t/{table}"])
        for name in names:
            room.post(name, "resign")
        if room.match.result:
            wrong |= misfits(page, [f"/t/{table}/replay"])
        found |= {game.name: wrong} if wrong else {}
    assert found == {}


@pytest.mark.parametrize("part", ["text", "html"])
def test_a_link_in_the_local_mailbox_opens_in_the_main_window(room, page, monkeypatch, part):
    monkeypatch.setattr(room, "send", LocalMailbox(room.site.settings).send)
    room.start(names=["north"], bots=1)
    page.goto("/mailbox/")
    page.get_by_role("link", name="north@example.org").click()
    within = page.frame_locator("iframe") if part == "html" else page.locator("pre")
    within.locator(f'a[href$="{room.link("north")}"]').first.click()
    page.wait_for_url(f"**{room.link('north')}")
    assert page.locator("#move form").first.is_visible()
