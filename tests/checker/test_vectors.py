"""The checker against what the format's page gives."""

import json
import re
from pathlib import Path

import pytest

from tests.support.checker import CHECKER, in_node

PAGE = (Path(__file__).parents[2] / "docs/developers/log-format.md").read_text()
VECTORS = json.loads(re.search(r"(?s)## Test vectors.*?```json(.+?)```", PAGE)[1])

ARITHMETIC = """
const { createHash, webcrypto } = await import("node:crypto");
const { canonical, entry: { table, body, ...links }, receipt, shuffle, proof, header } = input;
const sha256 = (data) => createHash("sha256").update(data).digest("hex");
const hex = (text) => Buffer.from(text, "hex");
const key = await webcrypto.subtle.importKey(
  "raw", hex(receipt.site_key), "Ed25519", false, ["verify"]);
const { key: _, ...entry } = { ...body, ...links };
const verdict = { checked: [], unchecked: [] };

await checker.checkLink({ header, entries: [] }, entry);
const log = { header, key, entries: [entry] };
await checker.checkExport(log, verdict);
await checker.checkReceipts(log, `${entry.hash}:${receipt.signature}`, verdict);
await checker.checkProofs({ ...log, entries: [{ ...entry, proof }] }, verdict);

const seed = await checker.seedOf({
  open: { detail: shuffle },
  close: { detail: shuffle },
  entries: shuffle.phrases.map(([seat, phrase]) => (
    { via: "host", move: "join", detail: { seat, phrase } })),
});
const [counters, values] = [new Map(), []];
for (const n of shuffle.below) {
  values.push(Number(await checker.rollBelow(n, seed, shuffle.label, counters)));
}
const { public_roll: roll } = input;
const start = {
  detail: {
    roll_commitment: sha256(hex(roll.secret)),
    rolls: [roll],
  },
};
await checker.checkPublicRolls({ header, start, entries: [start] }, seed, verdict);
return { sha256: sha256(checker.canonical(canonical.value)), seed, values, ...verdict };
"""


@pytest.mark.slow
def test_the_checker_agrees_with_every_vector():
    found = in_node(ARITHMETIC, VECTORS)
    assert found["sha256"] == VECTORS["canonical"]["sha256"]
    assert found["seed"] == VECTORS["shuffle"]["seed"]
    assert found["values"] == VECTORS["shuffle"]["values"]
    for claim in ("export is signed", "the site signed it", "checkpoint 1,", "from the seed"):
        assert claim in " ".join(found["checked"])


def test_the_checker_knows_the_hosts_moves_that_the_page_lists():
    table = re.search(r"(?s)\| `move` of a `host` entry.+?\n\n", PAGE)[0]
    listed = re.findall(r"`(\w+)`", " ".join(row.split("|")[1] for row in table.splitlines()[2:-1]))
    known = re.search(r"(?s)const HOST_MOVES = \{(.+?)\n\};", CHECKER.read_text())[1]
    assert sorted(re.findall(r"(\w+): \{", known)) == sorted(listed)
