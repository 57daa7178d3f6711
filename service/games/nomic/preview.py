"""How a nomic that is moving in was read, for its organiser to check."""

from collections.abc import Mapping, Sequence
from typing import Any


def preview(seats: Sequence[str], options: Mapping[str, Any]) -> list[str]:
    return [f"Next proposal: {options['next-proposal'] or 301}"]
