"""An operator who changes an export, and then rebuilds and signs it as the format's page says."""

import copy
import hashlib
import hmac
import json

BODY = ("seq", "at", "actor", "via", "move", "key", "detail")
SIGNING = ("entries", "digest", "signature")


def canonical(value):
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


def rehash(lines):
    previous = hashlib.sha256(f"turnpost-log:1:{lines[0]['table']}".encode()).digest()
    for seq, entry in enumerate(lines[1:], start=1):
        entry["seq"] = seq
        if entry.get("salt"):
            body = canonical({field: entry.get(field) for field in BODY})
            entry["commitment"] = hmac.digest(bytes.fromhex(entry["salt"]), body, "sha256").hex()
        previous = hashlib.sha256(previous + bytes.fromhex(entry["commitment"])).digest()
        entry["hash"] = previous.hex()
    return lines


def unsigned(lines):
    """As release 0.1.0 wrote it."""
    later = (*SIGNING, "draws", "proof", "public")
    return [{name: line[name] for name in line if name not in later} for line in lines]


def site_key(room):
    with room.site.database.reading() as session:
        return room.site.signing_key(session)


def signed(lines, key):
    (header,), entries = unsigned(lines[:1]), lines[1:]
    texts = [canonical({k: v for k, v in entry.items() if v is not None}) for entry in entries]
    header.update(entries=len(texts), digest=hashlib.sha256(b"\n".join([*texts, b""])).hexdigest())
    header["signature"] = key.sign(b"turnpost-export:1:" + canonical(header)).hex()
    return [header, *entries]


def signed_afresh(room, lines):
    return signed(lines, site_key(room))


def forged(log, key, change=lambda entries: None):
    """`change` is given a copy of the entries."""
    header, *entries = copy.deepcopy(log)
    change(entries)
    return signed(rehash([header, *entries]), key)


def roll_below(n, seed, label, counter):
    """It ignores the skip that avoids bias, which a small n all but never meets."""
    message = label.encode() + b"\0" + counter.to_bytes(8)
    return int.from_bytes(hmac.digest(seed, message, "sha256")[:8]) % n


def seed_of(entries):
    phrases = [[e["detail"]["seat"], e["detail"]["phrase"]] for e in entries if e["move"] == "join"]
    return hmac.digest(bytes.fromhex(entries[-1]["detail"]["secret"]), canonical(phrases), "sha256")
