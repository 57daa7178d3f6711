"""Listening sockets."""

import os
import socket

from service.settings import BadSetting, Listen


def bind(listen: Listen, setting: str) -> socket.socket:
    family = socket.AF_INET6 if ":" in listen.host else socket.AF_INET
    try:
        return socket.create_server(listen, family=family, backlog=512)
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
