"""The second checker, run under Node on many logs at once."""

import base64
import json
import subprocess
from typing import NamedTuple

from service.rendering import TEMPLATES
from tests.support.servers import program

CHECKER = TEMPLATES / "web" / "checker.mjs"

_CHECK_EACH = """
const unpacked = (given) => given.text ?? Buffer.from(given.bytes, "base64");
const check = ([log, ...receipts]) => checker.check(unpacked(log), receipts.map(unpacked));
const verdicts = [];
// A check spends most of its time waiting for Web Crypto's threads, so many run at once.
while (input.length) verdicts.push(...(await Promise.all(input.splice(0, 100).map(check))));
return verdicts.map((verdict) => [verdict.sound, checker.inWords(verdict)]);
"""


class Verdict(NamedTuple):
    passed: bool
    message: str


def in_node(body, given=None):
    """What a JavaScript function's body returns. It has the module `checker`, and `input`."""
    script = f"""
    import {{ text }} from "node:stream/consumers";
    import * as checker from {json.dumps(CHECKER.as_uri())};
    const input = JSON.parse(await text(process.stdin));
    console.log(JSON.stringify(await (async () => {{ {body} }})()));
    """
    command = [program("node"), "--input-type=module", "--eval", script]
    done = subprocess.run(command, input=json.dumps(given), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def as_bytes(log):
    """`log` is a file's bytes, its text, or its lines as `room.export` gives them."""
    if isinstance(log, list):
        log = "".join(json.dumps(line) + "\n" for line in log)
    return log.encode() if isinstance(log, str) else log


def _packed(given):
    return (
        {"text": given} if isinstance(given, str) else {"bytes": base64.b64encode(given).decode()}
    )


def check_all(logs):
    """A Verdict for each log. For receipts too, give a tuple (log, receipt, ...)."""
    cases = [case if isinstance(case, tuple) else (case,) for case in logs]
    packed = [list(map(_packed, [as_bytes(log), *receipts])) for log, *receipts in cases]
    return [Verdict(*verdict) for verdict in in_node(_CHECK_EACH, packed)]


def check(log, *receipts):
    return check_all([(log, *receipts)])[0]
