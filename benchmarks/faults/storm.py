"""Which fault comes when. The seed fixes their order and lengths, and the machine the rest."""

import itertools
import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks.faults.supervisor import wait_until

_LONG_EVERY = 25
_AT_ONCE = 4
_STAGGER = 0.1
# Longer than a mail's longest pause between tries.
RECOVERY = 330


def schedule(brief, long, deadline, seed):
    """Endless (fault, seconds). Every kind comes once before any comes twice."""
    dice = random.Random(seed)

    def shuffled(faults):
        while True:
            yield from dice.sample(faults, len(faults))

    briefs, longs = shuffled(brief), shuffled(long)
    for number in itertools.count():
        if number % _LONG_EVERY == 0:
            fault = next(longs)
            yield fault.named(f"{fault.name}, long"), deadline + dice.uniform(0.5, 1.5)
        else:
            yield next(briefs), dice.uniform(0.4, 1.5)


def bursts(scheduled):
    """Runs of faults that touch different things, and so can overlap."""
    burst = []
    for fault, seconds in scheduled:
        touched = {target for other, _ in burst for target in other.touches}
        if len(burst) == _AT_ONCE or touched.intersection(fault.touches):
            yield burst
            burst = []
        burst.append((fault, seconds))
    yield burst


def rage(scheduled, record, host, moves):
    """Play goes on before, between and after the bursts, so that each meets a busy site."""
    storm, began = list(bursts(scheduled)), time.monotonic()
    share = moves // (len(storm) + 1)
    for burst in storm:
        _play_until(host, host.moves + share)
        names = [fault.name for fault, _ in burst]
        record.faults.update(names)
        progress = f"{time.monotonic() - began:4.0f} s {host.moves:6} moves"
        print(f"{progress}  {'; '.join(names)}", file=sys.stderr)
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            running = []
            for fault, seconds in burst:
                running.append(pool.submit(_inflict, fault, seconds, record))
                time.sleep(_STAGGER)
        for future in running:
            future.result()
    _play_until(host, max(host.moves + share, moves))


def _play_until(host, moves):
    while (before := host.moves) < moves:
        wait_until(lambda: host.moves > before, "play to go on", RECOVERY)


def _inflict(fault, seconds, record):
    began = time.time()
    fault.inflict(seconds)
    if fault.shuts_a_way_in:
        record.outages.append((began, time.time()))
