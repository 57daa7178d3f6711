"""A lobby that north has set up on the site's pages."""

import re

from bs4 import BeautifulSoup

from service.mail.outbound.send import send_due
from service.mail.outbound.transports import Rejected
from tests.support.pages import words
from tests.support.room import run

GUESTS = "east@example.org, south@example.org"


class Lobby:
    def __init__(self, room, game="mad", **fields):
        self.room = room
        room.sign_in("north")
        made = room.submit(f"/new/{game}", **{"name": "north", "guests": GUESTS} | fields)
        room.table = re.search(r", table (\w{8})", made.text)[1]
        self.path = f"/me/tables/{room.table}"

    def text(self, path=None):
        return main_text(self.room.browser.get(path or self.path, follow_redirects=True))

    def states(self):
        """Under each name on the organiser's page, the state beside it."""
        soup = BeautifulSoup(self.room.browser.get(self.path).text, "html.parser")
        return {words(row.b): words(row.select_one(".tag")) for row in soup.select(".guest")}

    def do(self, deed, **fields):
        return main_text(self.room.submit(self.path, "/me/settings", do=deed, **fields))

    def send(self, name, typed):
        """A reply to the guest's latest mail from their seat, which may get no answer."""
        mail = self.seat_mail(name)
        self.room.deliver(mail.answer(typed), mail.reply_to)

    def seat_mail(self, name):
        return [mail for mail in self.room.mails_to(name) if "/s/" in mail.text][-1]

    def last(self, name):
        return " ".join(self.room.latest(name).text.split())

    def apply(self, name, email):
        link = re.search(r"/join/[\w.-]+", self.room.browser.get(self.path).text)[0]
        return main_text(self.room.submit(link, name=name, email=email))

    def delete_account(self, name):
        self.room.sign_in(name)
        self.room.submit("/me/delete", "/me/settings", value=f"{name}@example.org")

    @property
    def seats(self):
        return list(self.room.match.dealer.seats)

    def is_verified_once_ended(self):
        assert run("moderate", self.room.table, "end", "--reason", "a test").exit_code == 0
        verdict = run("verify", "-", input=run("export", self.room.table).stdout).stdout
        return "every move and transfer replays" in verdict and run("audit").exit_code == 0


def main_text(response):
    return words(BeautifulSoup(response.text, "html.parser").main)


def relay_refuses(room, address, reason):
    """From now on, as a relay that answers at once."""
    deliver = room.send

    def send(recipient, message):
        if recipient == address:
            raise Rejected(reason)
        deliver(recipient, message)

    room.send = send
    send_due(room.site, room)
