"""The site under test: its processes, each on a port of loopback."""

import smtplib
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException

from redis import Redis

from benchmarks.faults.disks import disk_at
from benchmarks.faults.supervisor import Supervised
from service.cli.base import open_site
from service.settings import Settings
from tests.support import servers
from tests.support.ports import free_port
from tests.support.processes import BIN, ROOT, environment_with, on_loopback

HOST = "127.0.0.1"


class Stack:
    def __init__(self, data, logs):
        self._data, self._logs = data, logs
        ports = [free_port() for _ in range(5)]
        self.http_port, self.smtp_port, self.relay_port, self._sql_port, self._redis_port = ports
        self._settings = {
            "TURNPOST_DATA_DIR": str(data),
            "TURNPOST_RATE_LIMITS": "off",
            **on_loopback(self.http_port, self.smtp_port, self.relay_port),
        }
        self.processes = {}
        self.database = self.site = self.disk = None
        # While this file exists, the clock of the site's processes is ahead.
        self.clock_flag = logs / "clock-is-ahead"

    @contextmanager
    def apart(self):
        """PostgreSQL, Redis, two workers, the web server and the SMTP listener."""
        redis, postgres = servers.redis_command(self._redis_port), servers.Postgres(self._sql_port)
        with ExitStack() as exits:
            cluster = servers.postgres_cluster(self._sql_port, durable=True)
            command, options = exits.enter_context(cluster)
            self._add(exits, "postgres", command, probe=lambda: postgres.run("SELECT 1"), **options)
            self._add(exits, "redis", redis, greeting=b"Ready to accept connections")
            self._wait()
            self._settings["DATABASE_URL"] = postgres.new_database()
            self._open(exits)
            self._settings["REDIS_URL"] = f"redis://{HOST}:{self._redis_port}/0"
            for name in ("worker1", "worker2"):
                self._add_ours(exits, name, "worker", greeting=b"The worker is running")
            self._add_ours(exits, "web", "web", probe=self._serves_pages)
            self._add_ours(exits, "smtp", "smtp", probe=self._takes_mail)
            self._wait()
            yield

    @contextmanager
    def all_in_one(self, megabytes, *, may_mount):
        with ExitStack() as exits:
            self.disk = exits.enter_context(disk_at(self._data, megabytes, may_mount=may_mount))
            self._open(exits)
            self._add_ours(exits, "serve", "serve", probe=self._serves_pages)
            self._wait()
            yield

    def turnpost(self, *arguments):
        command = [BIN / "turnpost", *arguments]
        return subprocess.run(command, env=self._environment(), capture_output=True, text=True)

    def flush_redis(self):
        with Redis(HOST, self._redis_port) as redis:
            redis.flushall()

    def _open(self, exits):
        self.site = open_site(Settings.read(self._settings))
        self.database = self.site.database
        exits.callback(self.database.engine.dispose)

    def _environment(self):
        return environment_with(self._settings | {"PYTHONPATH": str(ROOT)})

    def _add(self, exits, name, command, **options):
        process = Supervised(name, command, self._logs / f"{name}.log", **options)
        self.processes[name] = exits.enter_context(process)

    def _add_ours(self, exits, name, verb, **readiness):
        command = [sys.executable, "-m", "benchmarks.faults.stepped_clock", self.clock_flag, verb]
        self._add(exits, name, command, env=self._environment(), **readiness)

    def _wait(self):
        for process in self.processes.values():
            process.wait_until_ready()

    def _serves_pages(self):
        with suppress(HTTPException), closing(HTTPConnection(HOST, self.http_port, 10)) as web:
            web.request("GET", "/healthz")
            return web.getresponse().status == 200
        return False

    def _takes_mail(self):
        with smtplib.SMTP(HOST, self.smtp_port, "probe", timeout=10):
            return True
