"""An operator rewrites an adopted vote and rebuilds the chain. Nobody has kept a mail."""

import subprocess
from datetime import timedelta

import pytest

from service import clock
from service.audit.site_checkpoints import SiteCheckpoint
from service.ops.site_checkpoints import make_checkpoint
from service.web import site_checkpoints as routes
from tests.support.processes import BIN, Service, environment_with
from tests.support.rewriting import (
    daily_job,
    forget_checkpoints,
    hide_the_break,
    rewrite_a_vote,
    start_nomic,
    vote,
)
from tests.support.servers import eventually
from tests.support.stored import sql

pytestmark = pytest.mark.slow
public_or_not = pytest.mark.parametrize("public", [True, False], ids=["public", "private"])


def alarmed(result, words):
    assert (result.exit_code, "ALARM" in result.stdout) == (1, True), result.output
    assert words in result.stdout
    return True


@public_or_not
def test_an_honest_site_raises_no_alarm_however_its_answers_are_paged(site, public, monkeypatch):
    for name in ("CHECKPOINTS", "TABLES", "HEADS", "COMMITMENTS"):
        monkeypatch.setattr(routes, name, 2)
    for _ in range(3):
        site.room.start("nomic", public=public)
    site.adopt_a_proposal(public, looking=False)
    covered = site.room.export()[-1]["seq"]
    site.room.post("north", "post Too new")
    result = site.check_log()
    assert result.exit_code == 0, result.output
    assert f"agrees with the kept checkpoints up to entry {covered}" in result.stdout
    assert f"keeps 3 checkpoints, and follows {4 * public} public tables" in result.stdout
    site.next_day()
    assert site.check_log().exit_code == 0


@public_or_not
def test_one_who_edits_only_the_log_is_given_away_by_the_next_checkpoint(site, public):
    site.adopt_a_proposal(public)
    rewrite_a_vote(site.room)
    assert site.look().exit_code == int(public)
    site.next_day()
    assert alarmed(site.look(), "the site admits it. At checkpoint 4")


@public_or_not
def test_one_who_rebuilds_the_tree_has_signed_two_checkpoints_of_one_number(site, public):
    site.adopt_a_proposal(public)
    today, key = clock.now(), site.room.export()[1]["detail"]["site_key"]
    rewrite_a_vote(site.room)
    forget_checkpoints(site.room)
    for day in "234":
        site.time.move_to(f"2027-01-0{day} 11:00")
        daily_job(site.room)
    site.time.move_to(today)
    assert alarmed(result := site.look(), "It has now signed another checkpoint 1")
    assert (f"Public table {site.room.table} no longer has the log" in result.stdout) == public
    evidence = site.alarms()[0]["evidence"]
    one, other = (SiteCheckpoint(**evidence[side][0]) for side in ("kept", "shown"))
    assert (one.number, one.at) == (other.number, other.at)
    assert one.root != other.root
    assert one.is_signed_by(key)
    assert other.is_signed_by(key)


def test_one_who_rebuilds_the_tree_under_the_old_checkpoints_cannot_prove_that_it_grew(site):
    site.adopt_a_proposal()
    rewrite_a_vote(site.room)
    sql(site.room, "CREATE TABLE old AS SELECT * FROM site_checkpoint")
    forget_checkpoints(site.room)
    for _ in range(3):
        make_checkpoint(site.room.site)
    sql(site.room, "REPLACE INTO site_checkpoint SELECT * FROM old")
    site.next_day()
    assert alarmed(site.look(), "extends the tree of the checkpoint before it")


@pytest.mark.parametrize("looking", [True, False], ids=["all along", "only afterwards"])
def test_one_who_only_appends_a_leaf_is_caught_at_a_public_table_by_the_url_alone(site, looking):
    site.adopt_a_proposal(public=True, looking=looking)
    rewrite_a_vote(site.room)
    hide_the_break(site.room)
    site.room.post("north", "post Nothing to see")
    site.next_day()
    assert alarmed(site.look(), f"Public table {site.room.table} no longer has the log")
    assert site.room.browser.get("/checkpoints/list").json["checkpoints"][-1]["breaks"] == 0


