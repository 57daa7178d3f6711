"""A receipt, in each of the ways that a player may bring it."""

import re

import pytest

from service.audit.logfile import BadLog
from service.audit.verify import verify
from tests.support.checker import check_all
from tests.support.exports import saved
from tests.support.forger import rehash, signed_afresh
from tests.support.receipts import as_brought
from tests.support.room import run

pytestmark = pytest.mark.slow


def on_the_page(room, lines, pasted=""):
    form = {"log": (saved(lines), "log.jsonl"), "receipts": pasted}
    return room.browser.post("/verify", data=form)


@pytest.fixture
def mail(room):
    room.start()
    room.post("north", "say hello")
    room.move(room.mover)
    return room.latest(room.mover)


def test_a_receipt_is_found_and_checked_however_it_is_brought(room, mail):
    log = room.export()
    rewritten = signed_afresh(room, rehash(room.export()[:6] + room.export()[7:]))
    for way, text in as_brought(mail).items():
        found = verify(saved(log), [text]).findings()
        assert "Every receipt is in the log." in found, way
        assert not any("not all have a signature" in line for line in found), way
        with pytest.raises(BadLog, match=r"The site signed it .* cut short or rewritten"):
            verify(saved(rewritten), [text])


def test_the_second_checker_finds_it_in_the_same_ways(room, mail):
    log, ways = room.export(), as_brought(mail)
    verdicts = check_all([(log, text) for text in ways.values()])
    for way, verdict in zip(ways, verdicts, strict=True):
        assert (verdict.passed, "and the site signed it" in verdict.message) == (True, True), way


def test_the_page_reads_the_two_lines_of_an_old_mail_and_a_whole_mail(room, mail):
    ways = as_brought(mail)
    for way in ("on two lines", "the mail's text", "the mail's source"):
        page = on_the_page(room, room.export(), ways[way])
        assert (page.status_code, "Every receipt is in the log." in page.text) == (200, True)


def test_the_command_reads_a_saved_mail(room, mail, tmp_path):
    (tmp_path / "log").write_bytes(saved(room.export()).read())
    (tmp_path / "turn.eml").write_bytes(mail.raw)
    result = run("verify", str(tmp_path / "log"), "--receipt", str(tmp_path / "turn.eml"))
    assert (result.exit_code, "Every receipt is in the log." in result.stdout) == (0, True)
    assert (
        "no file turn.emll" in run("verify", str(tmp_path / "log"), "--receipt", "turn.emll").output
    )


def test_a_text_with_no_whole_receipt_is_refused_and_kept(room, mail):
    for text, cause in (
        ("Dear north", "no receipt in this"),
        (f"Receipt: {mail.receipt[:-9]}", "cut short"),
    ):
        page = on_the_page(room, room.export(), text)
        assert (page.status_code, cause in page.text, text in page.text) == (422, True, True)


def test_another_tables_receipt_is_set_aside_only_in_a_mail_that_has_one_for_this_table(room, mail):
    log = room.export()
    room.start()
    other = room.mails[-1].receipt
    found = verify(
        saved(log), [f"Table one\nReceipt: {other}\n\nTable two\nReceipt: {mail.receipt}"]
    )
    assert f"Receipt {other[:64]}: it is not from this table." in found.found.unchecked
    for text in (f"Your turn\nReceipt: {other}", f"{other}\n{mail.receipt}"):
        with pytest.raises(BadLog, match="mistyped, or from another table"):
            verify(saved(log), [text])


def test_a_first_mail_holds_the_log_to_its_commitment_to_the_deal(room, mail):
    first = room.mails[0].text
    found = verify(saved(room.export()), [first]).findings()
    assert "The mail's commitment to the deal is the one in entry 1." in found
    other = re.sub(r"(to the deal: )\w+", rf"\g<1>{'ab' * 32}", first)
    with pytest.raises(BadLog, match="the secret behind the shuffle has been changed"):
        verify(saved(room.export()), [other])


def test_a_verdict_says_that_no_receipt_was_given(room, mail):
    page = on_the_page(room, room.export()).text
    checked, unchecked = page.split("Not checked")
    assert "The chain holds" in checked
    assert "That this is the game that you played" in unchecked
    assert "The moves, cards and points" in unchecked
