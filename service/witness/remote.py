"""The site's JSON. The site may be hostile, so all that is read from it has a bound."""

import re
import time
from collections.abc import Iterator
from concurrent.futures import Future
from http.client import HTTPException
from threading import Thread
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import HTTPRedirectHandler, ProxyHandler, Request, build_opener

from service.audit.logfile import printable
from service.audit.site_checkpoints import (
    Checkpoints,
    Commitments,
    Consistency,
    Head,
    Heads,
    PublicTable,
    PublicTables,
    SiteCheckpoint,
    SiteKey,
)
from service.inputs.validation import Model, validate_json

MOST_BYTES = 1_000_000
MOST_CHECKPOINTS, MOST_TABLES = 50_000, 100_000
# For one answer, and for all that one look reads. The next look goes on from where it stopped.
ANSWER_SECONDS, LOOK_SECONDS = 30.0, 1800

_ADDRESS = re.compile(r"https?://[\w.:\[\]-]+(/[\w.~%-]+)*", re.ASCII)
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Unreadable(Exception):
    """The site gave no answer that can be used. That says nothing about its history."""


class _NoRedirects(HTTPRedirectHandler):
    """A site must not send the witness to other addresses on the witness's own network."""

    def redirect_request(self, *_: Any) -> None:
        return None


def site_address(typed: str) -> str:
    url = typed.strip().rstrip("/").removesuffix("/checkpoints")
    if not (_ADDRESS.fullmatch(url) and urlsplit(url).hostname) or re.search("/[st]/", url):
        raise ValueError("Give the address of the site's front page, such as https://example.org")
    return url


class Remote:
    """It serves for one look."""

    def __init__(self, url: str) -> None:
        self._url, self._give_up = url, time.monotonic() + LOOK_SECONDS
        is_local = urlsplit(url).hostname in _LOOPBACK
        self._opener = build_opener(_NoRedirects, ProxyHandler({} if is_local else None))

    def key(self) -> str:
        return self._get(SiteKey, "key").key

    def checkpoints(self) -> list[SiteCheckpoint]:
        found: list[SiteCheckpoint] = []
        while page := self._get(Checkpoints, "list", found[-1].number if found else 0).checkpoints:
            found += page
            if len(found) > MOST_CHECKPOINTS:
                raise Unreadable(f"It lists more than {MOST_CHECKPOINTS:,} checkpoints.")
        return found

    def consistency(self, old: int, new: int) -> list[str]:
        return self._get(Consistency, f"{new}/consistency?from={old}").path

    def public_tables(self, number: int) -> dict[str, PublicTable]:
        found: dict[str, PublicTable] = {}
        after, count = "", 0
        while page := self._get(PublicTables, f"{number}/tables", after).tables:
            found |= {listed.table: listed for listed in page}
            after, count = page[-1].table, count + len(page)
            if count > MOST_TABLES:
                raise Unreadable(f"It lists more than {MOST_TABLES:,} public tables.")
        return found

    def heads(self, number: int, table: str, after: int) -> Iterator[Head]:
        path = f"{number}/tables/{table}/heads"
        while after < number and (page := self._get(Heads, path, after).heads):
            for head in page:
                if not after < head.proof.checkpoint.number <= number:
                    raise Unreadable(f"It gives the heads of table {table} out of order.")
                after = head.proof.checkpoint.number
                yield head

    def commitments(self, number: int, table: str, after: int) -> Iterator[str]:
        path = f"{number}/tables/{table}/commitments"
        while page := self._get(Commitments, path, after).commitments:
            yield from page
            after += len(page)

    def _get(self, model: type[Model], path: str, after: int | str = "") -> Model:
        if time.monotonic() > self._give_up:
            raise Unreadable(f"Reading it has taken more than {LOOK_SECONDS // 60} minutes.")
        path = f"/checkpoints/{path}" + (f"?{urlencode({'after': after})}" if after else "")
        # A socket's own timeout starts afresh with each byte, so a site could drip for ever.
        answer: Future[bytes] = Future()
        Thread(target=self._fetch, args=(path, answer), daemon=True).start()
        try:
            if len(body := answer.result(ANSWER_SECONDS)) > MOST_BYTES:
                raise Unreadable(f"Its answer to {path} has more than {MOST_BYTES:,} bytes.")
            return validate_json(model, body)
        except HTTPError as error:
            moved = f", and points to {to}" if (to := error.headers.get("Location")) else ""
            fault = f"It answers {path} with the status {error.code}{moved}."
        except TimeoutError:
            fault = f"It has not answered {path} in {ANSWER_SECONDS:g} seconds."
        except (OSError, HTTPException) as error:
            fault = f"The request failed: {getattr(error, 'reason', error)}."
        except ValueError as error:
            fault = f"Its answer to {path} is not Turnpost's: {error}"
        raise Unreadable(printable(fault[:300]))

    def _fetch(self, path: str, answer: Future[bytes]) -> None:
        request = Request(self._url + path, headers={"Accept": "application/json"})
        try:
            with self._opener.open(request, timeout=ANSWER_SECONDS) as response:
                answer.set_result(response.read(MOST_BYTES + 1))
        except Exception as error:
            answer.set_exception(error)
