"""A chain checker written from docs/developers/log-format.md alone. It prints the last hash."""

import hashlib
import hmac
import json
import sys


def canonical(value):
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


def keyed(key, message):
    return hmac.new(bytes.fromhex(key), message, "sha256").hexdigest()


header, *entries = map(json.loads, sys.stdin.buffer)
assert (header["format"], header["version"]) == ("turnpost-log", 1)
previous = hashlib.sha256(f"turnpost-log:1:{header['table']}".encode()).hexdigest()
for seq, entry in enumerate(entries, start=1):
    assert entry["seq"] == seq
    if entry["salt"]:
        body = {
            name: entry[name] for name in ("seq", "at", "actor", "via", "move", "key", "detail")
        }
        assert keyed(entry["salt"], canonical(body)) == entry["commitment"]
    if entry["note"]:
        assert keyed(entry["note_salt"], entry["note"].encode()) == entry["detail"]["note"]
    previous = hashlib.sha256(bytes.fromhex(previous + entry["commitment"])).hexdigest()
    assert previous == entry["hash"]
if entries[-1]["move"] == "close":
    secret = bytes.fromhex(entries[-1]["detail"]["secret"])
    assert hashlib.sha256(secret).hexdigest() == entries[0]["detail"]["secret_commitment"]
print(previous)
