"""What a player of MAD can see."""

from dataclasses import dataclass


@dataclass(frozen=True)
class MadView:
    proliferation: bool
    core: dict[str, str]
    stockpile: int
    hand_sizes: dict[str, int]
    # None for a spectator.
    hand: list[str] | None
    # The card that the player had to draw, and now must place.
    must_place: str | None
    # On the player's turn: where each card may go, and how many cards that would pick up.
    fits: dict[str, dict[str, int]]
