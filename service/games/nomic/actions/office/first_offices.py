"""The offices with which a nomic starts, from its option "officers"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from service.engine import EVERYONE, Dealer, Option
from service.games.nomic.actions.office import offices
from service.games.nomic.actions.office.office_changes import EFFECTS
from service.games.nomic.actions.office.office_names import is_a_name, named, spelling
from service.games.nomic.actions.office.office_terms import read_powers, read_report
from service.games.nomic.ruleset.drafts import Change
from service.games.nomic.state import NomicState

_EXAMPLE = "Rulekeepor=north: rules; Treasurer=east: awards: 7d, balances; Herald"
_MAX_NAME = 40


class FirstOffice(NamedTuple):
    name: str
    holder: str
    powers: str
    report: str


def _office(entry: str) -> FirstOffice:
    head, powers, report = (" ".join(part.split()) for part in f"{entry}::".split(":")[:3])
    name, _, holder = (part.strip() for part in head.partition("="))
    fits = len(name) <= _MAX_NAME and is_a_name(name)
    if not fits or "=" in holder + powers + report or entry.count(":") > 2:
        raise ValueError(f'"{entry.strip()[:60]}" is not like an entry of "{_EXAMPLE}"')
    if powers:
        read_powers(powers)
    if report:
        read_report(report)
    return FirstOffice(name, holder, powers, report)


def _read(text: str) -> list[FirstOffice]:
    entries = [entry for entry in text.replace("\n", ";").split(";") if entry.strip()]
    if len(entries) >= offices.MAX_OFFICES:
        raise ValueError(f"it may name {offices.MAX_OFFICES - 1} offices")
    first = [_office(entry) for entry in entries]
    if len({spelling(office.name) for office in first}) < len(first):
        raise ValueError("it names an office twice")
    return first


def _renamed(text: str, old: str, new: str) -> str:
    def holder(found: re.Match[str]) -> str:
        return f"={new}" if found[1].strip().casefold() == old.casefold() else found[0]

    return re.sub(r"=([^:;\n]*)", holder, text)


OPTION = Option(
    "officers",
    f'Offices to start with, each with any holder, powers and report: "{_EXAMPLE}".',
    _read,
    by_name=True,
    renamed=_renamed,
)


def found(state: NomicState, dealer: Dealer, first: Sequence[FirstOffice]) -> None:
    for office in first:
        name, lines = named(state, office.name), []
        changes = [Change("office", name=name)] * (name not in state.offices)
        changes += [Change("empower", name=name, value=office.powers)] * bool(office.powers)
        changes += [Change("report", name=name, value=office.report)] * bool(office.report)
        for change in changes:
            lines.append(EFFECTS[change.kind].apply(state, dealer, change, "the organiser"))
        same = (seat for seat in state.members if seat.casefold() == office.holder.casefold())
        if holder := next(same, None):
            lines.append(offices.install(state, dealer, name, holder, "the organiser"))
        elif office.holder:
            state.offices[name].promised_to = office.holder
            lines.append(f"It is vacant until {office.holder} joins, or it is filled.")
        if lines:
            dealer.tell(" ".join(lines), to=EVERYONE)
