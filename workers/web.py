"""The web servers: waitress inside `turnpost serve`, and gunicorn as a process of its own."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from flask import Flask
from waitress.server import create_server

from service.site import Site
from service.web import mailbox
from service.web.app import create_app
from service.web.webhooks import MAX_POST
from workers.ports import bind
from workers.sweeper import GRACE_SECONDS, pulse, pulsing

# A request may wait two seconds for its worker, so threads are mostly idle.
THREADS = 32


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
        server.accepting = False  # type: ignore[union-attr]
        server.task_dispatcher.shutdown(cancel_pending=False, timeout=GRACE_SECONDS)


def run_gunicorn(site: Site) -> None:
    # Imported here because gunicorn does not load on Windows, where `serve` does run.
    from gunicorn.app.base import BaseApplication

    class Application(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            self.cfg.set("bind", str(site.settings.http_listen))
            self.cfg.set("workers", int(os.environ.get("WEB_CONCURRENCY", "2")))
            self.cfg.set("threads", THREADS)
            self.cfg.set("graceful_timeout", GRACE_SECONDS)
            self.cfg.set("control_socket_disable", True)
            self.cfg.set("logger_class", "workers.gunicorn_log.Logger")

        def load(self) -> Flask:
            # This runs after the fork, so that no child shares a connection.
            own = Site.open(site.settings)
            pulse(own, "web").start()
            return create_app(own)

    site.announce_web()
    site.database.engine.dispose()
    Application().run()
