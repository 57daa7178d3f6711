"""Many connections to a port of loopback that say nothing, or not enough."""

import resource
import socket
from contextlib import ExitStack, contextmanager, suppress


@contextmanager
def idle_connections(port, count, words=b""):
    files, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(files, min(8192, most)), most))
    with ExitStack() as held:
        crowd = []
        for _ in range(count):
            crowd.append(held.enter_context(socket.create_connection(("127.0.0.1", port), 30)))
            with suppress(OSError):
                crowd[-1].sendall(words)
        yield crowd


def is_closed(client):
    """Whether the other end has hung up. What it has sent is thrown away."""
    client.setblocking(False)
    try:
        while client.recv(65536):
            pass
    except BlockingIOError:
        return False
    except ConnectionError:
        pass
    return True
