"""python -m benchmarks.scale [--sqlite] [old_table] [many_tables] [long_log]"""

import json
import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path

from benchmarks.scale import long_log, many_tables, old_table
from tests.support.servers import postgres

MEASURES = {"old_table": old_table, "many_tables": many_tables, "long_log": long_log}


def main(arguments):
    names = [name for name in arguments if name != "--sqlite"] or MEASURES
    if not set(names) <= set(MEASURES):
        sys.exit(__doc__)
    with nullcontext() if "--sqlite" in arguments else postgres(durable=True) as server:
        for name in names:
            with tempfile.TemporaryDirectory() as folder:
                figures = MEASURES[name].measure(Path(folder), server and server.new_database)
            print(name)
            for label, figure in figures.items():
                print(f"  {label}: {json.dumps(figure)}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
