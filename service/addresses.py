"""Mail addresses as people write them."""

import re
from email.utils import parseaddr

_ADDRESS = re.compile(r"[a-z0-9!#$%&'*+/=?^_`{|}~.-]{1,64}@[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?")


def parse_address(text: str) -> str:
    """The lower-case address in "Name <address>" or a bare address, or ValueError."""
    text = text.strip().removeprefix("mailto:")
    address = parseaddr(text)[1] if text.endswith(">") else text
    local, _, domain = address.lower().rpartition("@")
    try:
        address = f"{local}@{domain.encode('idna').decode()}"
    except UnicodeError:
        address = ""
    if not _ADDRESS.fullmatch(address) or not text.isprintable():
        raise ValueError(f"{text!r} is not a mail address")
    return address
