"""Making the site's checkpoints, and the proofs that exports then carry."""

import hmac
import re
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from datetime import timedelta
from hashlib import sha256

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from service.audit.logfile import BadLog
from service.ops import site_checkpoints
from service.ops.site_checkpoints import advance_checkpoint, make_checkpoint
from tests.support.checker import check
from tests.support.exports import verified
from tests.support.rewriting import daily_job, rewrite_a_vote, start_nomic, vote
from tests.support.room import Room, run
from tests.support.stored import sql

pytestmark = pytest.mark.slow


def published(room):
    return room.browser.get("/checkpoints/list").json["checkpoints"]


def proved(lines):
    return {line["seq"]: line["proof"]["checkpoint"]["number"] for line in lines if "proof" in line}


def root_by_the_rfc(leaf, index, size, path):
    node, last = sha256(b"\0" + leaf).digest(), size - 1
    for other in map(bytes.fromhex, path):
        if index % 2 or index == last:
            node = sha256(b"\1" + other + node).digest()
            while index and not index % 2:
                index, last = index // 2, last // 2
        else:
            node = sha256(b"\1" + node + other).digest()
        index, last = index // 2, last // 2
    return node.hex() if last == 0 else None


def test_a_proof_is_as_the_format_describes_it(any_room):
    room = any_room
    for _ in range(2):
        make_checkpoint(room.site)
    room.start()
    make_checkpoint(room.site)
    _, first, *_, head = room.export()
    proof, signed = head["proof"], head["proof"]["checkpoint"]
    assert list(proof) == ["checkpoint", "index", "salt", "path"]
    assert list(signed) == ["number", "at", "size", "root", "breaks", "signature"]
    text = f"turnpost-head:1:{room.table}:{head['seq']}:{head['hash']}"
    leaf = hmac.digest(bytes.fromhex(proof["salt"]), text.encode(), "sha256")
    assert root_by_the_rfc(leaf, proof["index"], 192, proof["path"]) == signed["root"]
    Ed25519PublicKey.from_public_bytes(bytes.fromhex(first["detail"]["site_key"])).verify(
        bytes.fromhex(signed["signature"]),
        f"turnpost-checkpoint:1:3:{signed['at']}:192:{signed['root']}:0".encode(),
    )


def test_there_is_one_checkpoint_a_day_with_a_leaf_only_where_a_head_has_moved(room, time):
    room.start(timing={"deadline": "7d"})
    heads = {}
    for day in (1, 2, 3):
        if day != 2:
            room.move(room.mover)
            heads[room.export()[-1]["seq"]] = day
        for _ in range(2):
            daily_job(room)
            time.tick(timedelta(hours=5))
        time.tick(timedelta(hours=14))
    assert [each["at"] for each in published(room)] == [f"2027-01-0{n}T12:00:00Z" for n in "123"]
    assert proved(room.export()) == heads


def test_a_checkpoint_dated_far_ahead_does_not_stop_the_next(room, time):
    time.move_to("2031-01-01")
    daily_job(room)
    time.move_to("2027-01-02")
    daily_job(room)
    assert len(published(room)) == 2


def test_the_verdict_says_how_far_a_checkpoint_covers_the_log_even_at_a_sealed_entry(room, time):
    room.start()
    assert "No entry has a proof" in " ".join(verified(room.export()).found.unchecked)
    room.post("north", "tell east Hello")
    seq, signed = room.export()[-1]["seq"], make_checkpoint(room.site)
    room.post("north", "say Hello")
    lines = room.export("south")
    assert (lines[seq]["move"], proved(lines)) == (None, {seq: 1})
    found = verified(lines).found
    assert (
        f"Up to entry {seq}, the log is covered by site checkpoint 1 of 2027-01-01T12:00:00Z, "
        f"whose root is {signed.root}."
    ) in found.checked
    assert f"after entry {seq}" in " ".join(found.unchecked)
    assert "Only a witness can tell" in " ".join(found.unchecked)


def test_a_change_to_any_part_of_a_proof_is_refused_at_its_entry(room):
    room.start()
    make_checkpoint(room.site)
    lines, other = room.export(), "0" * 64
    index = lines[-1]["proof"]["index"]
    of_the_proof = {"index": index ^ 1, "salt": other, "path": [other] * 6, "more": 1}
    signed = {"number": 2, "at": "2020-01-01T00:00:00Z", "size": 65, "root": other, "breaks": 1}
    for name, value in (of_the_proof | signed | {"signature": other * 2}).items():
        changed = deepcopy(lines)
        proof = changed[-1]["proof"]
        (proof if name in of_the_proof else proof["checkpoint"])[name] = value
        with pytest.raises(BadLog, match=f"Entry {len(lines) - 1} is bad"):
            verified(changed)


def test_proofs_whose_checkpoints_do_not_rise_are_refused(room):
    room.start()
    for _ in range(2):
        room.post("north", "say Hello")
        made = make_checkpoint(room.site)
    with room.site.database.reading() as session:
        again = made.sign(room.site.signing_key(session), 1, made.at, made.size, made.root, 0)
    lines = room.export()
    lines[-1]["proof"]["checkpoint"] = again.model_dump()
    with pytest.raises(BadLog, match="is no later than entry"):
        verified(lines)


def test_a_practice_table_gets_no_leaf(room):
    room.submit("/practice/mad", "/")
    real = room.start()
    make_checkpoint(room.site)
    assert len(sql(room, "SELECT id FROM game_table")) == 2
    assert sql(room, "SELECT table_id FROM site_leaf") == [(real,)]


