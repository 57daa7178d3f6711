"""Deliver a move by mail or by link, trying again as a mail server or a careful client would."""

import json
import smtplib
import time
from contextlib import closing
from http.client import HTTPConnection, HTTPException

from benchmarks.faults.stack import HOST

_PAUSE = 0.25
_TIMEOUT = 30


class TryAgain(Exception):
    """The service said that it can't take this now."""


class WaysIn:
    def __init__(self, stack, record):
        self._stack, self._record = stack, record
        self._closed = False

    def close(self):
        """Give up whatever is still being tried."""
        self._closed = True

    def reply(self, sent, mail):
        quote = "".join(f"> {line}\n" for line in mail.text.splitlines())
        message = (
            f"From: {mail.to}\nTo: {mail.reply_to}\nSubject: Re: {mail.subject}\n"
            f"Message-ID: {sent.id}\nIn-Reply-To: {mail.id}\n"
            "MIME-Version: 1.0\nContent-Type: text/plain; charset=utf-8\n\n"
            f"{sent.move}\n\nOn Friday, Turnpost <play@localhost> wrote:\n{quote}"
        )
        raw = message.replace("\n", "\r\n").encode()
        self._note(sent, self.send(sent.turn, mail.to, mail.reply_to, raw))

    def send(self, turn, sender, recipient, raw):
        return self._persist(turn, lambda: self._smtp(sender, recipient, raw))

    def say(self, turn, path):
        self._persist(turn, lambda: self._http("POST", path, json.dumps({"move": "say hello"})))

    def look(self, turn, path):
        status, seat = self._persist(turn, lambda: self._http("GET", path)) or (None, None)
        if status not in (200, None):
            self._record.troubles.append(f"A link at table {turn.table} answered {status}.")
        return seat["asks"] if status == 200 else []

    def post(self, sent, path, key):
        body, once = json.dumps({"key": key, "move": sent.move}), {"Idempotency-Key": sent.id}
        self._note(sent, self._persist(sent.turn, lambda: self._http("POST", path, body, once)))

    def _note(self, sent, answer):
        if answer:
            status, body = answer
            sent.statuses.append(status)
            sent.answered_at = sent.answered_at or time.time()
            sent.receipt = sent.receipt or body.get("receipt")

    def _persist(self, turn, attempt):
        while not self._closed:
            began = time.time()
            try:
                return attempt()
            except (OSError, HTTPException, TryAgain):
                self._record.count("retries")
                turn.rebuffs.append((began, time.time() + _PAUSE))
                time.sleep(_PAUSE)
        return None

    def _smtp(self, sender, recipient, raw):
        with closing(smtplib.SMTP(HOST, self._stack.smtp_port, "player", _TIMEOUT)) as smtp:
            try:
                smtp.sendmail(sender, [recipient], raw)
                status = 250
            except smtplib.SMTPRecipientsRefused as error:
                status = error.recipients[recipient][0]
            except smtplib.SMTPResponseException as error:
                status = error.smtp_code
        if status != 250 and status < 500:
            raise TryAgain
        return status, {}

    def _http(self, method, path, body=None, headers=None):
        usual = {"Accept": "application/json", "Content-Type": "application/json"}
        with closing(HTTPConnection(HOST, self._stack.http_port, _TIMEOUT)) as web:
            web.request(method, path, body, usual | (headers or {}))
            response = web.getresponse()
            content = response.read()
        if response.status == 500:
            self._record.count("http_500")
        # A server that is killed in the middle of its headers seems to have sent an empty body.
        if response.status >= 500 or response.status == 429 or not content:
            raise TryAgain
        return response.status, json.loads(content)
