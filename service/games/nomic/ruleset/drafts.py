"""What a proposal says, and the one way in which the log writes it.

title: Tidy up
index: 2.0
amend 201 "Voting":
| The new text, each of
|     its lines behind a bar.
repeal 205
set quorum: 3
"""

import re
from dataclasses import dataclass
from fractions import Fraction

from service.engine import Refusal, barred_lines, listing
from service.games.nomic.settings import MOST, SETTINGS

MAX_CHANGES, MAX_TITLE, MAX_DRAFT = 50, 120, 20_000
# As the member of a grant or a revocation.
ALL = "all members"
CURRENCY = r"[^\W\d_]{3,20}"


@dataclass(frozen=True)
class Change:
    """Each kind uses the fields that its form in `_FORMS` names. Three kinds have a `text`."""

    kind: str
    rule: int = 0
    title: str = ""
    text: str = ""
    # A setting, a currency or an office.
    name: str = ""
    value: str = ""
    member: str = ""
    amount: int = 0


@dataclass(frozen=True)
class Draft:
    changes: tuple[Change, ...]
    title: str = ""
    # The adoption index, or nothing for 1.0.
    index: str = ""


_FORMS = {
    "enact": "enact{title}:",
    "amend": "amend {rule}{title}:",
    # Words for people to carry out. The table records them and does nothing.
    "resolve": "resolve:",
    "repeal": "repeal {rule}",
    "transmute": "transmute {rule}",
    "set": "set {name}: {value}",
    "weigh": "give {member} strength {amount}",
    "create": "create currency {name}",
    "grant": "grant {amount} {name} to {member}",
    "revoke": "revoke {amount} {name} from {member}",
    "appoint": "appoint {member} as {name}",
    "vacate": "vacate {name}",
}
WITH_TEXT = ("enact", "amend", "resolve")
OF_RULES = ("enact", "amend", "repeal", "transmute")
_FIELDS = {
    "rule": r"(?P<rule>\d{1,9})",
    "title": r'(?: "(?P<title>.+)")?',
    "name": r"(?P<name>[^:\n]{1,40}?)",
    "value": r"(?P<value>.{1,40})",
    "member": rf"(?P<member>{ALL}|\S{{1,24}})",
    "amount": r"(?P<amount>\d{1,12})",
}
_PATTERNS = {kind: re.compile(form.format(**_FIELDS)) for kind, form in _FORMS.items()}
_SHORT = re.compile(r"(enact|amend \d{1,9}|resolve): (\S.*)", re.DOTALL)


def heading(change: Change) -> str:
    title = f' "{change.title}"' if change.title else ""
    return _FORMS[change.kind].format(**vars(change) | {"title": title})


def spell_out(changes: tuple[Change, ...]) -> str:
    """For people to read."""
    blocks = [
        f"{heading(change)}\n{_indented(change.text)}" if change.text else heading(change)
        for change in changes
    ]
    return "\n".join(blocks)


def _indented(text: str) -> str:
    return "\n".join(f"  {line}".rstrip() for line in text.split("\n"))


def write(draft: Draft) -> str:
    """What follows "propose" in the log."""
    first, *others = draft.changes
    # In a mail, the short form would lose an indent, a brace or a quoted line.
    fragile = re.search(r"\A[\s{|]|^\s*>", first.text, re.MULTILINE)
    if not (others or draft.title or draft.index or first.title or fragile):
        return f"{heading(first)} {first.text}".rstrip()
    lines = [f"{label}: {v}" for label, v in (("title", draft.title), ("index", draft.index)) if v]
    for change in draft.changes:
        lines += [heading(change), *([barred_lines(change.text)] if change.text else [])]
    return "\n".join(["{", *lines, "}"])


def read(text: str) -> Draft:
    """The reverse of `write`. It refuses whatever is wrong in any position of the game."""
    if short := _SHORT.fullmatch(text):
        text = f"{short[1]}:\n{barred_lines(short[2])}"
    elif text.startswith("{\n") and text.endswith("\n}"):
        text = text[2:-2]
    labels, changes = {}, []
    for block in re.split(r"\n(?!\|)", text):
        first, *barred = block.split("\n")
        label, _, value = first.partition(": ")
        if label in ("title", "index") and not barred:
            labels[label] = value
        else:
            changes.append(_change(first, "\n".join(line[2:] for line in barred)))
    if not 0 < len(changes) <= MAX_CHANGES:
        raise Refusal(f"A proposal holds 1 to {MAX_CHANGES} changes.")
    return Draft(tuple(changes), _title(labels.get("title")), _index(labels.get("index")))


def _change(line: str, text: str) -> Change:
    fitting = [(kind, found) for kind in _FORMS if (found := _PATTERNS[kind].fullmatch(line))]
    if not fitting:
        raise Refusal(f'"{line[:60]}" is no change that I know. Try "propose enact: TEXT".')
    kind, fields = fitting[0][0], fitting[0][1].groupdict("")
    if bool(text.strip()) != (kind in WITH_TEXT):
        raise Refusal(f'"{line[:60]}" {"takes no" if text.strip() else "needs a"} text.')
    name, amount = fields.get("name", ""), int(fields.get("amount", 0))
    if amount > MOST or (kind in ("grant", "revoke") and not amount):
        raise Refusal(f"An amount must be from 1 to {MOST:,}.")
    if kind == "create" and not (re.fullmatch(CURRENCY, name) and name == name.lower()):
        raise Refusal("A currency's name is one word of 3 to 20 small letters.")
    return Change(
        kind,
        rule=int(fields.get("rule", 0)),
        title=_title(fields.get("title")),
        text="\n".join(map(str.rstrip, text.split("\n"))).strip("\n"),
        name=name,
        value=_value(name, fields["value"]) if kind == "set" else "",
        member=fields.get("member", ""),
        amount=amount,
    )


def _value(name: str, typed: str) -> str:
    if name not in SETTINGS:
        raise Refusal(f'There is no setting "{name}". The settings are {listing(SETTINGS)}.')
    try:
        return SETTINGS[name].read(typed)
    except ValueError as error:
        raise Refusal(f'The setting "{name}" is wrong: {error}.') from None


def _title(typed: str | None) -> str:
    title = " ".join((typed or "").split())
    if len(title) > MAX_TITLE:
        raise Refusal(f"A title may have {MAX_TITLE} characters.")
    return title


def _index(typed: str | None) -> str:
    if not typed:
        return ""
    if not re.fullmatch(r"[1-9](\.\d{1,2})?", typed) or Fraction(typed) > Fraction("9.9"):
        raise Refusal("An adoption index runs from 1.0 to 9.9.")
    return "" if Fraction(typed) == 1 else str(float(typed))