def test_a_crash_at_any_step_loses_nothing_and_nothing_shows_until_the_end(room, monkeypatch):
    monkeypatch.setattr(site_checkpoints, "PORTION", 2)
    monkeypatch.setattr(site_checkpoints, "FEWEST_LEAVES", 4)
    tables = [room.start() for _ in range(5)]

    def crash(session):
        raise KeyboardInterrupt

    while not published(room):
        assert proved(room.export()) == {}
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
            patch.setattr("service.store.database.AppendingSession.commit", crash)
            advance_checkpoint(room.site)
        advance_checkpoint(room.site)
    assert [(each["number"], each["size"]) for each in published(room)] == [(1, 8)]
    for room.table in tables:
        assert "covered by site checkpoint 1" in " ".join(verified(room.export()).found.checked)


def test_many_workers_make_one_checkpoint_while_moves_go_on(any_room, monkeypatch):
    room = any_room
    monkeypatch.setattr(site_checkpoints, "PORTION", 3)
    tables = [room.start() for _ in range(10)]

    def work():
        with Room() as worker:
            daily_job(worker)

    with ThreadPoolExecutor(4) as pool:
        workers = [pool.submit(work) for _ in range(4)]
        assert {room.post("north", f"say Hello {n}").status_code for n in range(10)} == {200}
        for worker in workers:
            worker.result()
    assert [(each["number"], each["size"]) for each in published(room)] == [(1, 64)]
    for room.table in tables:
        assert "covered by site checkpoint 1" in " ".join(verified(room.export()).found.checked)
    assert run("audit").exit_code == 0


def test_the_command_finishes_a_checkpoint_under_way_and_makes_one_that_is_up_to_date(room):
    room.start()
    for _ in range(2):
        advance_checkpoint(room.site)
    room.post("north", "say Hello")
    assert "Published site checkpoint 2 of " in run("checkpoint").stdout
    assert room.export()[-1]["proof"]["checkpoint"]["number"] == 2


def test_a_break_is_counted_once_mailed_to_the_operator_and_reported_by_audit(room):
    room.configure(TURNPOST_OPERATOR="operator@example.org")
    start_nomic(room)
    vote(room)
    make_checkpoint(room.site)
    rewrite_a_vote(room)
    assert [make_checkpoint(room.site).breaks for _ in range(2)] == [1, 1]
    (mail,) = room.mails_to("operator")
    assert f"history has changed at 1 table: {room.table}" in " ".join(mail.text.split())
    result = run("audit")
    assert result.exit_code == 1
    assert "no longer has the entry that was its head at site checkpoint 1" in result.stdout


def test_a_break_is_mailed_once_to_the_people_of_that_table_alone(room):
    room.start(names=["west", "south"])
    room.start("nomic", moderators=["referee@example.org"])
    room.post("north", "propose enact: Be kind.")
    vote(room)
    old_mail = room.reply("east", "status").text
    make_checkpoint(room.site)
    rewrite_a_vote(room)
    for _ in range(2):
        make_checkpoint(room.site)
        room.sweep()
    told = [mail for mail in room.mails if "history has been changed" in mail.subject]
    names = sorted(mail.to.partition("@")[0] for mail in told)
    assert names == ["east", "north", "referee", "south"]
    for mail in told:
        log, checker = re.findall(r"http\S+/(?:export|checker)", mail.text)
        verdict = check(room.browser.get(log).data, old_mail)
        assert (verdict.passed, "receipt" in verdict.message.lower()) == (False, True)
        assert room.browser.get(checker).status_code == 200


def test_a_deleted_table_is_one_break(room):
    room.start()
    make_checkpoint(room.site)
    sql(room, "UPDATE site_leaf SET table_id = 'zzzzzzzzzzzzzzzz'")
    assert [make_checkpoint(room.site).breaks for _ in range(2)] == [1, 1]
    assert "Table zzzzzzzzzzzzzzzz: It is gone" in run("audit").stdout


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        ("UPDATE site_checkpoint SET breaks = 1", "1 is not signed by the site's key"),
        ("DELETE FROM site_checkpoint WHERE number = 1", "1 is missing"),
        ("DELETE FROM site_node", "1 does not match the stored tree"),
    ],
)
def test_audit_reports_a_damaged_checkpoint(room, damage, fault):
    for _ in range(2):
        make_checkpoint(room.site)
    sql(room, damage)
    result = run("audit")
    assert (result.exit_code, f"Site checkpoint {fault}" in result.stdout) == (1, True)


def test_a_backup_carries_the_tree_into_a_site_that_has_only_been_started(
    room, postgres_url, tmp_path, monkeypatch
):
    room.start()
    make_checkpoint(room.site)
    room.post("north", "say Hello")
    for _ in range(2):
        advance_checkpoint(room.site, wanted=2)
    assert run("backup", tmp_path / "backup").exit_code == 0
    monkeypatch.setenv("DATABASE_URL", postgres_url)
    run("checkpoint")
    assert run("restore", tmp_path / "backup").exit_code == 0
    with Room() as moved:
        daily_job(moved)
        moved.table = room.table
        assert published(moved)[:1] == published(room)
        assert list(proved(moved.export()).values()) == [1, 2]
    assert run("audit").exit_code == 0


def test_a_metric_gives_the_age_of_the_last_checkpoint(room, time):
    room.configure(TURNPOST_METRICS_TOKEN="t")
    daily_job(room)
    time.tick(90)
    figures = room.browser.get("/metrics", headers={"Authorization": "Bearer t"}).text
    assert "turnpost_site_checkpoint_age_seconds 90.0\n" in figures
