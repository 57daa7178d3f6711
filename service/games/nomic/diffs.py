"""What an amendment changed, word by word."""

import re
from difflib import SequenceMatcher

# Past this, comparing words could take seconds, so lines are compared.
_MAX_WORDS = 3000


def diff(old: str, new: str) -> list[tuple[str, str]]:
    """The stretches of both texts, each "kept", "cut" or "added". None if they are the same."""
    if old == new:
        return []
    before, after = (re.findall(r"\s*\S+", text) for text in (old, new))
    if len(before) + len(after) > _MAX_WORDS:
        before, after = old.splitlines(keepends=True), new.splitlines(keepends=True)
    stretches = []
    matcher = SequenceMatcher(a=before, b=after, autojunk=len(after) > _MAX_WORDS)
    for kind, a0, a1, b0, b1 in matcher.get_opcodes():
        if kind != "insert":
            stretches.append(("kept" if kind == "equal" else "cut", "".join(before[a0:a1])))
        if kind in ("insert", "replace"):
            stretches.append(("added", "".join(after[b0:b1])))
    return stretches
