"""Real exports pass, and what an operator makes of them with the site's key does not."""

import gzip
import json
from datetime import timedelta
from pathlib import Path

import pytest

from tests.support.checker import check, check_all
from tests.support.files import upload
from tests.support.forger import forged, roll_below, seed_of, site_key
from tests.support.room import run

pytestmark = pytest.mark.slow

RELEASE = Path(__file__).parents[1] / "releases" / "0.1.0"
SEATS = ("north", "east", "south", "west")


def old_export(name):
    lines = gzip.decompress((RELEASE / f"exports/{name}.jsonl.gz").read_bytes()).splitlines()
    return list(map(json.loads, lines))


def start(room, game="mad", **more):
    seats = SEATS[: 2 if game == "cold-war" else 4]
    room.start(game, seats, moderators=["referee@example.org"], **more)


def moderate(room, command):
    mail = room.moderators_mail
    sent = room.deliver(mail.answer(f"{command} because it is a test"), mail.reply_to)
    assert any("Done" in answer.text for answer in sent)


def finished(room):
    moderate(room, "end")
    return room.export("east")


def first(entries, move):
    return next(entry for entry in entries if entry["move"].startswith(move))


def test_every_export_of_the_first_release_passes_with_its_receipts():
    manifest = json.loads((RELEASE / "manifest.json").read_text())
    cases = []
    for export in manifest["exports"]:
        seats = manifest["tables"][export["table"]]["seats"].values()
        receipts = [seat["receipt"] for seat in seats if seat.get("receipt")]
        cases.append((gzip.decompress((RELEASE / export["file"]).read_bytes()), *receipts))
    assert sum(map(len, cases)) > 2 * len(cases)
    for (_, *receipts), (passed, message) in zip(cases, check_all(cases), strict=True):
        assert passed, message
        assert message.count("and the site signed it") == len(receipts)
        assert "it is unsigned" in message


@pytest.mark.parametrize("game", ["mad", "pooker", "holdem", "nuclear-war", "cold-war"])
def test_a_card_changed_in_an_export_that_lists_no_draws_is_refused(game):
    log = old_export(f"finished-{game}")
    entry, transfer = [
        (entry, transfer)
        for entry in log[1:]
        for transfer in entry["transfers"]
        if transfer[0].endswith("deck") and transfer[4] == "deal"
    ][-1]
    dealt, transfer[2] = transfer[2], "chosen"
    assert check(log) == (
        False,
        f'Entry {entry["seq"]} is bad: it deals "chosen", but the seed gives "{dealt}".',
    )


@pytest.mark.parametrize(
    "game", ["mad", "pooker", "holdem", "nuclear-war", "cold-war", "nomic", "freeform"]
)
def test_a_game_passes_while_it_runs_and_when_it_is_over_through_any_rollback(room, game):
    dice = game in ("nomic", "freeform")

    def play():
        if dice:
            assert room.post("north", "roll 2d6").status_code == 200
        elif game == "pooker":
            assert all(room.move(seat, "ready").status_code == 200 for seat in SEATS)
        else:
            for _ in range(10 if game == "mad" else 4):
                assert room.move(room.mover).status_code == 200

    start(room, game)
    upload(room, "north", "tell east Viel Glück 🂡", {"plan.txt": b"north"})
    to = room.export()[-1]["seq"]
    play()
    moderate(room, f"rollback {to} confirm")
    play()
    moderate(room, f"rollback {to} reshuffle confirm")
    reshuffled = room.export()[-1]["seq"]
    play()
    moderate(room, f"rollback {reshuffled} confirm")
    play()
    moderate(room, f"rollback {to} confirm")
    play()
    mail = room.mails_to("east")[0].raw
    logs = [room.export(), room.export("east"), room.export("north"), finished(room), room.export()]
    verdicts = check_all([(log, mail) for log in logs])
    assert [message for passed, message in verdicts if not passed] == []
    assert "Private text or files' hashes, in 1" in verdicts[1].message
    assert "The shuffle and the draws" in verdicts[1].message.partition("Not checked")[2]
    assert ("5 public rolls come from the seed" if dice else "seed picked") in verdicts[3].message
    labels = [label for entry in logs[3][1:] for label, *_ in entry.get("draws") or ()]
    assert dice or any(label.endswith(f"#{reshuffled}") for label in labels)


