"""The web server inside `turnpost serve`: waitress, which can run in a thread."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, cast

from waitress.server import create_server
from waitress.wasyncore import dispatcher

from service.site import Site
from service.web import mailbox
from service.web.app import create_app
from service.web.webhooks import MAX_POST
from workers.ports import bind
from workers.sweeper import GRACE_SECONDS, pulsing

# A request may wait two seconds for its worker, so threads are mostly idle.
THREADS = 16


@contextmanager
def serving(site: Site) -> Iterator[None]:
    sock = bind(site.settings.http_listen, "TURNPOST_HTTP_LISTEN")
    site.announce_web()
    server = create_server(
        create_app(site, with_mailbox=mailbox.is_safe(site.settings)),
        sockets=[sock],
        threads=THREADS,
        ident="Turnpost",
        max_request_body_size=MAX_POST,
        # The mailbox must see these to know that a proxy stands in front.
        clear_untrusted_proxy_headers=False,
    )
    threading.Thread(target=server.run, name="web", daemon=True).start()
    try:
        with pulsing(site, "web"):
            yield
    finally:
        # The server's own `close` would also end the loop's trigger, which answers in hand need.
        cast(Any, server).trigger.pull_trigger(partial(dispatcher.close, cast(dispatcher, server)))
        server.task_dispatcher.shutdown(cancel_pending=False, timeout=GRACE_SECONDS)
