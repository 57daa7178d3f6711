"""Find a sign-off that tells where its writer lives, or how to ring them."""

import re

_MOST_LINES, _LONGEST_LINE = 12, 120
# A line with more words in lower case than this is a sentence.
_MOST_PLAIN_WORDS = 3

_NUMBER = r"\(?\d(?:[ ./()-]{0,2}\d){6,14}(?!\d)"
_PHONE = re.compile(
    r"(?:\b(?:t[eé]l\w*|(?:cell|tele)?phone|ph|mob\w*|cell|fax|handy|m[oó]vil|portable|whatsapp"
    rf"|direct|gsm)\b|\b[tmpfcow] ?[:.]|[☎✆📞📱])\W{{0,4}}{_NUMBER}"
    rf"|(?<![\w+])\+{_NUMBER}|\(\d{{2,5}}\) ?\d{{3,4}}[ .-]?\d{{3,4}}"
    r"|\b\d{3}[.-]\d{3}[.-]\d{4}\b"
    r"|(?<![\d.,:/-])(?!\d\d([./-])\d\d\1\d{4}\b)0[1-9](?:[ ./-]?\d){7,10}(?![\d:])",
    re.IGNORECASE,
)
_STREET = re.compile(
    r"\b\d{1,5}[A-Za-z]?,? (?:[A-Z0-9][\w.'’-]* ){1,4}(?i:street|st|road|rd|row|lane|ln|avenue|ave"
    r"|drive|dr|way|place|pl|square|sq|boulevard|blvd|court|ct|close|crescent|terrace|gardens|quay"
    r"|hill|walk|mews|parade|highway|hwy|parkway|pkwy|circle|grove|wharf|plaza|trail|alley)\b"
    r"|\b[A-ZÄÖÜ][\w .-]{1,40}(?i:stra(?:ß|ss)e|str\.|gasse|weg|platz|allee|straat|laan|gatan|vägen"
    r"|gade|vej|veien|katu) ?\d{1,4}\b"
    r"|\b\d{1,4},? (?i:rue|avenue|boulevard|quai|chemin|allée|impasse) \w"
    r"|\b(?:Via|Viale|Piazza|Calle|Avenida|Rua|Plaza|ul\.) [^\d]{3,40}\d{1,4}\b"
    r"|\b(?i:p\.? ?o\.? box|postfach|postbus) \d"
    r"|\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b|, [A-Z]{2} \d{5}\b|\b[A-Z]\d[A-Z] \d[A-Z]\d\b"
)
# Under its writer's name, a line needs no more than this to be a number or an address.
_UNLABELLED = re.compile(r"\W*(?!\d{4}-\d\d-\d\d)\d{3,5}[ .-]\d{3,4}(?:[ .-]?\d{3,4})?\W*")
_HOUSE = re.compile(r"\d{1,5}[A-Za-z]? (?:[A-Z][a-z]+,? ?){2,5}")
_FAREWELL = re.compile(
    r"(?=.{0,80}\Z)(?:(?:with |very |kind|best|warm|many|all the)\w* ?){0,5}"
    r"(?:regards|wishes|thanks|cheers|best|yours(?: \w+)?|sincerely)[,.!]?",
    re.IGNORECASE,
)


def without_signed_contacts(message: str, names: str) -> str:
    """For a mail, quotes and all, whose actions may take in any text down to its end."""
    stretches = re.split(r"((?:^>.*\n?)+)", message, flags=re.MULTILINE)
    for at in range(0, len(stretches), 2):
        typed = stretches[at]
        if (cut := without_sign_off(typed, names, signed=True)) != typed:
            stretches[at] = f"{cut}\n\n"
    return "".join(stretches)


