"""The options with which a running nomic moves in, and what they add to its founding."""

from collections.abc import Mapping, Sequence
from typing import Any

from service.engine import Dealer, Option, Upload, counted, whole_number
from service.games.nomic.canonical import parse_balances, parse_ruleset
from service.games.nomic.importing.balances import POINTS, read_balances, write_balances
from service.games.nomic.importing.cases import read_cases
from service.games.nomic.importing.preview import remarks_on_ruleset
from service.games.nomic.importing.rulesets import read_ruleset
from service.games.nomic.old_cases import file_cases, parse_cases, write_cases
from service.games.nomic.ruleset.frame import file_frame
from service.games.nomic.ruleset.in_force import founding
from service.games.nomic.ruleset.text import write_ruleset
from service.games.nomic.settings import OFF, first_settings
from service.games.nomic.state import NomicState


def _renamed(balances: str, old: str, new: str) -> str:
    held = parse_balances(balances).items()
    return write_balances({new if n.casefold() == old.casefold() else n: h for n, h in held})


_RULESET = Upload(
    read_ruleset, write_ruleset, remarks_on_ruleset, lambda read: read.doubts, takes_folder=True
)
_BALANCES = Upload(read_balances, write_balances)
_CASES = Upload(
    read_cases, write_cases, lambda old: [f"Read {counted(len(old.cases), 'case')}.", *old.remarks]
)
_NUMBER = whole_number(1, 10**8)
OPTIONS = (
    Option(
        "ruleset", "Rules of your own: a file, a folder or a zip.", parse_ruleset, upload=_RULESET
    ),
    Option(
        "balances",
        "What members start with, as CSV.",
        parse_balances,
        upload=_BALANCES,
        by_name=True,
        renamed=_renamed,
    ),
    Option("cases", "Cases that were judged before, as CSV or text.", parse_cases, upload=_CASES),
    Option("next-proposal", "The first proposal's number (301).", _NUMBER),
    Option("next-rule", "The least number for a new rule.", _NUMBER),
    Option("next-case", "The least number for a new case.", _NUMBER),
)


def won_at_once(seats: Sequence[str], options: Mapping[str, Any]) -> str | None:
    """A balance that waits for its member would end the game on the day that they join."""
    settings, balances = first_settings(options), options["balances"] or {}
    if (target := settings["winning score"]) == OFF:
        return None
    points = {name: held.get(POINTS, 0) for name, held in balances.items()}
    listed = {name.casefold() for name in points}
    points |= {s: int(settings["starting points"]) for s in seats if s.casefold() not in listed}
    name = max(points, key=points.__getitem__)
    if points[name] < int(target):
        return None
    return (
        f"{name} would win at once, with {counted(points[name], 'point')}: the winning score is "
        f'{target}. Set the option "winning-score" to a higher number, or to "off".'
    )


def file_the_past(state: NomicState, dealer: Dealer) -> None:
    ruleset = founding(state, dealer)
    file_frame(dealer, ruleset, state.highest_rule)
    if dealer.options["cases"]:
        file_cases(dealer, dealer.options["cases"])
    if (first := max(ruleset.highest_case + 1, dealer.options["next-case"] or 1)) > 1:
        dealer.skip_to("case", first)
