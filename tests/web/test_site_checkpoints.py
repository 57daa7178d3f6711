"""What the site publishes for witnesses."""

import pytest

from service.ops.site_checkpoints import make_checkpoint
from tests.support.stored import sql

pytestmark = pytest.mark.slow


def test_nothing_that_is_published_shows_a_private_table_or_how_many_there_are(any_room):
    room = any_room
    make_checkpoint(room.site)
    private = [room.start() for _ in range(7)]
    public = room.start(public=True)
    make_checkpoint(room.site)
    parts = ["", "/key", "/list", "/2/consistency", "/2/tables"]
    parts += [f"/2/tables/{public}/{part}" for part in ("heads", "commitments")]
    answers = [room.browser.get(f"/checkpoints{part}") for part in parts]
    assert {answer.status_code for answer in answers} == {200}
    assert [each["size"] for each in answers[2].json["checkpoints"]] == [64, 128]
    assert [each["table"] for each in answers[4].json["tables"]] == [public]
    shown = "".join(answer.text for answer in answers)
    hidden = sql(room, "SELECT table_id, hash, salt FROM site_leaf WHERE NOT public")
    assert sorted(row[0] for row in hidden) == sorted(private)
    secrets = ["north", *(value for row in hidden for value in row)]
    assert [secret for secret in secrets if secret in shown] == []
    assert not any(value in str(room.export()) for row in hidden for value in row)
    for part in ("heads", "commitments"):
        real, made_up = (
            room.browser.get(f"/checkpoints/2/tables/{id_}/{part}") for id_ in (private[0], "none")
        )
        assert (real.status_code, real.text) == (404, made_up.text)


def test_a_leafs_place_says_nothing_of_the_other_tables(room):
    for _ in range(16):
        room.start()
    make_checkpoint(room.site)
    places = [row[0] for row in sql(room, "SELECT position FROM site_leaf ORDER BY table_id")]
    assert places != sorted(places)
    assert max(places) - min(places) > 15


def test_a_public_tables_commitments_stop_at_its_signed_head(room):
    room.start(public=True)
    make_checkpoint(room.site)
    signed = [line["commitment"] for line in room.export()[1:]]
    room.post("north", "tell east Hello")
    answer = room.browser.get(f"/checkpoints/1/tables/{room.table}/commitments")
    assert answer.json == {"commitments": signed}


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("list?after=-1", 400, "whole number"),
        (f"list?after={'9' * 30}", 400, "whole number"),
        ("3/consistency", 404, "no checkpoint 3"),
        ("1/consistency?from=2", 400, "earlier checkpoint"),
        (f"{'9' * 30}/tables", 404, "not found"),
    ],
)
def test_a_bad_request_is_told_its_fault(room, path, status, words):
    for _ in range(2):
        make_checkpoint(room.site)
    answer = room.browser.get(f"/checkpoints/{path}", headers={"Accept": "application/json"})
    assert (answer.status_code, words in answer.json["reason"]) == (status, True)


def test_the_page_is_linked_from_verify_and_shows_the_latest_root(room):
    assert 'href="/checkpoints"' in room.browser.get("/verify").text
    assert "none yet" in room.browser.get("/checkpoints").text
    assert make_checkpoint(room.site).root in room.browser.get("/checkpoints").text
