"""Text files as people save them, whether named on a command line or uploaded."""

import codecs
from typing import IO

from service.engine import Refusal

MAX_FILE = 1_000_000


def read_text(name: str, file: IO[bytes]) -> str:
    content = file.read(MAX_FILE + 1)
    if len(content) > MAX_FILE:
        raise Refusal(f"{name} is larger than {MAX_FILE:,} bytes.")
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", errors="replace")
    if b"\0" in content or content.startswith((b"%PDF-", b"{\\rtf")):
        raise Refusal(
            f"{name} is not text. From a spreadsheet, save it as CSV, "
            "and from a word processor as plain text."
        )
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        # What Excel writes on Windows unless it is told otherwise.
        return content.decode("cp1252", errors="replace")
