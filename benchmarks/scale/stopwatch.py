"""Runs `turnpost COMMAND TARGET`, and ends with the seconds that TARGET took and peak megabytes.

python stopwatch.py COMMAND TARGET EMPTY

EMPTY is a game that ended at its deal. What the command takes for that one is start-up.
"""

import io
import re
import sys
import time
from contextlib import redirect_stdout
from pathlib import Path

from workers.cli import turnpost


def _seconds(*arguments):
    start = time.perf_counter()
    turnpost(arguments, standalone_mode=False)
    return time.perf_counter() - start


def main(command, target, empty):
    with redirect_stdout(io.StringIO()):
        fixed = min(_seconds(command, empty) for _ in range(3))
    seconds = _seconds(command, target) - fixed
    # getrusage would give the parent's peak, which a child inherits even across exec.
    peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    print(seconds, int(peak[1]) / 1024, file=sys.stderr)


if __name__ == "__main__":
    main(*sys.argv[1:])
