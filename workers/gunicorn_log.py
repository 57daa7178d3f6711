"""gunicorn's logger, without the handlers of its own that would go round ours."""

from gunicorn import glogging


class Logger(glogging.Logger):  # type: ignore[misc]
    def setup(self, cfg: object) -> None:
        self.error_log.propagate = True

    @property
    def access_log_enabled(self) -> bool:
        """Each path under /s/ is the key to a seat."""
        return False
