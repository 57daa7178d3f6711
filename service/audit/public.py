"""An entry's `public` field. An export makes it from stored rows, and a check from its replay."""

import hashlib
import json
from typing import Any

from service.engine import Onlooker, Paper, PublicRecord, excerpt

# So many of an entry's papers are listed for people to read. `filed` covers them all, whole.
_LISTED, _WORDS = 20, 300


def public_field(onlooker: Onlooker[Any], record: PublicRecord, *, sealed: bool) -> dict[str, Any]:
    transfers = [t for t in record.transfers if t.asset not in onlooker.hidden_assets]
    papers = [[paper.shelf, paper.name, paper.facts] for paper in record.papers]
    field = {
        "transfers": [list(vars(transfer).values()) for transfer in transfers],
        "papers": list(map(_in_brief, record.papers[:_LISTED])),
        "filed": papers and hashlib.sha256(json.dumps(papers).encode()).hexdigest(),
        "given": onlooker.givens(record._replace(transfers=transfers), sealed=sealed),
    }
    return {name: value for name, value in field.items() if value}


def _in_brief(paper: Paper) -> list[str]:
    words = " | ".join(fact for fact in paper.facts.values() if fact and isinstance(fact, str))
    return [paper.shelf, paper.name, excerpt(words, _WORDS)]
