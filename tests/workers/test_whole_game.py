"""Three players play MAD to its end over real SMTP, knowing only what their mail tells them."""

import json
import re
import subprocess

import pytest

from service.audit import chain
from service.audit.replay import Replay
from tests.support.processes import BIN, Service
from tests.support.servers import eventually, running

NAMES = ["north", "east", "south"]
CARD = re.compile(r"(?<![\w#.+/-])(?:1[0-3]|[1-9])(?:pu|ra|th|u)(?![\w-])", re.IGNORECASE)


@pytest.fixture(params=["serve", "procfile"])
def service(request):
    if request.param == "serve":
        started = Service().serve()
    else:
        database, redis = map(request.getfixturevalue, ("postgres_url", "redis_url"))
        started = Service(DATABASE_URL=database, REDIS_URL=redis).procfile()
    with started as service:
        yield service


def known_cards(export):
    """For each entry's hash: the cards that each seat has held, or has seen on the Core."""
    entries = [json.loads(line) for line in export.splitlines()[1:]]
    replay, known, by_hash = Replay(entries[-1]["detail"]["secret"]), dict.fromkeys(NAMES, ()), {}
    for entry in entries:
        replay.feed(chain.Body(*(entry[name] for name in chain.Body.__annotations__)))
        for _, target, card, *_ in entry["transfers"]:
            for name in (name for name in NAMES if target in (name, "table:core")):
                known[name] += (card,)
        by_hash[entry["hash"]] = dict(known)
    return by_hash


@pytest.mark.slow
def test_a_whole_game_by_mail_and_then_a_deadline_that_nobody_watches(service, tmp_path):
    table, mails, answered = service.new("mad", NAMES, "--set=hand=3"), service.relay.mails, []

    def results():
        return [mail for mail in mails if re.match(r".*(game is over|You win)", mail.text)]

    def turns():
        return [mail for mail in mails if mail.kind == "turn" and mail not in answered]

    while eventually(lambda: turns() or len(results()) == 3, "a turn or the end") is not True:
        (turn,) = turns()
        answered.append(turn)
        move = re.search(r'If you miss it, "(.+)" is', turn.text)[1]
        assert f'Done: "{move}"' in service.reply(turn, f"Hello,\n\nI {move}.").text

    assert service.fetch(mails[0].link)["status"] == "finished"
    assert service.fetch(mails[0].link, {"move": "status"})["result"] == "applied"
    export = service.turnpost("export", table)
    assert export.count('"via": "mail"') == len(answered)
    (tmp_path / "log.jsonl").write_text(export)
    receipts = [f"--receipt={mail.receipt}" for mail in mails]
    assert "every move" in service.turnpost("verify", tmp_path / "log.jsonl", *receipts)

    known = known_cards(export)
    for name in NAMES:
        for mail in service.mails_to(name):
            shown = {card.lower() for card in CARD.findall(mail.text + mail.html)}
            assert shown
            assert shown <= set(known[mail.receipt[:64]][name])

    mails.clear()
    service.new("mad", ["north"], "--bots=1", "--deadline=1s")
    missed = eventually(
        lambda: [m for m in service.relay.mails if "ran out" in m.text], "a default"
    )
    assert missed[0].to == "north@example.org"


@pytest.mark.slow
def test_the_demo_prints_a_link_at_which_a_move_can_be_made():
    service = Service()
    command = [BIN / "turnpost", "demo"]
    with running(command, env=service.environment, stdout=subprocess.PIPE, text=True) as demo:
        link = next(line.strip() for line in demo.stdout if "/s/" in line)
        (ask,) = service.fetch(link)["asks"]
        answer = service.fetch(link, {"key": ask["key"], "move": ask["examples"][0]})
        assert answer["result"] in ("applied", "received")
        eventually(lambda: "guest places" in str(service.fetch(link)["events"]), "the move")
    assert demo.returncode == 0
