"""A process that is started again whenever it exits, as systemd would, unless it is held down."""

import os
import signal
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg

# It only ends a run that would hang.
PATIENCE = 120


class GaveUp(Exception):
    """Something that should have come back has not."""


def wait_until(attempt, what, seconds=PATIENCE):
    give_up = time.monotonic() + seconds
    while time.monotonic() < give_up:
        with suppress(OSError, psycopg.OperationalError):
            if result := attempt():
                return result
        time.sleep(0.1)
    raise GaveUp(f"Gave up waiting for {what}.")


def kill(pid):
    with suppress(ProcessLookupError):
        os.kill(pid, signal.SIGKILL)


class Supervised:
    """It is ready once `probe` is true, or with no probe, once it has printed `greeting`."""

    def __init__(self, name, command, log, *, probe=None, greeting=None, **options):
        self.name, self._command, self._log, self._options = name, command, log, options
        self._greeting, self._greeted = greeting, threading.Event()
        self._probe = probe or self._greeted.is_set
        self._held = threading.Lock()
        self._process, self._was_ready, self._closed = None, False, False
        # Exits of a working process that nobody had touched.
        self.crashes = 0

    def __enter__(self):
        self._start()
        threading.Thread(target=self._watch, daemon=True).start()
        return self

    def __exit__(self, *_):
        with self._held:
            self._closed = True
            self.send(signal.SIGCONT)
            family = self.children()
            # PostgreSQL frees its shared memory only if it is let finish.
            self.send(signal.SIGINT)
            try:
                self._process.wait(10)
            except subprocess.TimeoutExpired:
                for pid in (self.pid, *family):
                    kill(pid)

    @property
    def pid(self):
        return self._process.pid

    def children(self):
        found = []
        for stat in Path("/proc").glob("[0-9]*/stat") if self._process.poll() is None else ():
            with suppress(OSError):
                if int(stat.read_text().rpartition(")")[2].split()[1]) == self.pid:
                    found.append(int(stat.parent.name))
        return found

    def send(self, number):
        self._process.send_signal(number)

    def wait_until_ready(self):
        wait_until(self._probe, self.name)
        self._was_ready = True

    @contextmanager
    def down(self, number=signal.SIGKILL):
        """End it with the signal, and start it again after the block."""
        with self._held:
            if number == signal.SIGKILL:
                # Stopped first, so that it can't replace a child. A process group would not
                # do: each of PostgreSQL's children has its own.
                self.send(signal.SIGSTOP)
                for pid in self.children():
                    kill(pid)
            self.send(number)
            self._process.wait(PATIENCE)
            try:
                yield
            finally:
                self._start()

    def _start(self):
        self._was_ready = False
        self._greeted.clear()
        # Through a pipe, so that a limit on the size of its files does not silence it.
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        self._process = subprocess.Popen(
            self._command, start_new_session=True, **self._options | output
        )
        threading.Thread(target=self._copy, args=[self._process.stdout], daemon=True).start()

    def _copy(self, output):
        with output, self._log.open("ab", buffering=0) as log:
            for line in output:
                log.write(line)
                if self._greeting and self._greeting in line:
                    self._greeted.set()

    def _watch(self):
        while not self._closed:
            with self._held:
                if not self._closed and self._process.poll() is not None:
                    self.crashes += self._was_ready
                    self._start()
            time.sleep(0.2)
