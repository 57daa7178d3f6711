"""The web server as a process of its own. Granian reads and writes HTTP outside Python's lock."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from functools import partial
from typing import IO, Any, cast
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask, Request
from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels
from werkzeug.exceptions import RequestEntityTooLarge
from werkzeug.utils import cached_property
from werkzeug.wsgi import LimitedStream

from service import logs
from service.settings import Settings
from service.site import Site
from service.web.app import MAX_REQUEST, create_app
from workers.ports import bind
from workers.sweeper import GRACE_SECONDS, pulse

# A post may wait two seconds for its worker, so threads are mostly idle.
_THREADS = 64
# Handlers of Granian's own would go round ours, which strikes out secrets.
_LOGGING = {"handlers": {}, "loggers": {"_granian": {"propagate": True}}}


def run(site: Site, once_ready: Callable[[], None]) -> None:
    settings = site.settings
    # Granian would share a port that another site is using, and takes no host name.
    with bind(settings.http_listen, "TURNPOST_HTTP_LISTEN") as probe:
        host, port = probe.getsockname()[:2]
    site.announce_web()
    once_ready()
    site.database.engine.dispose()
    server = Granian(
        "turnpost",
        host,
        port,
        interface=Interfaces.WSGI,
        http=HTTPModes.http1,
        workers=settings.web_processes,
        blocking_threads=_THREADS,
        respawn_failed_workers=True,
        respawn_interval=0,
        workers_kill_timeout=GRACE_SECONDS,
        log_level=LogLevels.error,
        log_dictconfig=_LOGGING,
    )
    server.serve(target_loader=partial(_load, settings), wrap_loader=False)


def _wait_in_turn() -> None:
    """Most threads are waiting for Python's lock, and should not hinder the one that has it."""
    # Each of them wakes this often to ask for it.
    sys.setswitchinterval(0.02)
    if sys.platform == "linux":
        # A thread that wakes then no longer pushes a running one off its core.
        with suppress(OSError):
            if os.sched_getscheduler(0) == os.SCHED_OTHER:
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def _load(settings: Settings) -> WSGIApplication:
    """This runs in each child, so that none shares a connection."""
    _wait_in_turn()
    logs.start(settings, "web")
    site = Site.open(settings)
    threading.Thread(target=_end_with_parent, name="parent", daemon=True).start()
    app = create_app(site)
    app.request_class = _WholeRequest
    gc.freeze()
    pulse(site, "web").start()
    return partial(_in_one_piece, app)


class _Chunks(LimitedStream):
    def readall(self) -> bytes:
        # Werkzeug would stop at the limit, and hand over that much as if it were all.
        body = super().readall()
        if self.is_exhausted:
            raise RequestEntityTooLarge
        return body


class _WholeRequest(Request):
    """Granian passes a body on as it comes, and ends one that was cut off as if it were whole."""

    @cached_property
    def stream(self) -> IO[bytes]:
        most = self.max_content_length or MAX_REQUEST
        if self.content_length is None:
            return cast(IO[bytes], _Chunks(self.input_stream, most + 1, is_max=True))
        if self.content_length > most:
            raise RequestEntityTooLarge
        return cast(IO[bytes], LimitedStream(self.input_stream, self.content_length))


def _in_one_piece(app: Flask, environ: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
    """Granian sends a list at once. Anything else it streams, which only a download needs."""
    sized = False

    def note_size(status: str, headers: list[tuple[str, str]], *error: Any) -> Any:
        nonlocal sized
        sized = any(name == "Content-Length" for name, _ in headers)
        return respond(status, headers, *error)

    body: Any = app(environ, note_size)
    if not sized:
        return body  # type: ignore[no-any-return]
    with closing(body):
        return list(body)


def _end_with_parent() -> None:
    """An orphan would keep the port from the server that is started in its parent's place."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)
