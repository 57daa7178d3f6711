"""The peer: boardgame.io with bgio-postgres, playing a four-seat card game with hidden hands."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.support.servers import running

_FOLDER = Path(__file__).parent


class Peer:
    def __init__(self, process):
        self._process = process
        self.port = int(self._answer())

    def run(self, seconds: float) -> float:
        """Finished writes of moves a second, at fresh matches. The peer is idle when it returns."""
        print(seconds, file=self._process.stdin, flush=True)
        return float(self._answer())

    def _answer(self):
        if not (line := self._process.stdout.readline()):
            raise RuntimeError("The peer has stopped. Its own message is above.")
        return line


def _program(name):
    if not (found := shutil.which(name)):
        raise RuntimeError(f"The peer needs Node.js 18 or later with npm, and {name} is missing.")
    return found


def _install():
    lock = (_FOLDER / "package-lock.json").read_bytes()
    installed = _FOLDER / "node_modules" / ".installed"
    if installed.exists() and installed.read_bytes() == lock:
        return
    command = [_program("npm"), "ci", "--ignore-scripts", "--no-audit", "--no-fund"]
    subprocess.run([*command, "--loglevel=error"], cwd=_FOLDER, check=True, stdout=2)
    installed.write_bytes(lock)


@contextmanager
def peer(database_url: str, tables: int = 64):
    """It listens on loopback, and keeps its matches in that database's table "Games"."""
    command = [_program("node"), "players.js", str(tables)]
    _install()
    environment = os.environ | {"NODE_ENV": "production", "DATABASE_URL": database_url}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with running(command, cwd=_FOLDER, env=environment, **pipes) as process:
        yield Peer(process)
