"""Mail addresses as people write them."""

import re
from contextlib import suppress
from email.utils import parseaddr

import idna

_ADDRESS = re.compile(r"[a-z0-9!#$%&'*+/=?^_`{|}~.-]{1,64}@[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?")
_PASTED = re.compile(
    r"""(?:(?<![^\s,;])["']?[^\s,;<>@]+@[^\s,;<>]+\s*)?<(?P<bracketed>[^<>]*)>"""
    r"""|(?<![^\s,;"])(?P<bare>[^\s,;<>"@]*@[^\s,;<>"]*)"""
)
_IN_PROSE = re.compile(r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")
MAX_LIST = 5000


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


def parse_addresses(text: str) -> list[tuple[str, str]]:
    """Each name (perhaps empty) and address in a list as people paste it, or ValueError."""
    if len(text) > MAX_LIST:
        raise ValueError(f"a list of addresses may have {MAX_LIST:,} characters")
    found: dict[str, str] = {}
    start = 0
    for match in _PASTED.finditer(text):
        label = _label(text[start : match.start()])
        if label and not match["bracketed"]:
            raise ValueError(f"{label[:60]!r} is not a mail address")
        found.setdefault(
            parse_address((match["bracketed"] or match["bare"] or "").rstrip(".")), label
        )
        start = match.end()
    if rest := _label(text[start:]):
        raise ValueError(f"{rest[:60]!r} is not a mail address")
    return [(label, address) for address, label in found.items()]


def _label(between: str) -> str:
    """The name before an address. It may hold a comma: Outlook leaves those unquoted."""
    return re.sub(r"^(?:and|&)(?: |$)", "", " ".join(between.split()).strip(" ,;.\"'")).strip(
        " \"'"
    )


def mailbox_of(address: str) -> str:
    """Alike for addresses that plainly reach one person."""
    local, _, domain = address.partition("@")
    local = local.partition("+")[0]
    gmail = domain in ("gmail.com", "googlemail.com")
    return f"{local.replace('.', '')}@gmail.com" if gmail else f"{local}@{domain}"
