"""The peer alone, on a durable PostgreSQL of its own.

python -m benchmarks.peer [RUNS [SECONDS]]
"""

import sys

from benchmarks.peer import peer
from tests.support.servers import postgres


def main(runs=4, seconds=5):
    with postgres(durable=True) as server, peer(server.new_database()) as running:
        for number in range(runs):
            label = f"Run {number}" if number else "Warm-up"
            print(f"{label}: {running.run(seconds):.0f} finished writes a second", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
