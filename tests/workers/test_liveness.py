"""A process that can't serve does not look alive, and a slow table is no outage."""

import resource
import signal
import sqlite3
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from urllib.error import HTTPError

import psutil
import pytest

from service import clock
from service.deadlines import outages
from service.play import advance
from tests.support import plugins
from tests.support.processes import BIN, Service
from tests.support.servers import eventually, running
from tests.support.stored import sql

DIES = """
import ctypes, signal, threading

def end(*_):
    for victim in (t.ident for t in threading.enumerate() if t.name == {name!r}):
        blow = ctypes.py_object(SystemExit)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(victim), blow)

signal.signal(signal.SIGWINCH, end)
"""


@pytest.mark.slow
@pytest.mark.parametrize("name", ["mail", "inbox", "deadlines", "web", "smtp", "web pulse"])
def test_the_process_exits_when_a_vital_thread_dies(name):
    with Service().serve(DIES.format(name=name)) as service:

        def has_exited():
            # A thread may swallow one blow, inside a task of its event loop.
            service.process.send_signal(signal.SIGWINCH)
            return service.process.poll()

        eventually(
            lambda: service.fetch(f"http://127.0.0.1:{service.http_port}/readyz"), "readiness"
        )
        assert eventually(has_exited, "the process to exit", 30) == 1


@pytest.mark.slow
@pytest.mark.parametrize("victim", ["parent", "child"])
def test_several_web_processes_serve_one_port_and_end_together(victim):
    service = Service(WEB_CONCURRENCY="2")
    with running([BIN / "turnpost", "web"], env=service.environment) as process:
        eventually(lambda: service.fetch(f"http://127.0.0.1:{service.http_port}/healthz"), "health")
        parent = psutil.Process(process.pid)
        child = parent.children()[-1]
        (parent if victim == "parent" else child).kill()
        assert process.wait(60) != 0
        eventually(lambda: not child.is_running() or child.status() == "zombie", "the child to end")


def recorded_outages(tmp_path):
    with closing(sqlite3.connect(tmp_path / "turnpost.db")) as database:
        return [source for (source,) in database.execute("SELECT source FROM outage")]


BLOCKS = """
import os, time, {module} as blocked

def wait_first(*arguments, original=blocked.{function}):
    while os.path.exists({flag!r}):
        time.sleep(0.1)
    return original(*arguments)

blocked.{function} = wait_first
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "module", "function"),
    [("smtp", "workers.smtp", "is_ours"), ("web", "service.web.app", "_add_headers")],
)
def test_a_way_in_that_is_blocked_is_an_outage_and_times_nobody_out(
    tmp_path, source, module, function
):
    flag = tmp_path / "blocked"
    with Service().serve(
        BLOCKS.format(module=module, function=function, flag=str(flag))
    ) as service:
        table = service.new("mad", ["north", "east"], "--deadline=10s")
        eventually(lambda: service.mails_to("north"), "the deal")
        flag.touch()
        threading.Event().wait(13)
        flag.unlink()
        eventually(lambda: source in recorded_outages(tmp_path), "the outage", 10)
        log = eventually(
            lambda: "extend" in (log := service.turnpost("export", table)) and log, "an extension"
        )
    assert '"via": "clock"' not in log.partition('"move": "extend"')[0]


def readiness(service):
    try:
        return service.fetch(f"http://127.0.0.1:{service.http_port}/readyz")["status"]
    except HTTPError as error:
        return error.code


@pytest.mark.slow
def test_a_full_disk_fails_readiness_until_there_is_room_again():
    with Service().serve(stderr=subprocess.DEVNULL) as service:
        assert readiness(service) == "ready"
        usual = resource.prlimit(service.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(service.process.pid, resource.RLIMIT_FSIZE, (0, usual[1]))
        eventually(lambda: readiness(service) == 503, "readiness to fail", 20)
        resource.prlimit(service.process.pid, resource.RLIMIT_FSIZE, usual)
        eventually(lambda: readiness(service) == "ready", "readiness to return")


def test_an_inbox_that_takes_nothing_fails_readiness_and_stops_the_pulse(room, time, turn):
    from workers.heartbeat import Heartbeat

    heartbeat = Heartbeat(room.site, "web")
    heartbeat()
    sql(room, "CREATE TRIGGER full BEFORE INSERT ON inbox BEGIN SELECT RAISE(ABORT, 'full'); END")
    assert room.post("north", "status").status_code == 503
    time.tick(4)
    with pytest.raises(Exception, match="full"):
        heartbeat()
    assert room.browser.get("/readyz").json["storing"] == "failing"
    sql(room, "DROP TRIGGER full")
    heartbeat()
    assert room.browser.get("/readyz").status_code == 200
    assert (sql(room, "SELECT source FROM outage"), sql(room, "SELECT id FROM inbox")) == (
        [("web",)],
        [],
    )


SLOW_TABLE = """
import time
from service.games.mad import game as rules

def slowly(dealer, *arguments, original=rules.Dealer.transfer, **options):
    if dealer.seats[0] == "slow" and arguments[1] == "table:core" and not hasattr(rules, "slept"):
        rules.slept = time.sleep(8)
    return original(dealer, *arguments, **options)

rules.Dealer.transfer = slowly
"""


@pytest.mark.slow
def test_a_slow_table_is_no_outage(tmp_path):
    with Service().serve(SLOW_TABLE) as service:
        service.new("mad", ["slow"], "--bots=1")
        (mail,) = eventually(lambda: service.mails_to("slow"), "the deal")
        assert "Done" in service.reply(mail, mail.example).text
        threading.Event().wait(3)
    assert recorded_outages(tmp_path) == []


def test_a_move_that_waits_for_the_lock_past_its_deadline_still_counts(
    room, time, turn, no_waiting
):
    mover, room.workers_are_up = room.mover, False
    time.tick(timedelta(days=2, seconds=-1))
    with room.site.intake.storing(clock.now()):
        time.tick(2)
        advance.process_deadlines(room.site)
        assert room.moves() == []
    advance.process_deadlines(room.site)
    assert [(actor, via) for actor, via, _ in room.moves()] == [(mover, "clock")]


def test_a_site_that_was_down_for_weeks_times_nobody_out_as_it_starts(room, time, turn):
    for source in ("worker", "web", "smtp"):
        outages.beat(room.site, source)
    time.tick(timedelta(weeks=3))
    room.sweep()
    assert room.moves() == []


class NeverReturns(plugins.Relay):
    def score(self, dealer, seat):
        while True:
            pass


def test_rules_that_never_return_are_interrupted_and_their_table_halts(
    room, monkeypatch, no_waiting
):
    from service.ops.watchdog import Watchdog

    plugins.register(monkeypatch, NeverReturns)
    room.start("relay", ["north", "east"])
    room.workers_are_up, watchdog = False, Watchdog()
    room.move("north")
    with ThreadPoolExecutor() as worker:
        executor = worker.submit(advance.process_inbox, room.site)
        eventually(lambda: watchdog() or executor.done(), "the rules to be interrupted")
    room.sweep()
    assert room.look("east")["pause"] == "halted"
    assert "ran for too long" in room.latest("east").text
