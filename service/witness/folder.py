"""What a witness keeps on its disk. Each file is written whole or not at all."""

import fcntl
import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from pydantic import AwareDatetime, BaseModel

from service import clock
from service.audit.site_checkpoints import Head, SiteCheckpoint
from service.engine import Refusal
from service.inputs.validation import Model, validate_json
from service.ops.atomic_files import replacing


class Record(BaseModel):
    """The history that the site last showed. Whatever that has replaced is in an alarm."""

    url: str
    key: str
    checkpoints: list[SiteCheckpoint] = []
    # The signatures of those that came before their own date, which therefore proves nothing.
    misdated: set[str] = set()
    # The latest head of each public table, and of each table whose export has been checked.
    public: dict[str, Head] = {}
    exported: dict[str, Head] = {}
    # The last checkpoint that has been checked in full, and when the wait for the next began.
    checked: int = 0
    waiting_since: AwareDatetime

    def holds(self, checkpoint: SiteCheckpoint) -> bool:
        return checkpoint in self.checkpoints[checkpoint.number - 1 : checkpoint.number]


class Alarm(BaseModel):
    words: str
    evidence: dict[str, Any]
    raised_at: AwareDatetime
    # Whether the command of --on-alarm has dealt with it.
    passed_on: bool = False


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._record, self._alarms = path / "record.json", path / "alarms"

    @contextmanager
    def locked(self) -> Iterator[None]:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        with (self.path / "lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def record(self) -> Record | None:
        return _read(Record, self._record) if self._record.exists() else None

    def keep(self, record: Record) -> None:
        write(self._record, record)

    def raise_alarm(self, words: str, **evidence: Any) -> None:
        """One that stands already is not raised twice."""
        alarm = Alarm(words=words, evidence=evidence, raised_at=clock.now())
        digest = hashlib.sha256(alarm.model_dump_json(include={"words", "evidence"}).encode())
        name = digest.hexdigest()[:12]
        self._alarms.mkdir(exist_ok=True)
        if not any(self._alarms.glob(f"*-{name}.json")):
            count = sum(1 for _ in self.path.glob("*/*.json"))
            write(self._alarms / f"{count + 1:04}-{name}.json", alarm)

    def keep_export(self, file: BinaryIO) -> str:
        """Gives the name of the copy."""
        file.seek(0)
        content = file.read()
        name = f"export-{hashlib.sha256(content).hexdigest()[:12]}.jsonl"
        with replacing(self.path / name) as copy:
            copy.write(content)
        return name

    def alarms(self) -> dict[Path, Alarm]:
        """Those that nobody has accepted, oldest first."""
        return {path: _read(Alarm, path) for path in sorted(self._alarms.glob("*.json"))}

    def accept(self, alarm: Path) -> Path:
        (self.path / "accepted").mkdir(exist_ok=True)
        return alarm.rename(self.path / "accepted" / alarm.name)


def write(path: Path, content: BaseModel) -> None:
    with replacing(path) as file:
        file.write(content.model_dump_json(indent=1).encode())


def _read(model: type[Model], path: Path) -> Model:
    try:
        return validate_json(model, path.read_bytes())
    except ValueError as error:
        raise Refusal(f"{path} is damaged: {error} Put back a copy of it.") from error
