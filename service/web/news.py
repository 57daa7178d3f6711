"""The top of a page: what has happened since its reader's last move, cut to fit a phone."""

from collections.abc import Sequence
from dataclasses import dataclass

from service.tables.events import SeenEvent

# The room is reckoned in lines of a phone's width. Whatever still overflows can be scrolled to.
_LINE = 42
_ROOM_FOR_WEIGHTY, _ROOM_FOR_ALL = 22, 9
_A_DRAWING, _A_BOX = 5, 1
# A longer event shows only its start, until it is tapped.
_LONGEST_WEIGHTY, _LONGEST, _A_START = 9, 4, 3


@dataclass(frozen=True)
class Item:
    event: SeenEvent
    # Whether it is left out until the reader asks for everything.
    folded: bool

    @property
    def is_long(self) -> bool:
        return _is_long(self.event)


@dataclass(frozen=True)
class News:
    # The reader's losses and gains come first. Each part is in the order in which it happened.
    items: list[Item]
    # False if nothing has happened since the move, so that the one item is from before it.
    is_fresh: bool
    # The events before those.
    earlier: Sequence[SeenEvent]


def news_of(fresh: Sequence[SeenEvent], latest: Sequence[SeenEvent], beside: str = "") -> News:
    """`fresh` and `latest` end with the same event, unless nothing is fresh.

    `beside` is any other text that shares the room.
    """
    events = fresh or latest[-1:]
    shown = _that_fit(events, _lines_of(beside) + _A_BOX if beside else 0)
    items = [Item(event, index not in shown) for index, event in enumerate(events)]
    items.sort(key=lambda item: item.event.weight not in ("loss", "gain"))
    return News(items, bool(fresh), latest[: max(len(latest) - len(events), 0)])


def _that_fit(events: Sequence[SeenEvent], taken: int) -> set[int]:
    """The newest event, drawing and event of each weight, then others while there is room."""
    newest_first = range(len(events) - 1, -1, -1)
    shown = set(
        {event.weight: index for index, event in enumerate(events) if event.weight}.values()
    )
    shown.update(newest_first[:1], [index for index in newest_first if events[index].facts][:1])
    used = sum(_lines(events[index]) for index in shown)
    for weight in ("loss", "resolution", "gain", None):
        room = min(_ROOM_FOR_WEIGHTY - taken, _ROOM_FOR_WEIGHTY if weight else _ROOM_FOR_ALL)
        for index in (i for i in newest_first if events[i].weight == weight and i not in shown):
            if used + _lines(events[index]) > room:
                break
            used += _lines(events[index])
            shown.add(index)
    return shown


def _lines(event: SeenEvent) -> int:
    if event.facts:
        return _A_DRAWING
    text = _A_START if _is_long(event) else _lines_of(event.text)
    return text + len(event.files) + _A_BOX * bool(event.weight)


def _is_long(event: SeenEvent) -> bool:
    return _lines_of(event.text) > (_LONGEST_WEIGHTY if event.weight else _LONGEST)


def _lines_of(text: str) -> int:
    return sum(1 + len(line) // _LINE for line in text.split("\n"))