@public_or_not
def test_one_who_only_appends_a_leaf_is_caught_at_any_table_by_a_fresh_export(site, public):
    site.adopt_a_proposal(public)
    rewrite_a_vote(site.room)
    hide_the_break(site.room)
    site.next_day()
    assert site.look().exit_code == int(public)
    site.look("--accept")
    assert alarmed(site.check_log(), "but it was not there at checkpoint 2 of 2027-01-03")
    (alarm,) = site.alarms()
    kept = (site.dir / alarm["evidence"]["export"]).read_bytes()
    assert kept == (site.dir.parent / "log.jsonl").read_bytes()


def test_one_who_also_changes_the_dates_is_caught_if_an_earlier_export_was_checked(site):
    site.adopt_a_proposal()
    assert site.check_log().exit_code == 0
    rewrite_a_vote(site.room, redate=clock.stamp(clock.now(), "milliseconds"))
    hide_the_break(site.room)
    site.next_day()
    assert alarmed(site.check_log(), "this log is not the one that checkpoint 3")


def test_one_who_shows_players_another_tree_is_caught_by_their_export(site):
    site.adopt_a_proposal()
    for name in ("site_checkpoint", "site_leaf", "site_node"):
        sql(site.room, f"CREATE TABLE old_{name} AS SELECT * FROM {name}")
    rewrite_a_vote(site.room)
    forget_checkpoints(site.room)
    daily_job(site.room)
    theirs = site.room.export("east")
    forget_checkpoints(site.room)
    for name in ("site_checkpoint", "site_leaf", "site_node"):
        sql(site.room, f"INSERT INTO {name} SELECT * FROM old_{name}")
    assert alarmed(site.check_log(theirs), "that this witness was not shown")


def test_a_public_table_cannot_vanish(site):
    site.adopt_a_proposal(public=True)
    sql(site.room, "UPDATE game_table SET public = false")
    assert alarmed(site.look(), f"Public table {site.room.table} has vanished")


def test_a_stale_or_altered_export_fails_without_accusing_the_site(site):
    start_nomic(site.room)
    stale = site.room.export("east")
    site.next_day()
    vote(site.room)
    site.next_day()
    altered = site.room.export("east")
    del next(line for line in altered if "proof" in line)["proof"]
    for lines, words in ((stale, "downloaded before"), (altered, "not as this site signed it")):
        result = site.check_log(lines)
        assert (result.exit_code, words in result.stdout, site.alarms()) == (1, True, [])


def test_an_entry_that_was_in_flight_at_a_checkpoint_may_wait_for_the_next(site):
    start_nomic(site.room)
    daily_job(site.room)
    site.time.tick(timedelta(minutes=-1))
    vote(site.room)
    site.next_day()
    assert site.check_log().exit_code == 0


def test_the_real_command_catches_it_at_a_real_site(room, tmp_path):
    start_nomic(room, public=True)
    vote(room)
    with Service().serve() as service:
        url = f"http://127.0.0.1:{service.http_port}"
        eventually(lambda: service.fetch(f"{url}/checkpoints/list")["checkpoints"], "the first")
        elsewhere = environment_with({"DATABASE_URL": "none", "XDG_DATA_HOME": str(tmp_path)})

        def look():
            command = [BIN / "turnpost", "witness", url, "--once"]
            return subprocess.run(command, env=elsewhere, capture_output=True, text=True)

        assert look().returncode == 0
        rewrite_a_vote(room)
        assert "It counts 1 break" in service.turnpost("checkpoint")
        result = look()
    assert result.returncode == 1
    assert "the site admits it" in result.stdout
    assert f"Public table {room.table} no longer has the log" in result.stdout