@pytest.mark.parametrize("game", ["mad", "holdem", "nuclear-war", "cold-war"])
def test_a_game_that_bots_play_out_passes(room, game):
    room.start(game, (), bots=2 if game == "cold-war" else 4)
    room.sweep()
    passed, message = check(room.export())
    assert passed, message
    assert "The seed picked" in message


def test_a_card_drawn_for_a_buried_joker_is_not_claimed_as_checked(room, deal, time):
    deal("b4399")  # It gives north both jokers.
    start(room, "holdem")
    while "bury" not in str(room.look("north")["asks"]):
        room.move(room.mover)
    time.tick(timedelta(days=3))
    room.sweep()
    assert ("north", "clock", "bury joker") in room.moves()
    passed, message = check(finished(room))
    assert passed
    assert "picked 12 cards" in message  # Four roles and four hands of two.


def test_a_nomics_pooker_and_a_freeform_tables_secret_dice_pass(room):
    start(room, "nomic", options={"pooker": "on"})
    room.post("north", "join pooker")
    nomic = finished(room)
    start(room, "freeform")
    room.post("north", "roll secretly 2d6")
    cards, dice = check_all([nomic, finished(room)])
    assert "The seed picked 5 cards" in cards.message
    assert "listed draws came from the seed" in dice.message


def test_rolls_with_no_first_commitment_are_held_to_the_seed_at_the_end(room):
    start(room, "freeform")
    for _ in range(3):
        room.post("north", "roll 2d6")
    running, key = room.export(), site_key(room)
    over = finished(room)

    def as_in_the_first_release(entries):
        del first(entries, "start")["detail"]["roll_commitment"]
        del entries[7]["detail"]["rolls"]

    def with_a_chosen_secret(entries):
        as_in_the_first_release(entries)
        entries[6]["detail"]["rolls"][0].update(secret="00" * 32, faces=[])

    cases = [(running, as_in_the_first_release), (over, as_in_the_first_release)]
    early, late, chosen = check_all(
        [forged(log, key, change) for log, change in [*cases, (over, with_a_chosen_secret)]]
    )
    assert "Whether 2 of those rolls were fixed in advance" in early.message
    assert "2 public rolls come from the seed" in late.message
    assert chosen == (False, "Entry 7 is bad: its roll's secret does not come from the seed.")


def test_a_table_of_aliases_passes_though_its_phrases_are_sealed(room):
    start(room, anonymous=True)
    running = room.export(room.mover)
    moderate(room, "end")
    verdicts = check_all([running, room.export()])
    assert [verdict.passed for verdict in verdicts] == [True, True]
    assert "What is sealed" in verdicts[0].message


def test_an_operator_who_signs_a_crooked_deal_is_refused(room):
    start(room)
    log, key = finished(room), site_key(room)
    dealt = {t[2] for t in first(log[1:], "start")["transfers"] if t[4] == "deal"}
    chosen = next(t[2] for t in first(log[1:], "start")["transfers"] if t[2] not in dealt)

    def deal_a_chosen_card(entries):
        first(entries, "start")["transfers"][-1][2] = chosen

    def choose_a_number(entries):
        draw = first(entries, "start")["draws"][-1]
        draw[2] = (draw[2] + 1) % draw[1]

    def skip_a_counter(entries):
        draws = [draw for draw in first(entries, "start")["draws"] if draw[0] == "deck"]
        for counter, draw in enumerate(draws, 1):
            draw[2] = roll_below(draw[1], seed_of(entries), "deck", counter)

    def waste_a_counter(entries):
        waste = ["deck", 5, roll_below(5, seed_of(entries), "deck", len(dealt))]
        first(entries, "start")["draws"].append(waste)

    def draw_from_part_of_the_pile(entries):
        last = ["deck", 2, roll_below(2, seed_of(entries), "deck", len(dealt) - 1)]
        first(entries, "start")["draws"][-1] = last

    def use_another_label(entries):
        draw = first(entries, "start")["draws"][-1]
        draw[0], draw[2] = "deck#2", roll_below(draw[1], seed_of(entries), "deck#2", 0)

    cheats = {
        deal_a_chosen_card: f'it deals "{chosen}", but the seed gives',
        choose_a_number: 'for "deck", but the seed gives',
        skip_a_counter: 'for "deck", but the seed gives',
        waste_a_counter: "a number for a pile, and no card",
        draw_from_part_of_the_pile: "it draws from 2 cards",
        use_another_label: "a card with no draw",
        lambda entries: first(entries, "start")["draws"].pop(): "a card with no draw",
        lambda entries: first(entries, "start").pop("draws"): "a card with no draw",
        lambda entries: entries[1]["detail"].update(phrase="mine"): "but the seed gives",
    }
    honest, *verdicts = check_all([forged(log, key), *(forged(log, key, c) for c in cheats)])
    assert honest.passed
    for (passed, message), reason in zip(verdicts, cheats.values(), strict=True):
        assert (passed, message[:15]) == (False, "Entry 6 is bad:")
        assert reason in message


