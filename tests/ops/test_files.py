"""Files in backups and audits, at the console, and once they are old or their sender has gone."""

from datetime import timedelta

import pytest
from sqlmodel import delete, select, update

from service.mail.retention import forget_old_mail
from service.store.models import FileChunk, SentFile
from tests.support.files import (
    address,
    bytes_stored,
    fetched,
    files_seen,
    noise,
    reply_with,
    upload,
)
from tests.support.room import Room, run

MAP, SPARE = noise(300_000, 1), noise(1000, 2)


@pytest.mark.slow
def test_a_restored_site_has_its_files(any_room, tmp_path, monkeypatch):
    any_room.start()
    upload(any_room, "north", "tell east Look", {"map.png": MAP})
    assert run("backup", tmp_path / "backup.gz").exit_code == 0
    monkeypatch.delenv("DATABASE_URL", raising=False)
    monkeypatch.setenv("TURNPOST_DATA_DIR", str(tmp_path / "new"))
    assert run("restore", tmp_path / "backup.gz").exit_code == 0
    with Room() as restored:
        restored.table = any_room.table
        assert fetched(restored, "east") == {"map.png": MAP}


@pytest.mark.slow
def test_an_audit_finds_a_damaged_file_and_sending_it_again_mends_it(any_room):
    any_room.start()
    for damage in (update(FileChunk).values(data=b"rot"), delete(FileChunk)):
        upload(any_room, "north", "say Look", {"map.png": MAP})
        assert run("audit").exit_code == 0
        with any_room.site.database.writing() as session:
            session.exec(damage.where(FileChunk.position == 2))
        assert "is damaged or missing" in run("audit").output
    assert (
        f"FAIL files: Content is missing at {any_room.table}"
        in run("doctor", "--wait", "1s").output
    )


def test_a_file_that_no_move_carried_goes_after_two_weeks(time, any_room):
    room = any_room
    room.start(messages="unsigned")
    upload(room, "north", "say Look", {"map.png": MAP})
    upload(room, "east", "dance", {"map.png": MAP, "spare": SPARE})
    for days, expected in ((13, len(MAP) + len(SPARE)), (2, len(MAP))):
        time.tick(timedelta(days=days))
        while forget_old_mail(room.site):
            pass
        assert bytes_stored(room) == expected
    assert fetched(room, "south") == {"map.png": MAP}


def test_a_yes_is_refused_once_its_file_has_gone(room, monkeypatch):
    monkeypatch.setattr("service.inbox.files.MOST_SPARE", len(MAP))
    room.start(messages="unsigned")
    upload(room, "north", "say Look", {"north.png": MAP})
    upload(room, "north", "dance", {"spare": SPARE})
    assert "no longer here" in room.post("north", "1", "suggestion-1").json["reason"]
    assert room.moves() == []


def test_a_deleted_account_leaves_only_the_files_that_are_part_of_a_game(any_room):
    room = any_room
    room.start()
    reply_with(room, "north", "tell east Look", {"map.png": MAP})
    reply_with(room, "north", "status", {"passport.jpg": SPARE})
    room.sign_in("north")
    room.submit("/me/delete", "/me/settings", value="north@example.org")
    with room.site.database.reading() as session:
        assert session.exec(select(SentFile.name)).all() == ["map.png"]
    assert (bytes_stored(room), fetched(room, "east")) == (len(MAP), {"map.png": MAP})


def test_a_moderator_opens_a_private_file_only_after_unsealing(room, turn):
    console = room.moderators_mail.link_to("s")
    upload(room, "north", "tell east Look", {"plan.png": MAP})
    (file,), seq = files_seen(room, "east"), room.export()[-1]["seq"]
    assert room.browser.get(address(console, file)).status_code == 404
    room.browser.post(console, json={"move": "unseal messages because of a complaint"})
    page = room.browser.get(f"{console}/entries/{seq}").text
    assert all(text in page for text in (address(console, file), "293 KB", file["commitment"]))
    assert room.browser.get(address(console, file)).data == MAP


def test_the_end_of_the_game_shows_a_moderator_a_private_files_name_alone(room, turn):
    console = room.moderators_mail.link_to("s")
    upload(room, "north", "tell east Look", {"plan.png": MAP})
    (file,), seq = files_seen(room, "east"), room.export()[-1]["seq"]
    room.browser.post(console, json={"move": "end because it is late"})
    assert "plan.png" in room.browser.get(f"{console}/entries/{seq}").text
    assert room.browser.get(address(console, file)).status_code == 404


def test_a_moderator_takes_a_file_down_during_the_game_or_after_it(room, turn):
    upload(room, "north", "tell east Look", {"rude.png": MAP, "worse.png": SPARE})
    first, second = files_seen(room, "east")
    link = f"http://localhost{address(room.link('east'), first)}"
    room.reply(room.moderators_mail, f"take down {link} because it is rude")
    gone = room.browser.get(address(room.link("east"), first))
    assert (gone.status_code, "it is rude" in gone.text) == (410, True)
    assert "takes down" in room.latest("south").text
    assert "rude.png" not in room.latest("south").text
    run("moderate", room.table, "end", "--reason", "it is late")
    for code in (0, 1):
        done = run("moderate", room.table, "take down", second["commitment"][:8], "--reason", "too")
        assert done.exit_code == code
    assert (bytes_stored(room), room.export()[-1]["detail"]["act"]) == (0, "take down")
    assert run("audit").exit_code == 0
