"""Make text from outside safe to store, and to show to someone else."""

import html
import re

_LINE_ENDS = re.compile("\r\n?|[\x85\u2028\u2029]")
# Controls can steer a terminal, and marks of direction can reorder the words around them.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u206f]")
_HUGE_REFERENCE = re.compile(r"&#\d{12,};?")


def plain_text(text: str) -> str:
    """With plain line ends and no controls. Half of a surrogate pair becomes a question mark."""
    if text.replace("\n", " ").isprintable():
        return text
    return _CONTROLS.sub("", _LINE_ENDS.sub("\n", text)).encode(errors="replace").decode()


def unescaped(text: str) -> str:
    """With HTML's references as characters. `html.unescape` fails at thousands of digits."""
    return html.unescape(_HUGE_REFERENCE.sub("\ufffd", text))
