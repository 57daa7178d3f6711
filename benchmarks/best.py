"""How long Pooker's `best` takes for 15 cards, with every cache emptied before each hand."""

import json
import statistics
import time

from service.engine import PACK, Dice
from service.games.pooker import best

HANDS = 300
# Few suits make many flushes, and few ranks make many sets and runs.
DECKS = {
    "four packs": list(PACK),
    "two suits": [name for name, card in PACK.items() if card.suit in "SH"],
    "one suit": [name for name, card in PACK.items() if card.suit == "S"],
    "seven ranks": [name for name, card in PACK.items() if card.rank <= 8],
    "one suit, seven ranks": [n for n, card in PACK.items() if card.suit == "S" and card.rank <= 8],
}


def milliseconds(hand: list[str]) -> float:
    for cached in (best._best, best._by_rank, best._by_sets):
        cached.cache_clear()
    start = time.process_time()
    best.best(hand)
    return 1000 * (time.process_time() - start)


def main() -> None:
    worst = 0.0
    for name, cards in DECKS.items():
        dice = Dice(b"benchmark", name)
        times = [milliseconds(dice.sample(cards * 4, 15)) for _ in range(HANDS)]
        print(f"{name}: median {statistics.median(times):.1f} ms, worst {max(times):.1f} ms")
        worst = max(worst, *times)
    print(json.dumps({"best_worst_ms": round(worst, 1)}))


if __name__ == "__main__":
    main()
