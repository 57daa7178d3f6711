import pytest

from tests.support.browser import DESKTOP, PHONE, chromium, served


# Playwright keeps an event loop running in its thread, which other tests must not meet.
@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(params=["phone", "desktop"])
def page(request, browser, room):
    """A light phone or a dark desktop. A script's error, or a breach of the CSP, fails the test."""
    phone = request.param == "phone"
    looks = {"viewport": PHONE if phone else DESKTOP, "color_scheme": "light" if phone else "dark"}
    with served(room) as url, browser.new_context(base_url=url, **looks) as context:
        page, errors = context.new_page(), []
        page.on("pageerror", errors.append)
        page.on(
            "console", lambda line: "Content Security" in line.text and errors.append(line.text)
        )
        yield page
    assert errors == []
