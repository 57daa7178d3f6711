"""One way to go round the table, whether the seats answer in turn or all at once."""

from collections.abc import Callable, Iterable

from service.engine import Ask, Move, Play


def poll(
    pending: Callable[[], list[str]],
    build: Callable[[str], Ask],
    resolve: Callable[[Move], None],
    *,
    together: bool,
    offers: Callable[[], Iterable[Ask]] = tuple,
) -> Play[None]:
    """Ask until no seat is pending. `offers` are Asks that stay open meanwhile and hold up none."""
    while seats := pending():
        asked = seats if together else seats[:1]
        if move := (yield [*map(build, asked), *offers()]):
            resolve(move)
