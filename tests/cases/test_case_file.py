"""What a case file tells each of its readers, and what it keeps from them."""

import re
from datetime import timedelta
from html import unescape

import pytest
from bs4 import BeautifulSoup

from service.cases import case_file, embedded_log
from service.mail.retention import forget_old_mail
from tests.moderation.test_commands import act
from tests.support.case_files import come_late, dispute, download, readable, verified
from tests.support.room import run
from tests.support.substitutes import pass_on

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("dns")]


def test_a_late_player_gets_the_whole_case(any_room, time):
    room = any_room
    room.start(moderators=["referee@example.org"])
    turn = room.latest(room.mover)
    late = come_late(room, time, turn)
    seq = dispute(room, late, 6)
    act(room, f"rule {seq}", "it may have been held up")
    act(room, f"rule {seq}", "it came four minutes late")
    file = download(room, late, seq)
    for words in (
        f"{late} disputes entry 6",
        "The complaint I sent it in time",
        "The ruling it came four minutes late",
        "no longer stands it may have been held up",
        f"{late}: {room.export()[6]['move']}",
        "The deadline was 2027-01-03 12:00:00 UTC",
        f"2027-01-01 12:00:00 UTCThe turn mail to {late} was handed over",
        "arrived 4 minutes after the deadline",
        "valid DKIM signature from example.org",
        "Date header says 2027-01-03 11:50:00 UTC",
        "mx.example.net took it from out.example.org at 2027-01-03 12:04:00 UTC",
        f"{turn.example} On Fri, 1 Jan 2027",
        "Just before entry 6 YOUR HAND",
        "Just after entry 6 YOUR HAND",
    ):
        assert words in readable(file)
    assert "@example.org" not in file
    assert verified(file, "--receipt", turn.receipt)[0] == 0


def test_others_get_only_what_they_may_see(room, time, turn):
    late = come_late(room, time, turn)
    seq, rival = dispute(room, late, 6), room.match.dealer.left_of(late)
    third = room.match.dealer.left_of(rival)
    room.post(late, f"tell {third} a whisper")

    theirs = download(room, rival, seq)
    assert f"as {rival} saw it" in theirs
    assert not re.search("whisper|valid DKIM|11:50|sent something|Nothing arrived|No turn", theirs)

    sealed = download(room, "moderator", seq)
    assert "valid DKIM signature" in sealed
    assert "Its words may not be shown" in sealed
    assert not re.search("whisper|YOUR HAND|The whole mail", sealed)
    act(room, "unseal hands")
    assert f"as {late} saw it" in download(room, "moderator", seq)
    assert "The whole mail" not in download(room, "moderator", seq)
    act(room, "unseal messages")
    assert "The whole mail" in download(room, "moderator", seq)


def test_a_disputed_message_is_shown_and_proved_only_to_those_who_may_read_it(room, turn):
    room.post("north", "tell east a threat")
    seq = dispute(room, "east", 6, "This is abuse")
    for reader in ("south", "moderator"):
        file = download(room, reader, seq)
        assert not re.search("threat|tell east|data-position", file)
        assert "The disputed entry, 6, which is sealed here" in verified(file)[1]
    act(room, "unseal messages")
    for reader in ("east", "moderator"):
        file = download(room, reader, seq)
        assert "north: tell east a threat" in readable(file)
        assert "| a threat" in verified(file, "--entry", 6)[1]


def test_a_substitute_gets_none_of_the_last_players_mail(room, time, turn):
    late = come_late(room, time, turn)
    seq = dispute(room, late, 6)
    pass_on(room, late, "west")
    assert not re.search("valid DKIM|11:50|whole mail|Nothing arrived", download(room, late, seq))


def test_it_says_when_the_mail_is_no_longer_kept(room, time, turn):
    late = come_late(room, time, turn)
    seq = dispute(room, late, 6)
    act(room, "pause")
    time.tick(timedelta(days=91))
    forget_old_mail(room.site)
    words = readable(download(room, late, seq))
    assert "The mail is no longer kept" in words
    assert "valid DKIM signature from example.org" in words
    assert "The whole mail" not in words


def test_no_copy_names_anyone_at_an_anonymous_table(room, time):
    names = ("north", "east", "south")
    room.start(anonymous=True, moderators=["referee@example.org"])
    turn = next(room.latest(name) for name in names if room.latest(name).kind == "turn")
    name = turn.to.partition("@")[0]
    late = come_late(room, time, turn, lambda raw: raw + f"\r\n{name.title()}\r\n".encode())
    seq = dispute(room, late, 6)
    act(room, "unseal hands")
    act(room, "unseal messages")
    for reader in (*room.match.dealer.seats, "moderator"):
        file = download(room, reader, seq)
        assert ("The whole mail" in file) == (reader in (late, "moderator"))
        assert not re.search(r"(?i)\b(north|east|south)\b|@example", file)


def test_a_players_text_stays_text(room, turn):
    typed = '</pre><script>x()</script><b data-log="1 move">Zoë & 你好</b><!-- \ufffe'
    room.post("north", f"say {typed}")
    seq = dispute(room, "east", 6, typed)
    act(room, f"rule {seq}", typed)
    file = download(room, "east", seq)
    page = BeautifulSoup(file, "html.parser")
    assert not page.select("script, a, img, link, b[data-log]")
    assert unescape(file).count(typed[:-2]) >= 3
    assert file.isascii()
    assert verified(file)[0] == 0


def test_the_operator_prints_their_own_copy_or_a_players(room, turn):
    seq = dispute(room, "north", 5)
    own = run("case-file", room.table, seq).stdout
    assert "as a spectator saw it" in own
    assert verified(own)[0] == 0
    assert "as east saw it" in run("case-file", room.table, seq, "--sealed-for", "east").stdout
    assert "Entry 5 is not a dispute" in run("case-file", room.table, 5).output


def test_downloads_are_capped_for_each_seat(room, time, turn):
    room.configure(TURNPOST_RATE_LIMITS="on")
    seq = dispute(room, "north", 5)

    def status(seat, number):
        return room.browser.get(f"{room.link(seat)}/disputes/{number}/case-file").status_code

    assert [status("north", 5) for _ in range(20)] == [404] * 20
    assert (status("north", seq), status("east", seq)) == (429, 200)
    time.tick(timedelta(hours=1))
    assert status("north", seq) == 200


def test_a_long_log_is_abridged_and_a_longer_one_refused(room, turn, monkeypatch):
    for number in range(12):
        room.post("north", f"say chatter {number}")
    seq = dispute(room, "east", 6)
    act(room, "end north")
    monkeypatch.setattr(embedded_log, "_MOST_BYTES", 3000)
    file = download(room, "east", seq)
    assert ("chatter 0" in file, "chatter 9" in file) == (True, False)
    status, verdict = verified(file)
    assert (status, "this copy of the log is abridged" in verdict) == (0, True)

    monkeypatch.setattr(case_file, "MAX_ENTRIES", 10)
    refused = room.browser.get(f"{room.link('east')}/disputes/{seq}/case-file")
    assert (refused.status_code, "a log of up to 10 entries" in refused.text) == (413, True)
