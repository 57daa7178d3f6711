"""An export's lines, forged or not, as a file again."""

import hashlib
import hmac
import io
import json
from pathlib import Path

from service.audit.verify import verify

_COMMITTED = ("seq", "at", "actor", "via", "move", "key", "detail")
_SIGNING = ("entries", "digest", "signature")


def saved(lines, newline="\n", encoding="utf-8"):
    return io.BytesIO("".join(json.dumps(line) + newline for line in lines).encode(encoding))


def vectors():
    page = Path(__file__).parents[2] / "docs" / "developers" / "log-format.md"
    return json.loads(page.read_text(encoding="utf-8").split("```json")[-1].split("```")[0])


def verified(lines):
    return verify(saved(lines))


# These follow docs/developers/log-format.md, as a cheating operator would.


def canonical(value):
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


def rehash(lines):
    previous = hashlib.sha256(f"turnpost-log:1:{lines[0]['table']}".encode()).digest()
    for seq, line in enumerate(lines[1:], start=1):
        line["seq"] = seq
        if line["salt"]:
            body = canonical({name: line[name] for name in _COMMITTED})
            line["commitment"] = hmac.digest(bytes.fromhex(line["salt"]), body, "sha256").hex()
        previous = hashlib.sha256(previous + bytes.fromhex(line["commitment"])).digest()
        line["hash"] = previous.hex()
    return lines


def unsigned(lines):
    """With a header as release 0.1.0 wrote it."""
    header, *entries = lines
    return [{name: header[name] for name in header if name not in _SIGNING}, *entries]


def signed_afresh(room, lines):
    header, *entries = unsigned(lines)
    given = ({name: value for name, value in e.items() if value is not None} for e in entries)
    digest = hashlib.sha256(b"".join(canonical(entry) + b"\n" for entry in given)).hexdigest()
    header |= {"entries": len(entries), "digest": digest}
    with room.site.database.reading() as session:
        signature = room.site.signing_key(session).sign(b"turnpost-export:1:" + canonical(header))
    return [header | {"signature": signature.hex()}, *entries]
