"""A page's form as a browser with no script sends it, as often as a test likes."""

from urllib.parse import urljoin

from bs4 import BeautifulSoup

from tests.support.pages import words


def post_forms(response):
    """Each form of the page that is posted, with the path that it goes to."""
    soup = BeautifulSoup(response.text, "html.parser")
    return [
        (urljoin(response.request.full_path.rstrip("?"), form.get("action", "")), form)
        for form in soup.select("form[method=post]")
    ]


class Form:
    """The form of that page whose button has this label, or that sends this value."""

    def __init__(self, browser, page, button, /, **typed):
        self.browser = browser
        self.path, form, pressed = next(
            (path, form, tag)
            for path, form in post_forms(browser.get(page, follow_redirects=True))
            for tag in form.select("button")
            if button in (words(tag), tag.get("value"))
            or form.select(f'input[type=hidden][value="{button}"]')
        )
        filled = [
            tag
            for tag in (*form.select("input[name], textarea[name]"), pressed)
            if tag.get("type") not in ("checkbox", "radio", "file") or tag.has_attr("checked")
        ]
        self.fields = {
            tag["name"]: tag.get("value", tag.get_text()) for tag in filled if tag.get("name")
        } | typed

    def send(self, browser=None, /, **changed):
        return (browser or self.browser).post(self.path, data=self.fields | changed)

    def send_and_abandon(self):
        """The site does it all, and the browser never sees the answer or its cookie."""
        return self.send(twin_of(self.browser))

    def follow(self):
        return self.browser.post(self.path, data=self.fields, follow_redirects=True)


def twin_of(browser, app=None):
    """Another connection of the same browser, with its cookie as it is now."""
    twin = (app or browser.application).test_client()
    if cookie := browser.get_cookie("turnpost"):
        twin.set_cookie("turnpost", cookie.value)
    return twin
