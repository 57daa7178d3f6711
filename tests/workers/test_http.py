import socket
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from sqlmodel import select

from service.store.models import Inbox
from service.web.limits import MAX_REQUEST
from tests.support.processes import BIN, Service
from tests.support.servers import eventually, running

FORM = "application/x-www-form-urlencoded"


@pytest.mark.slow
def test_only_a_whole_body_is_stored(room):
    room.start()
    path = urlsplit(room.latest("north").link).path
    service = Service()
    port = service.http_port

    def post(move, size, *, chunked):
        body = f"move={move}&padding=".encode().ljust(size, b"x")
        with closing(HTTPConnection("127.0.0.1", port)) as client:
            client.request("POST", path, [body] if chunked else body, {"Content-Type": FORM})
            return client.getresponse().status

    with running([BIN / "turnpost", "web"], env=service.environment):
        eventually(lambda: service.fetch(f"http://127.0.0.1:{port}/healthz"), "health")
        with socket.create_connection(("127.0.0.1", port)) as client:
            head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: {FORM}\r\n"
            client.sendall(f"{head}Content-Length: 14\r\n\r\nmove=accept+3".encode())
            # The next post waits two seconds for a worker, in which this one is begun.
            assert post("help", MAX_REQUEST, chunked=True) == 202
        assert post("resign", MAX_REQUEST + 1, chunked=True) == 413
        assert post("status", MAX_REQUEST, chunked=False) == 202
    with room.site.database.reading() as session:
        assert sorted(session.exec(select(Inbox.text))) == ["help", "status"]