def test_an_operator_who_signs_crooked_dice_is_refused(room):
    start(room, "nomic")
    for _ in range(2):
        room.post("north", "roll 3d6")
    running, key = room.export("east"), site_key(room)
    over = finished(room)

    def roll(entries):
        return first(entries, "roll")["detail"]["rolls"][0]

    def change_a_face(entries):
        roll(entries)["faces"][2] = roll(entries)["faces"][2] % 6 + 1

    def change_the_secret(entries):
        faces = [1 + roll_below(6, bytes(32), "roll", counter) for counter in range(3)]
        roll(entries).update(secret="00" * 32, faces=faces)

    def drop_a_roll(entries):
        del first(entries, "roll")["detail"]["rolls"]

    cheats = {change_a_face: 7, change_the_secret: 7, drop_a_roll: 8}
    verdicts = check_all([forged(log, key, cheat) for log in (running, over) for cheat in cheats])
    assert [(passed, message[:15]) for passed, message in verdicts] == 2 * [
        (False, f"Entry {seq} is bad:") for seq in cheats.values()
    ]
    other_secret = forged(over, key, lambda entries: entries[-1]["detail"].update(secret="00" * 32))
    assert "not the one that entry 1 committed to" in check(other_secret).message


def test_a_rewritten_move_is_caught_by_a_receipt(room):
    start(room)
    room.move(room.mover)
    receipt = room.latest(room.mover).receipt
    log = forged(room.export(), site_key(room), lambda entries: entries[-1].update(move="resign"))
    alone, with_receipt = check_all([log, (log, receipt)])
    assert alone.passed
    assert "That takes a receipt" in alone.message
    assert not with_receipt.passed
    assert "is signed for this table, but no entry has it" in with_receipt.message


def test_each_checkpoints_proof_is_checked(room, time):
    tables = []
    for _ in range(3):
        room.start()
        tables.append(room.table)
    for _ in range(3):
        for room.table in tables:
            room.move(room.mover)
        time.tick(timedelta(hours=1))
        assert run("checkpoint").exit_code == 0
    logs = [room.export("east") for room.table in tables]
    for passed, message in check_all(logs):
        assert passed, message
        assert "checkpoint 3, of 2027-01-01T15:00:00Z, fixes the log to entry 8" in message

    cheats = {
        lambda entries: entries[5].update(move="resign"): "does not cover it",
        lambda entries: entries[5]["proof"]["path"].append("00" * 32): "does not cover it",
        lambda entries: entries[5]["proof"].update(index=3): "does not cover it",
        lambda entries: entries[5]["proof"]["checkpoint"].update(breaks=1): "is not signed",
    }
    verdicts = check_all([forged(logs[0], site_key(room), cheat) for cheat in cheats])
    assert verdicts == [(False, f"Entry 6 is bad: its checkpoint {r}.") for r in cheats.values()]


def test_only_disputes_and_rulings_may_follow_the_close(room):
    start(room)
    room.move(room.mover)
    finished(room)

    def adding(**fields):
        def add(entries):
            entries.append(entries[-1] | {"seq": len(entries) + 1, "detail": {}} | fields)

        return forged(room.export(), site_key(room), add)

    logs = [adding(via="desk", move="dispute 7"), adding(move="act"), adding(via="mail")]
    assert [verdict.passed for verdict in check_all(logs)] == [True, True, False]
