"""Follow an SPF record (RFC 7208) through all that it includes, as a receiver may have to."""

import ipaddress
import re
from collections.abc import Callable
from dataclasses import dataclass, field

MOST_LOOKUPS = 10
_DOMAIN = r"(?:[!-$&-.0-~]*%[!-~]+?|[\w.-]+\.[a-z][a-z0-9-]*\.?)"
_LENGTHS = r"(?:/(?:3[0-2]|[12]?\d))?(?://(?:12[0-8]|1[01]\d|[1-9]?\d))?"
_TERM = re.compile(
    rf"[-+~?]?(?:all|(?:include|exists):{_DOMAIN}|ptr(?::{_DOMAIN})?|(?:a|mx)(?::{_DOMAIN})?"
    rf"{_LENGTHS}|ip[46]:\S+)|(?:redirect|exp)={_DOMAIN}|(?!redirect=|exp=)[a-z][\w.-]*=[!-~]*",
    re.ASCII,
)
_LOOKED_UP = ("include", "a", "mx", "ptr", "exists", "redirect")

LookUp = Callable[[str], list[str]]


class Broken(Exception):
    """Receivers would give up on the record. The text is a clause that says why."""


@dataclass
class Policy:
    lookups: int = 0
    # The domains whose senders it allows.
    includes: set[str] = field(default_factory=set)
    # The domain whose record lets the whole world send, if any does.
    open_at: str | None = None


def spf_records(look_up: LookUp, domain: str) -> list[str]:
    return [text for text in look_up(domain) if text.lower().split(" ")[0] == "v=spf1"]


def parts_of(term: str) -> tuple[str, str, str]:
    """Its qualifier, its name and what follows that."""
    qualifier = term[0] if term[0] in "-+~?" else "+"
    name, *rest = re.split(r"[:=/]", term.lower().lstrip("-+~?"), maxsplit=1)
    return qualifier, name, "".join(rest)


def is_well_formed(term: str) -> bool:
    if not _TERM.fullmatch(term.lower()):
        return False
    _, name, value = parts_of(term)
    try:
        return name not in ("ip4", "ip6") or (
            f"ip{ipaddress.ip_network(value, strict=False).version}" == name
        )
    except ValueError:
        return False


def follow(look_up: LookUp, domain: str) -> Policy:
    """Raises Broken."""
    policy = Policy()
    _follow(look_up, domain, policy, allows=True)
    return policy


def _follow(look_up: LookUp, domain: str, policy: Policy, *, allows: bool) -> None:
    records = spf_records(look_up, domain)
    if len(records) != 1:
        raise Broken(f"{domain} has {len(records) or 'no'} SPF records, and must have one")
    terms = records[0].split()[1:]
    if wrong := [term for term in terms if not is_well_formed(term)]:
        raise Broken(f"the record of {domain} has {wrong[0]!r}, which is no SPF term")
    # A redirect is followed last, wherever it stands.
    for qualifier, name, target in sorted(map(parts_of, terms), key=lambda t: t[1] == "redirect"):
        passes = allows and qualifier == "+"
        if name == "all":
            policy.open_at = domain if passes else policy.open_at
            return
        policy.lookups += name in _LOOKED_UP
        if policy.lookups > MOST_LOOKUPS:
            raise Broken(f"it takes more than {MOST_LOOKUPS} DNS lookups")
        # What a macro stands for depends on the mail.
        if name in ("include", "redirect") and "%" not in target:
            policy.includes.update([target.rstrip(".")] if passes else [])
            _follow(look_up, target.rstrip("."), policy, allows=passes)
