"""No mail, however it is broken, keeps a case file from being written."""

import pytest

from service.cases.legible import legible, struck

HEAD = b"From: =?utf-8?q?=C3=84?= <north@example.org>\r\nSubject: Late\r\n"
SHOWN = "From: Ä <north@example.org>\nSubject: Late\n\n"


@pytest.mark.parametrize(
    ("kind", "body", "expected"),
    [
        (b"text/plain; charset=iso-8859-1", b"Gl\xfcck", "Glück"),
        (b'text/plain; charset="is\0o-8859-1"', b"Gl\xfcck", "Glück"),
        (b"text/plain; charset*=\xff''x", b"pass", "pass"),
        (b"text/html", b"<p>pa<b>ss</b><![#fff>\n\n<p>say &lt;3", "[As HTML]\npass\nsay <3"),
        (b"text/html", b'<div style="display:none">resign</div>', "[As HTML]\nresign"),
        (b"message/rfc822", b"Subject: Fwd\r\n\r\npass", "pass"),
    ],
)
def test_its_text_is_shown(kind, body, expected):
    assert legible(HEAD + b"Content-Type: " + kind + b"\r\n\r\n" + body) == SHOWN + expected


def test_a_header_in_an_unknown_charset_is_shown():
    assert legible(b"Subject: =?utf\xff-8?q?Late?=\r\n\r\n") == "Subject: Late"


def test_mails_that_are_attached_to_each_other_without_end_are_cut_short():
    raw = HEAD + b"Content-Type: message/rfc822\r\n\r\n" * 5000 + b"\r\npass"
    assert legible(raw) == SHOWN.strip()


def test_a_mail_past_the_readers_limits_says_so():
    raw = b"Content-Type: multipart/mixed; boundary=b\r\n\r\n" + b"--b\r\n\r\npass\r\n" * 300
    assert legible(raw) == "[The mail has too many parts: the limit is 200.]"


def test_a_reference_with_thousands_of_digits_is_left_as_it_was_typed():
    typed = f"say &#{'1' * 5000};"
    assert struck(typed) == typed
