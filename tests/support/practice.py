"""A visitor with no account, who uses the site's forms as a browser with no script would."""

from bs4 import BeautifulSoup

from service.web.app import create_app
from tests.support.room import JSON


def fields_of(form):
    return {tag["name"]: tag["value"] for tag in form.select("input[type=hidden]")}


class Visitor:
    def __init__(self, room, address="192.0.2.1"):
        self.browser = create_app(room.site).test_client()
        self.browser.environ_base["REMOTE_ADDR"] = address
        self.link = None

    def page(self, path=None):
        return BeautifulSoup(self.browser.get(path or self.link).text, "html.parser")

    def form(self, game="mad"):
        return fields_of(self.page("/").select_one(f'form[action="/practice/{game}"]'))

    def practise(self, game="mad", fields=None):
        answer = self.browser.post(f"/practice/{game}", data=fields or self.form(game))
        self.link = answer.location or self.link
        return answer

    def look(self):
        return self.browser.get(self.link, headers=JSON).json

    def post(self, move, key=None):
        return self.browser.post(self.link, json={"move": move} | ({"key": key} if key else {}))

    def take_hint(self):
        """Returns False if the page has none."""
        form = self.page().select_one(".hint form")
        return bool(form) and self.browser.post(self.link, data=fields_of(form)).status_code == 303
