"""The test vectors in docs/developers/log-format.md, which were computed apart from this code."""

import hashlib

from service.audit import chain
from service.audit.logfile import Digest, Header
from service.engine.dice import Dice, roll_in_public
from tests.support.exports import vectors

VECTORS = vectors()
ENTRY, KEY = VECTORS["entry"], VECTORS["receipt"]["site_key"]


def test_canonical_json():
    given = VECTORS["canonical"]
    assert hashlib.sha256(chain.canonical(given["value"])).hexdigest() == given["sha256"]


def test_an_entry_and_its_receipt():
    assert chain.commit(ENTRY["salt"], chain.Body(**ENTRY["body"])) == ENTRY["commitment"]
    assert chain.link(chain.genesis("example"), ENTRY["commitment"]) == ENTRY["hash"]
    text = chain.receipt_text("example", ENTRY["hash"])
    assert chain.is_signed(KEY, text, VECTORS["receipt"]["signature"])


def test_the_shuffle_and_a_public_roll():
    given, public = VECTORS["shuffle"], VECTORS["public_roll"]
    seed = chain.derive_seed(given["secret"], given["phrases"])
    dice = Dice(seed, given["label"])
    assert chain.secret_commitment(given["secret"]) == given["secret_commitment"]
    assert (seed.hex(), list(map(dice.below, given["below"]))) == (given["seed"], given["values"])
    roll = roll_in_public(seed, public["number"], len(public["faces"]), public["sides"])
    assert (roll.secret, roll.faces) == (public["secret"], public["faces"])


def test_the_signed_header():
    header, digest = Header(**VECTORS["header"]), Digest()
    digest.add(ENTRY["body"] | {name: ENTRY[name] for name in ("salt", "commitment", "hash")})
    assert digest.hex() == header.digest
    assert chain.is_signed(KEY, header.signed_text(), header.signature)
