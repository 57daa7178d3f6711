"""Find the receipts in what a player has pasted, and hold a log to them."""

import email
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from service.audit import chain
from service.audit.findings import Findings
from service.audit.logfile import BadLog
from service.engine import counted, listing

MAX_PASTED = 1_000_000
_BARE = re.compile(r"(?:receipt:)?([0-9a-f]{64})(?::([0-9a-f]{128}))?")
_LABELLED = re.compile(r"receipt:([0-9a-f]{16,64})(?:(?::|signature:)([0-9a-f]{16,128}))?")
_UNLABELLED = re.compile(r"([0-9a-f]{64}):([0-9a-f]{128})")
_DEAL = re.compile(r"commitmenttothedeal:([0-9a-f]{64})")
# What mail programs put inside a long line: soft breaks, tags, quote marks and blanks.
_NOISE = re.compile(r"=\r?\n|<[a-z/][^<>]{0,400}>|[\s>*\u00ad\u200b-\u200d\u2060\ufeff]")
_NONE = (
    'there is no receipt in this. Paste a whole mail, or its line that starts with "Receipt:", '
    "which goes on with 64 hex digits. A nomic's post has its receipt in a header, so give its "
    "source, or save it as a file"
)


class Receipt(NamedTuple):
    hash: str
    # Empty if it has none.
    signature: str


class Pasted(NamedTuple):
    receipts: list[Receipt]
    # Each "Commitment to the deal".
    deals: list[str]
    # A mail may also hold other tables' receipts, and whatever players have written.
    is_a_mail: bool


def read_pasted(text: str) -> Pasted:
    """Raises ValueError if it has nothing to check, or a receipt that is cut short."""
    if len(text) > MAX_PASTED:
        raise ValueError(f"a mail with a receipt may have {MAX_PASTED:,} characters at most")
    for pieces in (text.splitlines(), [text]):
        bare = [_BARE.fullmatch(piece) for piece in map(_squeezed, pieces) if piece]
        if bare and all(bare):
            return Pasted([Receipt(m[1], m[2] or "") for m in bare if m], [], is_a_mail=False)
    whole = _squeezed("\n".join([text, *_base64_parts(text)]))
    pairs = _LABELLED.findall(whole) or _UNLABELLED.findall(whole)
    found = [Receipt(*pair) for pair in dict.fromkeys(pairs)]
    receipts = [one for one in found if len(one.hash) == 64 and len(one.signature) in (0, 128)]
    if found and not receipts:
        raise ValueError("the receipt is cut short. Copy it again, to the end of its last line")
    deals = list(dict.fromkeys(_DEAL.findall(whole)))
    if not (receipts or deals):
        raise ValueError(_NONE)
    return Pasted(receipts, deals, is_a_mail=True)


def _squeezed(text: str) -> str:
    return _NOISE.sub("", text.lower())


def _base64_parts(text: str) -> list[str]:
    try:
        parts = list(email.message_from_string(text.lstrip()).walk())
    except RecursionError:
        raise ValueError("the mail is nested too deeply to be one from Turnpost") from None
    hidden = (p for p in parts if "base64" in str(p["Content-Transfer-Encoding"]).lower())
    contents = (p.get_payload(decode=True) for p in hidden if p.get_content_maintype() == "text")
    return [content.decode(errors="replace") for content in contents if isinstance(content, bytes)]


def check_pasted(
    pasted: Sequence[Pasted],
    entries: Mapping[str, int],
    table: str,
    key: str,
    deal: str,
    restored_at: int,
) -> Findings:
    """`entries` has the number of each entry that a receipt names, under its hash."""
    findings, held, signed = Findings(), set[int](), True
    for one in pasted:
        ours = [r for r in one.receipts if _is_signed(r, table, key)]
        vouched = one.is_a_mail and ours
        for receipt in one.receipts:
            if receipt.hash in entries and (receipt in ours or not receipt.signature):
                held.add(entries[receipt.hash])
                signed &= receipt in ours
            elif vouched and receipt not in ours and receipt.hash not in entries:
                findings.unchecked.append(f"Receipt {receipt.hash}: it is not from this table.")
            else:
                raise BadLog(_fault(receipt, restored_at, is_signed=receipt in ours))
        if deal in one.deals:
            findings.checked.append("The mail's commitment to the deal is the one in entry 1.")
        elif one.deals:
            raise BadLog(
                "The mail's commitment to the deal is not the one in entry 1. If the mail is from "
                "this table, the secret behind the shuffle has been changed."
            )
    if held:
        numbers = listing(map(str, sorted(held)))
        findings.checked.append("Every receipt is in the log.")
        findings.checked.append(
            f"They name {counted(len(held), 'entry', 'entries')} ({numbers}), so nothing up to "
            f"entry {max(held)} has changed since you were given them."
        )
    if not signed:
        findings.unchecked.append("That the site gave each receipt: not all have a signature.")
    return findings


def _is_signed(receipt: Receipt, table: str, key: str) -> bool:
    return chain.is_signed(key, chain.receipt_text(table, receipt.hash), receipt.signature)


def _fault(receipt: Receipt, restored_at: int, *, is_signed: bool) -> str:
    if receipt.signature and not is_signed:
        return (
            f"Receipt {receipt.hash} is not signed by the key that this log names. It may be "
            "mistyped, or from another table."
        )
    restore = (
        f" Entry {restored_at} says that the site was restored from a backup, which loses entries."
    )
    whose = (
        "The site signed it for this table. If it is"
        if is_signed
        else "If it is from this table and"
    )
    return (
        f"Receipt {receipt.hash} matches no entry. {whose} older than the export, the log has "
        f"been cut short or rewritten.{restore if restored_at else ''} If the receipt is newer, "
        "download the log again."
    )
