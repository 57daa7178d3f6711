"""A stored mail, as it is shown to someone who settles a dispute."""

import email
import re
from email import policy

from service.inputs.plain_text import plain_text
from service.tables.tokens import redact

_SHOWN_OF_A_MAIL = 100_000


def legible(raw: bytes) -> str:
    """Decoded, since a token can't be struck out of base64, and would give its reader the seat."""
    message = email.message_from_bytes(raw, policy=policy.compat32)
    pieces = []
    for part in message.walk():
        pieces += [f"{name}: {value}" for name, value in part.items()]
        payload = part.get_payload(decode=True) if part.get_content_maintype() == "text" else b""
        pieces += ["", payload.decode(errors="replace") if isinstance(payload, bytes) else ""]
    text = "\n".join(pieces)[:_SHOWN_OF_A_MAIL].replace("\r", "")
    # A quote's own marks may stand inside a wrapped token.
    text = redact(re.sub(r"(?<=[\w.-])\n> ?(?=[\w.@-]+$)", "\n", text, flags=re.MULTILINE))
    return plain_text(text)
