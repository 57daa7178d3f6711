"""The verdict on a mail: who is shown it, and how long it is kept."""

from datetime import timedelta

import pytest
from sqlmodel import select

from service.mail.retention import forget_old_mail
from service.store.models import Inbox
from tests.support.room import Room, run
from tests.support.signing import rsa_key, signed, written

pytestmark = pytest.mark.usefixtures("dns")


def play(room, moderator="referee", anonymous=False, **parts):
    room.start(moderators=[f"{moderator}@example.org"], anonymous=anonymous)
    to = f"play+{room.table}@localhost"
    room.deliver(signed(written("north@example.org", to, "say hello", **parts)), to)
    return room.moderators_mail.link_to("s")


def kept(room):
    with room.site.database.reading() as session:
        return "".join(filter(None, session.exec(select(Inbox.signatures))))


@pytest.mark.slow
def test_a_mail_is_checked_again_from_a_backup_after_its_key_has_gone(
    dns, room, tmp_path, monkeypatch
):
    console = play(room)
    assert "valid DKIM signature from example.org" in room.browser.get(f"{console}/post/1").text
    dns.publish("mail._domainkey.example.org")
    assert run("backup", tmp_path / "copy").exit_code == 0
    monkeypatch.setenv("TURNPOST_DATA_DIR", str(tmp_path / "new"))
    assert run("restore", tmp_path / "copy").exit_code == 0
    with Room() as restored:
        assert "stored mail still matches" in restored.browser.get(f"{console}/post/1").text


def test_without_its_files_only_a_mails_headers_are_proved(room):
    console = play(room, file=b"\0\1")
    assert "stored headers still match" in room.browser.get(f"{console}/post/1").text


@pytest.mark.parametrize(("moderator", "is_shown"), [("referee", True), ("east", False)])
def test_a_rival_at_an_anonymous_table_is_shown_no_verdict(room, moderator, is_shown):
    page = room.browser.get(f"{play(room, moderator, anonymous=True)}/post/1")
    assert page.status_code == 200
    assert ("DKIM" in page.text, "example.org" in page.text) == (is_shown, is_shown)


def test_the_key_goes_with_the_mail_and_the_verdict_stays(time, any_room):
    console = play(room := any_room)
    assert rsa_key()[1] in kept(room)
    time.tick(timedelta(days=91))
    forget_old_mail(room.site)
    assert rsa_key()[1] not in kept(room)
    assert "valid DKIM signature from example.org" in room.browser.get(f"{console}/post/1").text


def test_deleting_the_account_erases_the_verdict(room):
    console = play(room)
    room.sign_in("north")
    room.submit("/me/delete", "/me/settings", value="north@example.org")
    assert rsa_key()[1] not in kept(room)
    assert "DKIM" not in room.browser.get(f"{console}/post/1").text
