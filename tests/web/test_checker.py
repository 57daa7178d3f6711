import pytest

from tests.support.checker import CHECKER

pytestmark = pytest.mark.slow


def test_the_checker_is_served_as_it_is_and_the_page_runs_the_same_text(room):
    response = room.browser.get("/checker.mjs")
    assert (response.mimetype, response.data) == ("text/javascript", CHECKER.read_bytes())
    assert CHECKER.read_text() in room.browser.get("/checker").text


def test_the_pages_policy_lets_it_send_nothing(room):
    policy = room.browser.get("/checker").headers["Content-Security-Policy"]
    assert {"default-src 'none'", "form-action 'none'"} <= set(policy.split("; "))
    assert "connect-src" not in policy
    assert "'self'" not in policy


def test_a_seats_page_and_the_verify_page_link_to_it(room, turn):
    for path in (room.link("north"), "/verify"):
        assert 'href="/checker"' in room.browser.get(path).text
