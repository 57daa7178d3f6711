from collections import Counter

import pytest

from service.engine import Dice

# The first 8 bytes of: printf 'deck\0\0\0\0\0\0\0\0\xNN' | openssl dgst -sha256 -hmac turnpost
OPENSSL = [0x4054BB50402DE64E, 0x4F18EBCC6114380C, 0x0A51E12E5D5A978A, 0x66CB0F34744092BA]


def dice():
    return Dice(b"turnpost", "deck")


def test_the_stream_is_hmac_sha256_of_label_and_counter():
    stream = dice()
    assert [stream.below(2**64) for _ in OPENSSL] == OPENSSL


def test_a_roll_is_the_remainder():
    stream = dice()
    assert [stream.below(52) for _ in OPENSSL] == [number % 52 for number in OPENSSL]


def test_the_unfair_top_of_the_range_is_rolled_again():
    # Three times this bound fits in 64 bits. Find a stream that starts beyond that.
    bound = 2**62 + 1
    label = next(f"x{n}" for n in range(99) if Dice(b"k", f"x{n}").below(2**64) >= 3 * bound)
    counters = {}
    assert Dice(b"k", label, counters).below(bound) < bound
    assert counters[label] > 1


def test_a_shuffle_is_fisher_yates_from_the_top():
    assert [n % size for n, size in zip(OPENSSL, (5, 4, 3, 2), strict=True)] == [2, 0, 0, 0]
    cards = list("abcde")
    dice().shuffle(cards)
    assert "".join(cards) == "bedac"


def test_every_order_of_three_cards_is_about_as_likely():
    stream, seen = dice(), Counter()
    for _ in range(6000):
        stream.shuffle(cards := [1, 2, 3])
        seen[tuple(cards)] += 1
    assert len(seen) == 6
    assert all(880 < count < 1120 for count in seen.values())


def test_saved_counters_carry_a_stream_on():
    assert Dice(b"turnpost", "deck", {"deck": 2}).below(2**64) == OPENSSL[2]


def test_there_is_no_number_below_zero():
    with pytest.raises(ValueError, match="below 0"):
        dice().below(0)
