"""Send any form of a seat's page as a browser with no script would, and read what comes back."""

import re

from bs4 import BeautifulSoup

from tests.support.pages import words

# A usage line, a move in quotes to be typed, or a way of speaking that only suits a mail.
SYNTAX = re.compile(
    r"The form is|leaves out the|Nearest legal|not a command|You name |[Rr]eply\b|"
    r'(?:[Ss]end|[Ss]ent|[Pp]ut|[Aa]dd|[Ww]rite|as in|like) "|\b(?:NAME|YOURS|THEIRS|CARDS?|TEXT)\b'
)
_CONTROLS = "input[name]:not([type=file]), textarea[name], select[name]"


def soup_of(response):
    return BeautifulSoup(response.text, "html.parser")


def page_of(room, link):
    return soup_of(room.browser.get(link))


def fields_of(form):
    """What it would send as it stands, less its button."""
    found = []
    for tag in form.select(_CONTROLS):
        if tag.name == "select":
            option = tag.select_one("[selected]") or tag.option
            found.append((tag["name"], option.get("value", option.get_text())))
        elif tag.name == "textarea":
            found.append((tag["name"], tag.get_text().removeprefix("\n")))
        elif tag.get("type") not in ("radio", "checkbox") or tag.has_attr("checked"):
            found.append((tag["name"], tag.get("value", "")))
    return found


def inputs_of(form):
    """The controls that a person fills in, by name."""
    found = {}
    for tag in form.select(_CONTROLS):
        if tag.get("type") != "hidden" and not tag.has_attr("disabled"):
            found.setdefault(tag["name"], []).append(tag)
    return found


def send(room, link, form, **typed):
    """`typed` takes the place of what those fields hold. A list is several values."""
    data = {}
    for name, value in fields_of(form):
        data.setdefault(name, []).append(value)
    return soup_of(room.browser.post(link, data=data | typed, follow_redirects=True))


def given_back(page):
    """The one form that is filled in again. No fold hides it."""
    (form,) = page.select("form[data-refused]")
    assert all(fold.has_attr("open") for fold in form.find_parents("details"))
    return form


def marks(page):
    """The reason that is given for each field that is marked."""
    found = {}
    for control in page.select("[aria-invalid=true]"):
        reason = page.find(id=control["aria-describedby"].split()[0])
        assert reason["role"] == "alert"
        assert reason.find_parent("form") is control.find_parent("form")
        assert all(fold.has_attr("open") for fold in reason.find_parents("details"))
        found[control["name"]] = words(reason)
    return found


def done(page, move):
    """In a browser, wait until a tap has played a move that starts like this."""
    page.locator(f'.done[data-move^="{move}"]').wait_for()
