"""When a witness raises an alarm, how long that stands, and what it says of a site that is away."""

import json
import threading
from datetime import timedelta
from itertools import count

import pytest
from werkzeug.serving import make_server
from werkzeug.wrappers import Response

from service.witness import remote
from tests.support.ports import free_port
from tests.support.rewriting import daily_job, start_nomic
from tests.support.room import run
from tests.support.stored import sql

pytestmark = pytest.mark.slow


@pytest.fixture
def site(site):
    for _ in range(2):
        site.next_day()
    assert site.look().exit_code == 0
    return site


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("DELETE FROM site_checkpoint WHERE number = 2", "has withdrawn checkpoint 2"),
        ("DELETE FROM site_checkpoint WHERE number = 1", "Checkpoint 1 has been withdrawn"),
        ("UPDATE site_checkpoint SET size = 1", "that its key did not sign"),
        (f"UPDATE site_value SET value = '{'1' * 64}' WHERE name = 'signing_key'", "key has chang"),
    ],
)
def test_a_change_to_what_was_published_raises_an_alarm_that_keeps_the_original(
    site, change, words
):
    signed = site.room.browser.get("/checkpoints/list").json["checkpoints"]
    sql(site.room, change)
    site.room.site._signing_key = None
    result = site.look()
    assert (result.exit_code, words in result.stdout) == (1, True), result.output
    on_disk = "".join(path.read_text() for path in site.dir.rglob("*.json"))
    assert all(each["signature"] in on_disk for each in signed)


def test_an_alarm_stands_until_it_is_accepted_and_its_command_succeeds_once(site, tmp_path):
    sql(site.room, "DELETE FROM site_checkpoint WHERE number = 2")
    assert "--on-alarm failed" in site.look("--on-alarm", "false").stdout
    for _ in range(2):
        assert site.look("--on-alarm", f"cat >> {tmp_path / 'told'}").exit_code == 1
    assert (tmp_path / "told").read_text().count("History has been cut short") == 1
    assert "Accepted: History has been cut short" in site.look("--accept").stdout
    assert site.look().exit_code == 0
    assert len(list(site.dir.glob("accepted/*"))) == 1
    sql(site.room, "DELETE FROM site_checkpoint")
    assert site.look().exit_code == 1


def test_without_once_it_looks_each_hour_until_there_is_an_alarm(site, monkeypatch):
    hours = iter([site.next_day, lambda: sql(site.room, "DELETE FROM site_checkpoint")])
    monkeypatch.setattr("service.cli.witness.sleep", lambda _: next(hours)())
    result = run("witness", site.url, "--dir", site.dir)
    assert (result.exit_code, result.stdout.count("No alarm.")) == (1, 2)


def test_a_site_that_publishes_nothing_for_three_days_raises_an_alarm(site):
    site.time.tick(timedelta(days=2, hours=22))
    assert site.look().exit_code == 0
    site.time.tick(timedelta(hours=2))
    assert "no new checkpoint that could be checked since 2027-01-03T11" in site.look().stdout
    site.look("--accept")
    assert site.look().exit_code == 0


def test_a_site_that_is_out_of_reach_is_no_rewrite_and_in_time_is_a_silence(site):
    site.url = f"http://127.0.0.1:{free_port()}"
    result = site.look()
    assert (result.exit_code, site.alarms()) == (3, [])
    assert "no sign of rewriting" in result.stdout
    site.time.tick(timedelta(days=4))
    assert site.look().exit_code == 1
    assert "no proof of rewriting" in site.alarms()[0]["words"]


def test_a_checkpoint_from_the_future_raises_one_alarm_and_spoils_no_later_log(site):
    site.time.tick(timedelta(days=400))
    daily_job(site.room)
    site.time.tick(timedelta(days=-400))
    assert "is dated in the future" in site.look().stdout
    site.look("--accept")
    start_nomic(site.room)
    site.next_day()
    assert site.check_log().exit_code == 0


def test_a_damaged_record_is_never_replaced_by_a_fresh_start(site):
    (site.dir / "record.json").write_text("{")
    result = site.look()
    assert (result.exit_code, "record.json is damaged" in result.output) == (1, True)
    assert (site.dir / "record.json").read_text() == "{"


@pytest.mark.parametrize("typed", ["localhost", "file:///tmp", "http://localhost/s/TOKEN"])
def test_what_is_not_a_sites_address_is_refused(typed):
    result = run("witness", typed, "--once")
    assert (result.exit_code, "the site's front page" in result.output) == (2, True)


def dripping():
    for _ in range(100):
        yield " "
        threading.Event().wait(0.1)


def without_end(numbers=count(1)):  # noqa: B008
    signed = {"at": "2027-01-01T00:00:00Z", "size": 1, "root": "0" * 64, "breaks": 0}
    signed |= {"number": next(numbers), "signature": "0" * 128}
    return Response(json.dumps({"key": "0" * 64, "checkpoints": [signed]}))


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda: Response("x" * 1_000_001), "more than 1,000,000 bytes"),
        (lambda: Response(dripping()), "has not answered"),
        (lambda: Response("[" * 100_000), "is not Turnpost's"),
        (lambda: Response("<html>\x1b[2J"), "is not Turnpost's"),
        (lambda: Response("", 302, {"Location": "/moved"}), "302, and points to /moved"),
        (without_end, "more than 5 checkpoints"),
    ],
)
def test_what_is_read_from_a_site_is_bounded(answer, words, tmp_path, monkeypatch):
    monkeypatch.setattr(remote, "MOST_CHECKPOINTS", 5)
    if "answered" in words:
        monkeypatch.setattr(remote, "ANSWER_SECONDS", 1)
    server = make_server("127.0.0.1", 0, lambda *request: answer()(*request), threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
    result = run("witness", f"http://127.0.0.1:{server.port}", "--dir", tmp_path / "w", "--once")
    server.shutdown()
    assert (result.exit_code, words in result.stdout) == (3, True), result.output
    assert "\x1b" not in result.output
