import re
from datetime import timedelta

import pytest

from service.clock import Rate
from service.web.app import create_app
from tests.support.room import JSON


@pytest.fixture(autouse=True)
def _table(room):
    room.start()


def test_the_json_has_the_documented_shape(room):
    seen = room.look(room.mover)
    assert (seen["table"], seen["game"], seen["seat"]) == (room.table, "mad", room.mover)
    assert (seen["status"], seen["winners"]) == ("playing", [])
    assert len(seen["view"]["hand"]) == 6
    (ask,) = seen["asks"]
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", ask["due"])
    assert len(ask["examples"]) == 20
    assert room.look(room.bystander)["asks"] == []


def test_a_move_is_applied_and_then_its_key_is_stale(room):
    mover = room.mover
    ask = room.look(mover)["asks"][0]
    response = room.post(mover, ask["default"].upper(), ask["key"])
    receipt = room.export()[-1]["hash"]
    assert response.json == {"result": "applied", "move": ask["default"], "receipt": receipt}
    again = room.post(mover, ask["default"], ask["key"])
    assert (again.status_code, again.json["result"]) == (409, "stale")


def test_an_illegal_move_is_refused_with_its_reason(room):
    response = room.move(room.mover, "play 14pu c3")
    assert (response.status_code, response.json["result"]) == (422, "refused")
    assert "14pu" in response.json["reason"]


def test_only_a_shared_command_may_leave_out_the_key(room):
    default = room.look(room.mover)["asks"][0]["default"]
    assert '"key"' in room.post(room.mover, default).json["reason"]
    assert room.post(room.mover, "say hello").status_code == 200


def test_with_no_worker_a_move_is_stored_and_played_later(room, no_waiting):
    room.workers_are_up = False
    response = room.move(room.mover)
    assert (response.status_code, response.json) == (202, {"result": "received"})
    room.sweep()
    assert len(room.moves()) == 1


def test_an_idempotency_key_makes_a_retry_safe(room):
    once = {"Idempotency-Key": "abc"}
    first, second = (room.post("north", "say hello", **once) for _ in range(2))
    assert first.json == second.json
    assert room.post("north", "say goodbye", **once).status_code == 422
    assert len(room.moves()) == 1


@pytest.mark.parametrize(
    "body",
    ["", "{", "[]", '{"move": 7}', '{"move": "help", "key": []}', "[" * 100_000, '{"move": "\\0"}'],
    ids=range(7),
)
def test_a_malformed_body_is_refused(room, body):
    response = room.browser.post(room.link("north"), data=body, content_type="application/json")
    assert (response.status_code, response.json["result"]) == (422, "refused")


def test_characters_that_a_database_cannot_hold_are_dropped(room):
    assert room.post("north", "say a\0b\ud800").json["move"] == "say ab?"


def test_a_huge_body_is_refused(room):
    refusal = room.post("north", "say " + "x" * 300_000)
    assert (refusal.status_code, "262,144 bytes" in refusal.json["reason"]) == (413, True)


def test_json_that_curl_labels_as_a_form_is_read(room):
    form = "application/x-www-form-urlencoded"
    response = room.browser.post(room.link("north"), data='{"move": "say hi"}', content_type=form)
    assert response.json["result"] == "applied"


def test_the_form_plays_a_move_once_however_often_it_is_tapped(room):
    link, ask = room.link(room.mover), room.look(room.mover)["asks"][0]
    page = room.browser.get(link).text
    _, card, space = ask["default"].split()
    assert f'name="slot0" value="{card}"' in page
    form = dict(re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', page)[:4])
    for _ in range(2):
        fields = form | {"slot0": card, "slot1": space}
        after = room.browser.post(link, data=fields, follow_redirects=True)
        assert ">Done. Your last move is played.<" in after.text
    assert len(room.moves()) == 1


def test_a_refused_form_keeps_what_was_typed(room):
    fields = {"once": "1", "key": "place-1", "move": "play 99 zz"}
    page = room.browser.post(room.link(room.mover), data=fields, follow_redirects=True).text
    assert 'value="play 99 zz"' in page


def test_opening_a_link_changes_nothing_and_leaks_nowhere(room):
    response = room.browser.get(room.link(room.mover) + "?move=resign&sent=%00")
    assert room.moves() == []
    assert response.headers["Referrer-Policy"] == "no-referrer"
    assert response.headers["Cache-Control"] == "no-store"


def test_a_link_with_any_character_changed_opens_nothing(room):
    token = room.link("north").removeprefix("/s/")
    forged = [
        token[:at] + ("3" if c == "2" else "2") + token[at + 1 :] for at, c in enumerate(token)
    ]
    forged.append(token[:-1] + chr(ord(token[-1]) + 1))
    assert {room.browser.get(f"/s/{t}", headers=JSON).status_code for t in forged} == {404}


def test_links_and_reply_addresses_survive_a_rotation_of_keys(room):
    link, mail, settings = room.link("north"), room.latest("north"), room.site.settings
    room.site.settings = settings.model_copy(update={"given_keys": ("new", *settings.secret_keys)})
    assert room.browser.get(link).status_code == 200
    assert room.reply(mail, "status").kind != "refusal"
    room.site.settings = settings.model_copy(update={"given_keys": ("new",)})
    assert room.browser.get(link).status_code == 404


@pytest.mark.parametrize("path", ["/", "/healthz", "/rules/mad", "/site.css"])
def test_the_public_pages_open(room, path):
    assert room.browser.get(path).status_code == 200


def test_a_flood_of_posts_is_turned_away_unstored_but_moves_do_not_count(time, room, monkeypatch):
    monkeypatch.setattr("service.inbox.submit.POSTS", Rate(2, timedelta(minutes=1)))
    room.start()
    mover, other = room.mover, room.bystander
    assert room.move(mover).status_code == 200
    assert [room.post(mover, "say hello").status_code for _ in range(2)] == [200, 200]
    entries = len(room.export())
    turned_away = room.post(mover, "say hello")
    assert (turned_away.status_code, turned_away.headers["Retry-After"]) == (429, "60")
    assert len(room.export()) == entries
    assert room.post(other, "say hello").status_code == 200
    time.tick(60)
    assert room.post(mover, "say hello").status_code == 200
    room.configure(TURNPOST_RATE_LIMITS="off")
    assert {room.post(mover, "help").status_code for _ in range(3)} == {200}


def test_posts_to_a_replaced_link_are_not_found_and_do_not_shut_out_the_new(
    time, room, monkeypatch
):
    monkeypatch.setattr("service.inbox.submit.POSTS", Rate(2, timedelta(minutes=1)))
    old = room.link("north")
    room.sign_in("north")
    room.submit("/me/settings", do="replace")
    bodies = [{"move": "resign"}, "no move", {"move": "resign"}]
    assert [room.browser.post(old, json=body).status_code for body in bodies] == [404] * 3
    assert room.post("north", "status").status_code == 200
    assert room.look("north")["resigned"] == []


@pytest.mark.slow
def test_the_cap_on_posts_is_for_the_site_and_not_for_each_process(any_room, time, no_waiting):
    room = any_room
    room.start()
    room.workers_are_up, link = False, room.link("north")
    processes = [create_app(room.site).test_client() for _ in range(2)]
    codes = [processes[n % 2].post(link, json={"move": "help"}).status_code for n in range(301)]
    assert codes == [202] * 300 + [429]
