"""The targets by name."""

from collections.abc import Callable
from typing import NamedTuple

from benchmarks.fuzz import commands, exports, files, forgeries, forum, mail
from service.inbox.submit import MAX_TYPED


class Target(NamedTuple):
    run: Callable[[bytes], None]
    seeds: Callable[[], list[bytes]]
    # The most bytes in an input.
    most: int = MAX_TYPED


TARGETS = {
    "mail": Target(mail.run, mail.seeds, 200_000),
    "commands": Target(commands.run, commands.seeds),
    "forum": Target(forum.run, forum.seeds),
    "ruleset": Target(files.run_ruleset, files.ruleset_seeds, 200_000),
    "sheet": Target(files.run_sheet, files.sheet_seeds, 200_000),
    "export": Target(exports.run, exports.seeds, 200_000),
    "forgery": Target(forgeries.run, forgeries.seeds, 26),
}
