"""A move at entry 10,000 of an endless Pooker table, over one at entry 100."""

import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor

from benchmarks.local import locked_table
from benchmarks.scale import in_turn, medians, new_site, pooker
from service.engine import PACK
from service.inbox.submit import submit_for
from service.play.advance import process_table
from service.settings import Settings
from service.site import Site
from service.store.models import Inbox

_WARM_UP = 2


def _in_new_process(job, *arguments):
    """This process never loads a table, so a fork of it has nothing of one in any cache."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        return pool.submit(job, *arguments).result()


def _next_move(site, table_id, talks):
    """An offer and its withdrawal by turns, which are the same work at any age."""
    with locked_table(site, table_id) as locked:
        state, dealer = locked.match.state, locked.match.dealer
    name, other, *_ = sorted(pooker.SEATS, key=lambda seat: -dealer.count(seat, PACK))
    seat, card = locked.seats[name], dealer.cards(name, PACK)[0]
    if talks:
        return seat, "say Not at that price."
    if offer := next((offer for offer in state.offers if offer.sender == name), None):
        return seat, f"withdraw {offer.numbers[name]}"
    return seat, f"offer {other} {card} for {next(c for c in PACK if c != card)}"


def _next_moves(site, tables):
    return {case: _next_move(site, table, "say" in case) for case, table in tables.items()}


def _build(folder, database_url, entries):
    site, environment = new_site(folder, database_url and (lambda: database_url))
    ages = {"spare": 100, "young": 100, "old": entries, "say": 100, "say after talk": 100}
    tables = {case: pooker.table_after(site, age) for case, age in ages.items()}
    pooker.add_talk(site, tables["say after talk"], entries // 2)
    return environment, tables, _next_moves(site, tables)


def _timed(site, seat, text):
    start = time.perf_counter()
    row = submit_for(site, seat, text, "link")
    process_table(site, row.table_id)
    milliseconds = (time.perf_counter() - start) * 1000
    with site.database.reading() as session:
        assert session.get_one(Inbox, row.id).status == "applied"
    return milliseconds


def _round(environment, tables, moves, count):
    site = Site.open(Settings.read(environment))
    # Connecting and compiling SQL would add the same to both sides, and flatter the ratio.
    for talks in (False, False, True):
        _timed(site, *_next_move(site, tables["spare"], talks))
    cases = in_turn([case for case in tables if case != "spare"], count)
    return {case: _timed(site, *moves[case]) for case in cases}, _next_moves(site, tables)


def measure(folder, database=None, entries=10_000, rounds=24):
    environment, tables, moves = _in_new_process(_build, folder, database and database(), entries)
    times = []
    for count in range(_WARM_UP + rounds):
        timed, moves = _in_new_process(_round, environment, tables, moves, count)
        times.append(timed)
    median = medians(times[_WARM_UP:])
    pairs = {"move": ("young", "old"), "say_after_talk": ("say", "say after talk")}
    return {
        name: {
            "young_ms": round(median[young], 2),
            "old_ms": round(median[old], 2),
            "ratio": round(median[old] / median[young], 2),
        }
        for name, (young, old) in pairs.items()
    }
