import io

import pytest

from service.engine import Refusal
from service.inputs.uploads import MAX_FILE, read_text


@pytest.mark.parametrize("text", ["Zoë", "Détente", "café", "name,email\r\nÅsa O’Neil,€5\r\n"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        ("", "utf-8"),
        ("\ufeff", "utf-8"),
        ("\ufeff", "utf-16-le"),
        ("\ufeff", "utf-16-be"),
        ("", "cp1252"),
    ],
)
def test_short_western_text_is_read_exactly(text, mark, encoding):
    assert read_text("members.csv", io.BytesIO((mark + text).encode(encoding))) == text


def test_one_accent_at_the_end_of_the_largest_file_is_read():
    text = "Zoë".rjust(MAX_FILE)
    assert read_text("rules.txt", io.BytesIO(text.encode("cp1252"))) == text


def test_a_larger_file_is_refused():
    with pytest.raises(Refusal, match="larger than 1,000,000 bytes"):
        read_text("rules.txt", io.BytesIO(b"a" * (MAX_FILE + 1)))


@pytest.mark.parametrize(
    "content",
    [
        b"PK\x03\x04\x14\x00\x81\x8d",
        b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\x00\x00",
        b"%PDF-1.7\n%\x81\xe3",
        b"{\\rtf1\\ansi Zo}",
    ],
    ids=["xlsx", "xls", "pdf", "rtf"],
)
def test_a_document_is_refused_and_nothing_is_logged(content, caplog):
    with pytest.raises(Refusal, match="members is not text"):
        read_text("members", io.BytesIO(content))
    assert not caplog.records
