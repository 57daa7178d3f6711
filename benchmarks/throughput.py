"""Moves a second by link and by mail, beside boardgame.io on the same PostgreSQL.

python -m benchmarks.throughput [ROUNDS]
"""

import asyncio
import statistics
import sys
import tempfile
from collections import Counter
from operator import truediv

import psutil

from benchmarks.peer import peer
from benchmarks.players import ByLink, ByMail, Postbag
from benchmarks.stack import Stack
from benchmarks.wire import relay
from tests.support import servers

TABLES, SECONDS, ROUNDS = 64, 4, 7
PROCESSES = ("web", "worker", "worker", "smtp")


async def _rounds(stack, rival, database, rounds):
    postbag = Postbag()
    ways = {"link": ByLink(stack, TABLES), "mail": ByMail(stack, TABLES, postbag)}
    rates = {name: [] for name in ("peer", *ways)}
    cpu, moves = {name: Counter() for name in ways}, Counter()
    async with relay(stack.relay_port, postbag.deliver):
        for number in range(1 + rounds):
            for players in ways.values():
                await players.prepare(SECONDS)
            for name, players in ways.items():
                # The peer runs between the two, as near in time to one as to the other.
                if name == "mail":
                    rates["peer"].append(await asyncio.to_thread(rival.run, SECONDS))
                before = stack.cpu_seconds(**database)
                rates[name].append(await players.run(SECONDS))
                if number:
                    cpu[name].update(Counter(stack.cpu_seconds(**database)) - Counter(before))
                    moves[name] += players.moves
    spent = {n: {part: round(s / moves[n] * 1000, 2) for part, s in cpu[n].items()} for n in ways}
    # The first round is the warm-up.
    return {name: [round(rate) for rate in runs[1:]] for name, runs in rates.items()}, spent


def measure(rounds=ROUNDS):
    with (
        servers.postgres(durable=True) as postgres,
        servers.redis() as redis_url,
        tempfile.TemporaryDirectory() as folder,
    ):
        database = {child.name(): child for child in psutil.Process().children()}
        stack = Stack(folder, DATABASE_URL=postgres.new_database(), REDIS_URL=redis_url)
        with peer(postgres.new_database(), TABLES) as rival, stack.running(*PROCESSES):
            runs, spent = asyncio.run(_rounds(stack, rival, database, rounds))

    def over_the_peer(way):
        """A machine's speed drifts, so each rate is held to the peer's of the same round."""
        return round(statistics.median(map(truediv, runs[way], runs["peer"])), 2)

    return {
        "peer_ratio": over_the_peer("link"),
        "mail_ratio": over_the_peer("mail"),
        "moves_a_second": runs,
        "cpu_ms_a_move": spent,
    }


if __name__ == "__main__":
    print(measure(*map(int, sys.argv[1:])))
