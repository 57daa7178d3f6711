"""One look at a site, and what is said of it."""

import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from enum import IntEnum
from typing import BinaryIO

from service import clock
from service.audit.logfile import BadLog, printable
from service.engine import Refusal, counted
from service.witness.checkpoints import check_checkpoints, check_key
from service.witness.exports import check_export
from service.witness.folder import Folder, Record, write
from service.witness.public_tables import check_public_tables
from service.witness.remote import Remote, Unreadable

LONGEST_SILENCE = timedelta(days=3)
# With so many standing it reads no more, or a site could fill its disk.
MOST_ALARMS = 50
_COMMAND_SECONDS = 120


class Outcome(IntEnum):
    """The exit status."""

    SOUND = 0
    FAILED = 1
    UNREACHED = 3


@dataclass
class Witness:
    url: str
    folder: Folder
    say: Callable[[str], None]
    # A line for the shell.
    on_alarm: str | None = None

    def look(self, export: BinaryIO | None = None) -> Outcome:
        with self.folder.locked():
            if len(self.folder.alarms()) >= MOST_ALARMS:
                self.say("The site is not being read, since so many alarms stand.")
                return self._sound_alarms()
            record, outcome = self._read_the_site()
            if record:
                self._check_for_silence(record)
                self.folder.keep(record)
            if export and record:
                outcome = self._check_export(record, export, outcome)
                self.folder.keep(record)
            if self.folder.alarms():
                return self._sound_alarms()
        if record and outcome == Outcome.SOUND:
            self.say(_summary(record))
        return outcome

    def accept(self) -> None:
        with self.folder.locked():
            alarms = self.folder.alarms()
            for path, alarm in alarms.items():
                self.say(f"Accepted: {printable(alarm.words)}")
                self.say(f"  The evidence stays in {self.folder.accept(path)}")
        if not alarms:
            self.say(f"No alarm stands in {self.folder.path}.")

    def _read_the_site(self) -> tuple[Record | None, Outcome]:
        record, remote = self.folder.record(), Remote(self.url)
        try:
            record = self._pinned(record, remote.key())
            if not check_checkpoints(self.folder, record, remote):
                return record, Outcome.FAILED
            check_public_tables(self.folder, record, remote)
        except Unreadable as fault:
            self.say(f"Could not read {self.url}. {fault} That is no sign of rewriting.")
            return record, Outcome.UNREACHED
        if len(record.checkpoints) > record.checked:
            record.checked = len(record.checkpoints)
            record.waiting_since = min(record.checkpoints[-1].moment, clock.now())
        return record, Outcome.SOUND

    def _pinned(self, record: Record | None, key: str) -> Record:
        if not record:
            self.say(f"This is the first look at {self.url}. Its key is {key}.")
            self.say(f"The key and the checkpoints are kept in {self.folder.path}.")
            return Record(url=self.url, key=key, waiting_since=clock.now())
        if record.url != self.url and record.key != key:
            raise Refusal(
                f"{self.folder.path} is for {record.url}, and {self.url} has another key. "
                "Give each site a directory of its own."
            )
        check_key(self.folder, record, key)
        record.url = self.url
        return record

    def _check_for_silence(self, record: Record) -> None:
        if clock.now() - record.waiting_since > LONGEST_SILENCE:
            self.folder.raise_alarm(
                "The site has shown no new checkpoint that could be checked since "
                f"{clock.stamp(record.waiting_since)}, and one is due each day. That is no proof "
                "of rewriting, but what has been played since then is not witnessed.",
                key=record.key,
                last=record.checkpoints[-1:],
            )
            record.waiting_since = clock.now()

    def _check_export(self, record: Record, export: BinaryIO, so_far: Outcome) -> Outcome:
        try:
            finding = check_export(self.folder, record, export, is_current=so_far == Outcome.SOUND)
        except (BadLog, Refusal) as fault:
            self.say(printable(str(fault)))
            return Outcome.FAILED
        if finding:
            self.say(printable(finding))
        return so_far

    def _sound_alarms(self) -> Outcome:
        alarms = self.folder.alarms()
        texts = {
            path: f"ALARM for {self.url}, raised {clock.stamp(alarm.raised_at)}\n"
            f"  {printable(alarm.words)}\n  The evidence is in {path}"
            for path, alarm in alarms.items()
        }
        self.say("\n".join(texts.values()))
        self.say("An alarm stands until you run this command with --accept.")
        new = [path for path, alarm in alarms.items() if not alarm.passed_on]
        if new and self.on_alarm and self._pass_on("\n".join(texts[path] for path in new)):
            for path in new:
                write(path, alarms[path].model_copy(update={"passed_on": True}))
        return Outcome.FAILED

    def _pass_on(self, text: str) -> bool:
        command, words = ["sh", "-c", self.on_alarm or ""], f"{text}\n".encode()
        try:
            subprocess.run(command, input=words, timeout=_COMMAND_SECONDS, check=True)
        except (OSError, subprocess.SubprocessError) as error:
            self.say(f"The command of --on-alarm failed, and will be run again: {error}")
            return False
        return True


def _summary(record: Record) -> str:
    if not record.checkpoints:
        return "The site has published no checkpoint yet."
    last = record.checkpoints[-1]
    return (
        f"No alarm. The witness keeps {counted(last.number, 'checkpoint')}, and follows "
        f"{counted(len(record.public), 'public table')}. "
        f"The latest is {last.name}, with the root {last.root}."
    )
