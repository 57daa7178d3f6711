"""Disputes to make case files of, and ways to read and forge one."""

from datetime import timedelta

from bs4 import BeautifulSoup

from service.audit.case_format import sign
from tests.support.room import run
from tests.support.signing import signed

HOP = "Received: from out.example.org by mx.example.net; Sun, 3 Jan 2027 12:04:00 +0000\r\n"


def dispute(room, seat, entry, complaint="I sent it in time"):
    """Returns the complaint's own entry."""
    answer = room.post(seat, f"dispute entry {entry}: {complaint}")
    assert answer.status_code == 200, answer.text
    return room.export()[-1]["seq"]


def come_late(room, time, turn, alter=signed):
    """The mover's reply comes four minutes after the default, entry 6. Returns who they are."""
    late = room.mover
    time.tick(timedelta(days=2, minutes=4))
    room.sweep()
    mail = turn.answer(turn.example, Date="Sun, 3 Jan 2027 11:50:00 +0000")
    room.deliver(HOP.encode() + alter(mail), turn.reply_to)
    return late


def download(room, seat, seq):
    link = room.moderators_mail.link_to("s") if seat == "moderator" else room.link(seat)
    answer = room.browser.get(f"{link}/disputes/{seq}/case-file")
    assert answer.status_code == 200, answer.text
    return answer.text


def readable(file):
    """Its words, without the log."""
    page = BeautifulSoup(file, "html.parser")
    page.find(id="log").decompose()
    return " ".join(page.main.text.split())


def verified(file, *options):
    result = run("verify", "-", *options, input=file)
    return result.exit_code, result.output


def forged(room, file, old, new):
    """Changed, and signed again as a dishonest operator could."""
    assert old in file
    with room.site.database.reading() as session:
        key = room.site.signing_key(session)
    return sign(file.replace(old, new, 1).rpartition("<!--")[0], key)
