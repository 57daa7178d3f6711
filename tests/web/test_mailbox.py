import re

import pytest

from service.settings import Settings
from service.web.mailbox import is_safe


@pytest.fixture
def page(room):
    """The address of the one mail in the local mailbox."""
    room.workers_are_up = False
    room.start(names=["north"], bots=1)
    room.send_for_real()
    room.workers_are_up = True
    return re.search(r'href="(/mailbox/[^"]+)"', room.browser.get("/mailbox/").text)[1]


def test_a_reply_from_the_page_takes_the_road_of_any_mail(room, page):
    move = re.search(r"For example: (.+)", room.browser.get(page).text)[1]
    room.browser.post(page, data={"text": move}, headers={"Origin": "http://localhost"})
    assert ("north", "mail", move) in room.moves()


@pytest.mark.parametrize("headers", [{"Host": "example.net"}, {"X-Forwarded-For": "192.0.2.1"}])
def test_it_refuses_other_hosts_and_proxies(room, page, headers):
    for path in ("/mailbox/", page, f"{page}/html"):
        assert room.browser.get(path, headers=headers).status_code == 403


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://example.net"},
        {"Origin": "http://localhost:9999"},
        {"Origin": "null"},
        {"Referer": "http://localhost.example.net/"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_it_refuses_posts_from_other_sites(room, page, headers):
    assert room.browser.post(page, data={"text": "resign"}, headers=headers).status_code == 403
    assert not room.match.result


@pytest.mark.parametrize(
    ("environment", "exists"),
    [
        ({}, True),
        ({"TURNPOST_RELAY_URL": "smtp://127.0.0.1"}, False),
        ({"TURNPOST_HTTP_LISTEN": "0.0.0.0:8000"}, False),
        ({"TURNPOST_BASE_URL": "https://games.example.org"}, False),
    ],
)
def test_it_exists_only_with_no_relay_on_loopback(environment, exists):
    assert is_safe(Settings.read(environment)) == exists
