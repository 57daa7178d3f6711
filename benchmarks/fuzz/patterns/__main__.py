"""python -m benchmarks.fuzz.patterns

The exit status is 1 if a pattern is slow and harmless.toml does not say why that does no harm,
or if that file names a pattern that is gone.
"""

import logging
import sys
import tomllib
from pathlib import Path

from benchmarks.fuzz.patterns.runs import slow_run
from benchmarks.fuzz.patterns.uses import all_uses

HARMLESS = tomllib.loads(Path(__file__).with_name("harmless.toml").read_text(encoding="utf-8"))


def main() -> bool:
    uses, slow = all_uses(), set()
    for name, pattern, method in sorted(uses, key=lambda use: use.name):
        if name not in slow and name not in HARMLESS and (run := slow_run(pattern, method)):
            slow.add(name)
            print(f"{name}: {method} is slow on {run.lead!r} and then a run of {run.unit!r}")
            print(f"    {pattern.pattern!r:.90}", flush=True)
    for name in (gone := sorted(set(HARMLESS) - {use.name for use in uses})):
        print(f"{name} is listed as harmless, but there is no such pattern.")
    count = len({use.pattern for use in uses})
    print(f"{count:,} patterns: {len(slow)} slow, and {len(HARMLESS)} listed as harmless.")
    return bool(slow or gone)


if __name__ == "__main__":
    logging.basicConfig(handlers=[logging.NullHandler()])
    sys.exit(main())
