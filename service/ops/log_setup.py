"""The log of a process. Every line, whoever writes it, passes one handler that strikes secrets."""

import logging
import re
import sys
import threading
from datetime import UTC, datetime
from typing import Any

from pythonjsonlogger.json import JsonFormatter

from service import clock
from service.ops.redaction import Redactor
from service.settings import Settings

log = logging.getLogger(__name__)


def _table_of(record: logging.LogRecord) -> object:
    """From a message that says "table %s"."""
    named = re.search(r"\b[Tt]able %s", str(record.msg))
    if named and isinstance(record.args, tuple) and record.args:
        return record.args[str(record.msg)[: named.start()].replace("%%", "").count("%")]
    return None


class _Json(JsonFormatter):
    def __init__(self, role: str, redact: Redactor) -> None:
        super().__init__()
        self._role, self._redact = role, redact

    def add_fields(
        self, fields: dict[str, Any], record: logging.LogRecord, parts: dict[str, Any]
    ) -> None:
        # Only these are written: what a library attaches to a record could hold anything.
        fields.update(
            time=clock.stamp(datetime.fromtimestamp(record.created, UTC), "milliseconds"),
            level=record.levelname.lower(),
            logger=record.name,
            message=self._redact(record.getMessage()),
            role=self._role,
            pid=record.process,
        )
        if table := _table_of(record):
            fields["table"] = self._redact(str(table))
        if exception := parts.get("exc_info"):
            fields["exception"] = self._redact(exception)


class _Text(logging.Formatter):
    def __init__(self, redact: Redactor) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._redact = redact

    def format(self, record: logging.LogRecord) -> str:
        return self._redact(super().format(record))


class _Handler(logging.StreamHandler):  # type: ignore[type-arg]
    def handleError(self, record: logging.LogRecord) -> None:  # noqa: N802
        # Python's own would print the record's arguments as they are.
        if record.name != __name__:
            log.error("A line from %s:%d could not be logged", record.pathname, record.lineno)


def is_json(settings: Settings) -> bool:
    return settings.log_format == "json" if settings.log_format else not sys.stderr.isatty()


def start(settings: Settings, role: str) -> None:
    handler, redact = _Handler(), Redactor(settings)
    handler.setFormatter(_Json(role, redact) if is_json(settings) else _Text(redact))
    level = settings.log_level
    logging.basicConfig(handlers=[handler], level=max(level, logging.WARNING), force=True)
    levels = {
        "service": level,
        "workers": level,
        # No library goes below INFO, where some print whole mails. At INFO this one writes two
        # lines for every task.
        "celery": logging.INFO if level == logging.DEBUG else max(level, logging.WARNING),
        # These two would log a line for whatever a stranger sends.
        "mail.log": logging.ERROR,
        "uvicorn.error": logging.ERROR,
    }
    for name, own in levels.items():
        logging.getLogger(name).setLevel(own)
    _catch_strays()


def _catch_strays() -> None:
    """Python would write these straight to standard error."""

    def report(what: str, error: BaseException | None) -> None:
        if not isinstance(error, SystemExit):
            log.critical("%s", what, exc_info=error)

    logging.captureWarnings(True)
    sys.excepthook = lambda _kind, error, _trace: report("The process has failed", error)
    sys.unraisablehook = lambda fault: report("A clean-up has failed", fault.exc_value)
    threading.excepthook = lambda fault: report(
        f"The thread {fault.thread and fault.thread.name} has died", fault.exc_value
    )
