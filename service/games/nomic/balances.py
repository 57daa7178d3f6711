"""The balances that a nomic brings with it, as CSV."""

import csv
import io
from collections.abc import Mapping
from functools import lru_cache


@lru_cache(maxsize=16)
def read_balances(text: str) -> dict[str, dict[str, int]]:
    header, *rows = csv.reader(io.StringIO(text))
    return {row[0]: dict(zip(header[1:], map(int, row[1:]), strict=True)) for row in rows}


def write_balances(balances: Mapping[str, Mapping[str, int]]) -> str:
    currencies = list(dict.fromkeys(name for held in balances.values() for name in held))
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["name", *currencies])
    for name, held in balances.items():
        writer.writerow([name, *(held.get(currency, 0) for currency in currencies)])
    return text.getvalue()