def without_sign_off(text: str, names: str = "", *, signed: bool = False) -> str:
    """`names` are the writer's. A postscript below the sign-off stays.

    With `signed`, it must open with a farewell or the writer's name.
    """
    lines, own = text.split("\n"), set(_words(names))
    last = [n for n, line in enumerate(lines) if line.strip()][-_MOST_LINES:]
    for n in last:
        if _is_contact(lines, n, own):
            start, end = _start(lines, n, own), _end(lines, n)
            is_signed = _FAREWELL.fullmatch(lines[start].strip()) or _is_name(lines[start], own)
            # One such line and nothing else is an answer to a question.
            if len(last) > 1 and (is_signed or not signed):
                rest = _without_contacts(lines[end:])
                above = "\n".join(lines[:start]).rstrip()
                return "\n\n".join(filter(None, [above, rest.strip("\n")]))
    return text


def _without_contacts(lines: list[str]) -> str:
    """A sign-off may go on below a blank line."""
    return "\n".join(line for n, line in enumerate(lines) if not _is_contact(lines, n, set()))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]{2,}", text.casefold())


def _is_brief(line: str) -> bool:
    """Whether it is a name, a title or an address, and no sentence."""
    plain = [word for word in line.split() if word[0].islower() and word.rstrip(",.").isalpha()]
    speaks = re.match(r"\s*(?:I|We|P\.?S)\b", line) or line.rstrip().endswith((":", "?"))
    return len(line) <= _LONGEST_LINE and len(plain) <= _MOST_PLAIN_WORDS and not speaks


def _is_name(line: str, own: set[str]) -> bool:
    words = _words(line)
    is_short = len(words) <= 5 and not re.search(r"\d|[a-z]{3}[.!]$", line.strip())
    return _is_brief(line) and is_short and not own.isdisjoint(words[:2])


def _is_contact(lines: list[str], n: int, own: set[str]) -> bool:
    line, above = lines[n], [line for line in lines[max(n - 4, 0) : n] if line.strip()]
    # What a sentence leads up to is given on purpose.
    if not _is_brief(line) or (above and above[-1].rstrip().endswith(":")):
        return False
    if _PHONE.search(line) or (_STREET.search(line) and not _is_an_item(lines, n, own)):
        return True
    is_bare = _UNLABELLED.fullmatch(line) or _HOUSE.fullmatch(line.strip())
    return bool(is_bare) and any(_is_name(one, own) for one in above)


def _is_an_item(lines: list[str], n: int, own: set[str]) -> bool:
    """Whether the number that opens the line counts something, as in "301 Harbour Way"."""
    if not (number := re.match(r"\W*(\d+) ", lines[n])):
        return False
    near = [re.match(r"\W*(\d{1,9})\b", line) for line in lines[max(n - 2, 0) : n + 3]]
    is_listed = any(found and abs(int(found[1]) - int(number[1][:9])) == 1 for found in near)
    above = [line for line in lines[max(n - 4, 0) : n] if line.strip()]
    is_alone = not any(line.strip() for line in (*lines[max(n - 1, 0) : n], *lines[n + 1 : n + 2]))
    return is_listed or (is_alone and not any(_is_name(line, own) for line in above))


def _start(lines: list[str], contact: int, own: set[str]) -> int:
    """The sign-off runs up to its writer's name, or else over the lines that look like names."""
    start = contact
    for n in reversed(range(max(contact - _MOST_LINES, 0), contact)):
        line = lines[n].strip()
        if _FAREWELL.fullmatch(line):
            return n
        if line and not _is_brief(line):
            break
        is_titled = all(word.istitle() or not word[0].isalnum() for word in line.split())
        adjoins = start == n + 1 and line and not line.endswith((".", "!"))
        if _is_name(line, own) or (adjoins and is_titled):
            start = n
        elif line.endswith((".", "!")) or re.search(r"\d", line):
            break
    return start


def _end(lines: list[str], contact: int) -> int:
    below = range(contact + 1, len(lines))
    return next((n for n in below if not (lines[n].strip() and _is_brief(lines[n]))), len(lines))
