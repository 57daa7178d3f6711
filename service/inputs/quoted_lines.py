"""How the quotes are marked in a mail that is kept as it was written."""

import re

# It starts each line with which a mail program has introduced a quote.
INTRODUCTION = ">[introduction] "
LEFT_OUT = "> [...]"
_ENTRY_MARK = re.compile(r" ?\[#\d+\]")


def without_entry_marks(text: str) -> str:
    """Our mails number each event, as in "[#14]". In a quote that could pass for a proposal's."""
    lines = text.split("\n")
    return "\n".join(_ENTRY_MARK.sub("", line) if line[:1] == ">" else line for line in lines)
