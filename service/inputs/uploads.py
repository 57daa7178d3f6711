"""Text files as people save them, whether named on a command line or uploaded."""

from typing import IO

from bs4.dammit import UnicodeDammit

from service.engine import Refusal

MAX_FILE = 1_000_000
# Excel writes Windows-1252. Latin-1 fits any bytes, so the library never goes on to guess.
_ENCODINGS = ("utf-8", "windows-1252", "latin-1")


def read_text(name: str, file: IO[bytes]) -> str:
    content = file.read(MAX_FILE + 1)
    if len(content) > MAX_FILE:
        raise Refusal(f"{name} is larger than {MAX_FILE:,} bytes.")
    text = UnicodeDammit(content, user_encodings=_ENCODINGS).unicode_markup or ""
    if "\0" in text or text.startswith(("%PDF-", "{\\rtf")):
        raise Refusal(
            f"{name} is not text. From a spreadsheet, save it as CSV, "
            "and from a word processor as plain text."
        )
    return text
