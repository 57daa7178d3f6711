"""The shapes that give away a line written by a mail client, in any language."""

import re

# Longer lines are prose. The bound also keeps every search on a line short.
LONGEST = 400
# No client wraps a line shorter than this.
NARROWEST_WRAP = 55

ADDRESS = re.compile(r"[\w+=-]@[\w-]{1,63}\.\w")
BRACKETED_ADDRESS = re.compile(r"[<(\[] ?[^\s<>()\[\]@]{1,150}@[\w.-]{1,150} ?[<>)\]]")
# A year (Western, Thai or Persian), or three parts as in 3/1/27, 3-Jan-27 and January-03-27.
DATE = re.compile(r"(?<!\d)(?:(?:19|20|25|۱۴)\d\d|\w\w?([./-])(?:\d\d?|[A-Za-z]{3})\1\d\d)(?!\d)")
TIME = re.compile(r"(?<!\d)\d\d?[:.h：时時]\d\d(?!\d)")
# Rules, such as Outlook's row of underscores.
RULE = re.compile(r"[-_=*~—─]{3,}")


def is_rule(line: str) -> bool:
    return bool(RULE.fullmatch(line.strip()))
