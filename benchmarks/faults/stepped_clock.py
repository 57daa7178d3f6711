"""python -m benchmarks.faults.stepped_clock FLAG COMMAND: Turnpost, with a clock that can jump.

While the file FLAG exists, the time is three days ahead. The machine's own clock is left alone.
"""

import os
import sys
from datetime import UTC, datetime, timedelta

from service import clock

STEP = timedelta(days=3)


def true_time(seconds, now):
    """For a time that the site has recorded, perhaps while its clock was ahead."""
    step = STEP.total_seconds()
    return seconds - step if seconds > now + step / 2 else seconds


if __name__ == "__main__":
    from workers.cli import turnpost

    flag = sys.argv.pop(1)
    clock.now = lambda: datetime.now(UTC) + STEP * os.path.exists(flag)
    turnpost()
