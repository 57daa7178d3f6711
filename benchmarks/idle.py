"""`turnpost serve` on SQLite with little to do: its memory and CPU, and how soon it answers."""

import asyncio
import statistics
import tempfile
import time

from benchmarks.players import ByMail, Postbag
from benchmarks.stack import Stack
from benchmarks.wire import relay

REPLIES, WARM_UP, IDLE_SECONDS = 100, 5, 20
# Long enough for every thread to have gone back to sleep.
_BETWEEN_REPLIES = 0.25


async def _delays(stack):
    postbag = Postbag()
    players = ByMail(stack, 1, postbag)
    async with relay(stack.relay_port, postbag.deliver):
        while len(players.delays) < WARM_UP + REPLIES:
            await players.prepare(0)
            await asyncio.sleep(_BETWEEN_REPLIES)
            # It is over as soon as one move has begun.
            await players.run(0.005)
    return players.delays[WARM_UP:]


def measure():
    with tempfile.TemporaryDirectory() as folder, Stack(folder).running("serve") as stack:
        delays = asyncio.run(_delays(stack))
        time.sleep(1)
        before = stack.cpu_seconds()["serve"]
        time.sleep(IDLE_SECONDS)
        cpu = (stack.cpu_seconds()["serve"] - before) / IDLE_SECONDS
        memory = stack.processes["serve"][0].memory_info().rss
    return {
        "idle_mb": round(memory / 1e6),
        "idle_cpu_percent": round(100 * cpu, 2),
        "reply_median_ms": round(1000 * statistics.median(delays)),
        "reply_p95_ms": round(1000 * statistics.quantiles(delays, n=20)[-1]),
    }
