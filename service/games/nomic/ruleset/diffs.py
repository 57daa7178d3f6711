"""What an amendment changed, word by word."""

import re
from difflib import SequenceMatcher

# Past this, comparing words could take seconds, so lines are compared.
_MAX_WORDS = 3000


def diff(old: str, new: str) -> list[tuple[str, str]]:
    """The stretches of both texts, each "kept", "cut" or "added". Empty if they are the same."""
    if old == new:
        return []
    before, after = (re.findall(r"\s*\S+", text) for text in (old, new))
    if len(before) + len(after) > _MAX_WORDS:
        before, after = old.splitlines(keepends=True), new.splitlines(keepends=True)
    stretches = []
    # A word that has only been wrapped onto another line is the same word.
    bare = [[piece.strip() for piece in pieces] for pieces in (before, after)]
    matcher = SequenceMatcher(a=bare[0], b=bare[1], autojunk=len(after) > _MAX_WORDS)
    for kind, a0, a1, b0, b1 in matcher.get_opcodes():
        if kind in ("delete", "replace"):
            stretches.append(("cut", "".join(before[a0:a1])))
        if kind != "delete":
            stretches.append(("kept" if kind == "equal" else "added", "".join(after[b0:b1])))
    return stretches
