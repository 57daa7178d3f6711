"""`turnpost web`: one or more processes that serve the same port."""

import multiprocessing
import os
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from service.settings import Settings
from service.site import Site
from workers.vitals import GRACE_SECONDS, VitalThread


def wait_in_turn() -> None:
    """Most threads are waiting for Python's lock, and should not hinder the one that has it."""
    # Each of them wakes this often to ask for it.
    sys.setswitchinterval(0.02)
    if sys.platform == "linux":
        # A thread that wakes then no longer pushes a running one off its core.
        with suppress(OSError):
            if os.sched_getscheduler(0) == os.SCHED_OTHER:
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


@contextmanager
def others(
    site: Site, sock: socket.socket, serve: Callable[[Settings, socket.socket], None]
) -> Iterator[None]:
    """The processes beside this one. If any ends, all do, and the supervisor starts them again."""
    # No two processes may share a connection.
    site.database.engine.dispose()
    children = [
        multiprocessing.Process(target=serve, args=(site.settings, sock))
        for _ in range(site.settings.web_processes - 1)
    ]
    for child in children:
        child.start()
    watchers = [VitalThread(f"web process {child.pid}", child.join) for child in children]
    for watcher in watchers:
        watcher.start()
    try:
        yield
    finally:
        for child, watcher in zip(children, watchers, strict=True):
            watcher.stopping = True
            child.terminate()
        for watcher in watchers:
            watcher.join(GRACE_SECONDS + 1)


def end_with_parent() -> None:
    """An orphan would keep the port from the server that is started in its parent's place."""
    if parent := multiprocessing.parent_process():
        VitalThread("parent", parent.join).start()
