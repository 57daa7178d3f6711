"""Listening sockets."""

import os
import socket
import sys

from service.settings import BadSetting, Listen

# The kernel keeps this many connections waiting. asyncio takes them up some at a time, and each
# has a file open before it can be counted.
BACKLOG, ACCEPTED_AT_ONCE = 2048, 32
# For the database, the mailbox, the log, and connections that are not yet counted or closed.
_OTHER_FILES = 384
_FILES_WANTED = 4096


def connections_allowed(wanted: int) -> int:
    """Fewer, if the process may not open so many files. Two listeners may share those."""
    if sys.platform == "win32":
        return wanted
    import resource

    files, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= files < _FILES_WANTED:
        files = min(most, _FILES_WANTED) if most >= 0 else _FILES_WANTED
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, most))
    return wanted if files < 0 else min(wanted, max((files - _OTHER_FILES) // 2, 8))


def own_address(sock: socket.socket) -> tuple[str, int]:
    """Where this machine can reach the socket."""
    host, port = sock.getsockname()[:2]
    return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host), port


def bind(listen: Listen, setting: str) -> socket.socket:
    family = socket.AF_INET6 if ":" in listen.host else socket.AF_INET
    try:
        return socket.create_server(listen, family=family, backlog=BACKLOG)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise BadSetting(f"Can't listen on {listen}: {cause}. Set {setting}.") from error


def or_any_free(listen: Listen) -> Listen:
    """The same address if its port is free, else with one that is."""
    try:
        probe = bind(listen, "")
    except BadSetting:
        probe = bind(listen._replace(port=0), "")
    with probe:
        return listen._replace(port=probe.getsockname()[1])
