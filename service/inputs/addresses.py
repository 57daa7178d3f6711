"""Mail addresses as people write them."""

import re
from contextlib import suppress
from email.utils import parseaddr

import idna

_ADDRESS = re.compile(r"[a-z0-9!#$%&'*+/=?^_`{|}~.-]{1,64}@[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?")
_IN_PROSE = re.compile(r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")
# Slips for "com", "org" and "net" that are no top-level domain.
_MISTYPED_ENDINGS = ("con", "cmo", "ocm", "vom", "xom", "comm", "coom", "cim", "ogr", "orgg", "nte")


def canonical(address: str) -> str:
    """As addresses are stored and compared: in lower case, with the domain in ASCII."""
    local, at, domain = address.rpartition("@")
    if not domain.isascii():
        # One that is no domain stays as it is, and equals no stored address.
        with suppress(UnicodeError):
            domain = idna.encode(domain, uts46=True).decode()
    return f"{local}{at}{domain}".lower()


def spellings_of(address: str) -> list[str]:
    """A canonical address, and how people write it if its domain is not ASCII."""
    local, _, domain = address.rpartition("@")
    with suppress(UnicodeError):
        domain = idna.decode(domain)
    return list(dict.fromkeys([address, f"{local}@{domain}"]))


def without_addresses(text: str) -> str:
    """For words that go into a log, which is kept for good and holds no address."""
    return _IN_PROSE.sub("[address]", text)


def parse_address(text: str) -> str:
    """The lower-case address in "Name <address>" or a bare address, or ValueError."""
    text = text.strip().removeprefix("mailto:")
    address = canonical(parseaddr(text)[1] if text.endswith(">") else text)
    if not _ADDRESS.fullmatch(address) or not text.isprintable():
        raise ValueError(f"{text!r} is not a mail address")
    return address


def check_deliverable(address: str, own_domain: str) -> None:
    """Raises ValueError for a parsed address that no mail can reach."""
    domain = address.partition("@")[2]
    *names, ending = labels = domain.split(".")
    if domain in ("localhost", own_domain):
        return
    if not names:
        fault = f'"{domain}" lacks an ending, such as ".com"'
    elif not all(label and label == label.strip("-") for label in labels):
        fault = f'"{domain}" has a dot or a dash too many'
    elif len(ending) < 2 or ending.isdecimal() or ending in _MISTYPED_ENDINGS:
        fault = f'no address ends in ".{ending}"'
    else:
        return
    raise ValueError(f"No mail can reach {address}, because {fault}")


def mailbox_of(address: str) -> str:
    """Alike for addresses that plainly reach one person."""
    local, _, domain = address.partition("@")
    local = local.partition("+")[0]
    gmail = domain in ("gmail.com", "googlemail.com")
    return f"{local.replace('.', '')}@gmail.com" if gmail else f"{local}@{domain}"
