"""Pooker on the Procfile's processes, with PostgreSQL, Redis and two workers."""

import csv
import io
import json
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError

import pytest

from tests.support.processes import Service
from tests.support.servers import eventually, redis

NAMES = ["north", "east", "south", "west"]


@pytest.fixture(scope="module")
def running_service(postgres, tmp_path_factory):
    folder = str(tmp_path_factory.mktemp("data"))
    with redis() as url:
        service = Service(
            DATABASE_URL=postgres.new_database(), REDIS_URL=url, TURNPOST_DATA_DIR=folder
        )
        with service.procfile(workers=2):
            yield service


@pytest.fixture
def service(running_service):
    running_service.relay.mails.clear()
    return running_service


def mail_with(service, name, words):
    def found():
        return [mail for mail in service.mails_to(name) if words in mail.text]

    return eventually(found, f"{words!r} for {name}")[-1]


def hand(mail):
    return re.search(r"YOUR HAND\n(.+)", mail.text)[1].split()


def ledger(service, table):
    return list(csv.DictReader(io.StringIO(service.turnpost("ledger", table))))


@pytest.mark.slow
def test_four_players_trade_pass_a_motion_and_hold_a_showdown(service):
    # Fourteen cards always hold a pair, so there is sure to be a prize.
    table = service.new("pooker", NAMES, "--set=cards=14", "--set=packs=2", "--set=target=off")
    deals = {name: mail_with(service, name, "You are dealt") for name in NAMES}

    def swap(one, other):
        mine = hand(deals[one])[0]
        return mine, next(card for card in hand(deals[other]) if card != mine)

    service.reply(deals["north"], "offer east {} for {}".format(*swap("north", "east")))
    service.reply(mail_with(service, "east", "north offers you"), "Deal! I accept offer 1.")
    service.reply(deals["south"], "offer west {} for {}".format(*swap("south", "west")))
    service.reply(deals["west"], "offer south {1} for {0}".format(*swap("south", "west")))

    service.reply(deals["north"], "motion")
    for name in ("east", "south"):
        service.reply(mail_with(service, name, "vote SIDE"), "vote for")
    scores = {}
    for name in NAMES:
        answer = service.reply(mail_with(service, name, "Showdown!"), "best\nshow best")
        scores[name] = int(re.search(r"arrangement scores (\d+)", answer.text)[1])

    points = Counter()
    for row in (row for row in ledger(service, table) if row["asset"] == "points"):
        points[row["from"]] -= int(row["amount"])
        points[row["to"]] += int(row["amount"])
    winners = [name for name in NAMES if scores[name] == max(scores.values())]
    prize = max(scores.values()) // len(winners)
    assert points["dealer"] == 4
    assert [points[name] for name in NAMES] == [9 + prize * (name in winners) for name in NAMES]
    assert json.loads(service.turnpost("show", table, "--json"))["view"]["dealer_points"] == 4


@pytest.mark.slow
def test_acceptances_that_race_for_one_card_or_one_last_point_make_one_trade(service):
    def accept(link):
        try:
            return service.fetch(link, {"move": "accept 1"})["result"]
        except HTTPError as refused:
            return json.load(refused)["result"]

    for points in (10, 1):
        service.relay.mails.clear()
        table = service.new("pooker", NAMES, f"--set=points={points}", "--set=packs=1")
        first, *others = [mail_with(service, name, "You are dealt") for name in NAMES]
        for index, (name, mail) in enumerate(zip(NAMES[1:], others, strict=True)):
            card = hand(first)[0 if points > 1 else index]
            service.reply(first, f"offer {name} {card} for {hand(mail)[0]}")
        with ThreadPoolExecutor() as threads:
            results = list(threads.map(accept, [mail.link for mail in others]))
        assert sorted(results) == ["applied", "refused", "refused"]
        assert [row["kind"] for row in ledger(service, table)].count("fee") == 2
