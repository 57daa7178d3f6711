"""Changes to an input that keep most of its shape, which random bytes hardly ever do."""

import re
from collections.abc import Sequence
from random import Random

# What Unicode, str methods and regular expressions disagree about, and what people's tools add.
_ODD = [
    *"\0\t\n\r\x0b\x0c\x1c\x85\xa0\xad\u2028\u200b\u202e\ufeff\uffff\u0301\u0345\u037a\uff9e",
    *"ßİıſﬁ²½①٣Ⅷ㍿ŉ’“”—…♠🂡",
    *"\"'`\\/|;:,.-+_*#>?!=@%()[]{}<&",
    *("\n\n", "\r\n", "\n> ", "\n    ", " ", "0", "-1", "007", "1e9", "9" * 20, "9" * 4400),
]
_TOKEN = re.compile(rb"[\w\x80-\xff]+|.", re.DOTALL)
# An input's first bytes may choose a position. They are best left to the fuzzer's own changes.
_KEPT = 2


def mutate(data: bytes, seeds: Sequence[bytes], random: Random, most: int) -> bytes:
    tokens = _TOKEN.findall(data[_KEPT:])
    for _ in range(random.choice((1, 1, 2, 4))):
        start = random.randint(0, len(tokens))
        end = start + random.choice((0, 0, 1, 1, 2, 5, 20))
        tokens[start:end] = [_stand_in(b"".join(tokens[start:end]), seeds, random, most)]
    return (data[:_KEPT] + b"".join(tokens))[:most]


def _stand_in(old: bytes, seeds: Sequence[bytes], random: Random, most: int) -> bytes:
    odd, chance = random.choice(_ODD).encode(), random.random()
    if chance < 0.005:
        # A long run shows up a search that takes the square of its input.
        run = old or odd
        return run * (most // len(run) * 9 // 10)
    if chance < 0.2:
        return old * random.choice((0, 0, 2, 3, 12))
    if chance < 0.5:
        return odd
    seed = random.choice(seeds)
    start = random.randint(0, len(seed))
    tokens = _TOKEN.findall(seed[start : start + 400])[1:]
    return b"".join(tokens[: random.choice((1, 2, 4, 10, 60))])
