"""Find what someone is called among their titles, initials and family name."""

import unicodedata
from itertools import groupby

_TITLES = frozenset(
    (
        *("dr", "mr", "mrs", "ms", "mx", "miss", "prof", "professor", "doctor", "sir", "dame"),
        *("rev", "revd", "fr", "hon", "capt", "col", "lt", "sgt", "herr", "frau", "ing", "dipl"),
        *("mme", "mlle", "sr", "sra", "srta", "dra", "dott", "jr", "phd", "md", "esq", "ii", "iii"),
    )
)


def is_letter(character: str) -> bool:
    """In scripts such as Devanagari and Thai, a vowel is a mark on a letter."""
    return unicodedata.category(character)[0] in "LM"


def _words(text: str) -> list[str]:
    text = unicodedata.normalize("NFC", text).replace("'", "").replace("’", "")
    return ["".join(run) for is_word, run in groupby(text, is_letter) if is_word]


def is_title(text: str) -> bool:
    return bool(words := _words(text)) and all(word.casefold() in _TITLES for word in words)


def given_name(text: str) -> str | None:
    """That in "Dr. Given Family" or "Family, Given". An initial does only if there is no more."""
    parts = reversed(text.partition("(")[0].split(",")[:2])
    words = [word for part in parts for word in _words(part) if not is_title(word)]
    whole = (word for word in words if len(word) > 1 or not word.isascii())
    return next(whole, None) or next(iter(words), None)
