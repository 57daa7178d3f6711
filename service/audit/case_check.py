"""Check a case file, with no database and no network."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from typing import BinaryIO

from markupsafe import escape
from pydantic import ValidationError

from service.audit import chain
from service.audit.case_format import (
    MAX_BYTES,
    SIGNATURE,
    Facts,
    canonical,
    drawn,
    in_ascii,
    signed_text,
    words_of,
)
from service.audit.findings import Findings
from service.audit.finished import reread
from service.audit.logfile import BadLog, Line, read_log
from service.audit.replay import Past, Replay
from service.audit.rollback import undone
from service.audit.verify import verify
from service.engine import excerpt
from service.inputs.plain_text import unescaped

_FACTS = re.compile(r'<meta name="turnpost-case-file" content="([^"<]{1,2000})">')
_LOG = re.compile(r'<pre id="log">([^<]*)</pre>')
_QUOTED = re.compile(r' data-log="(\d{1,10}) (\w{1,20})">([^<]*)</')
_POSITION = re.compile(r' data-position="(before|after)">([^<]*)</')
_AS_IT_CAME = "Check the file as it was downloaded, and not a copy that a browser has saved."
_SITES_WORD = (
    "When mail left and arrived, the mail itself, its DKIM verdict, and what the players were "
    "told. The site has signed those, but they are only its word."
)


@dataclass(frozen=True)
class CaseFile:
    page: str
    signature: str
    facts: Facts
    log: BinaryIO


def opened(file: BinaryIO) -> tuple[BinaryIO, CaseFile | None]:
    """The log that the file is or holds, and the case file if it is one."""
    file.seek(0)
    if not _decoded(file.read(1000)).lstrip().startswith("<"):
        return file, None
    file.seek(0)
    # UTF-16 doubles it, and Windows adds to each line.
    if len(content := file.read(3 * MAX_BYTES + 1)) > 3 * MAX_BYTES:
        raise BadLog(f"This is too large for a case file, which has up to {MAX_BYTES:,} bytes.")
    page, _, last = canonical(_decoded(content)).rpartition("\n")
    if not (head := _FACTS.search(page)):
        raise BadLog(f"This is a web page, but no Turnpost case file. {_AS_IT_CAME}")
    if not ((signature := SIGNATURE.fullmatch(last)) and (log := _LOG.search(page))):
        raise BadLog(
            "The case file does not end with its log and signature, so it has been cut short or "
            f"changed. {_AS_IT_CAME}"
        )
    try:
        facts = Facts.model_validate_json(unescaped(head[1]))
    except ValidationError as error:
        raise BadLog(
            "The case file's head has been changed, or is from a later Turnpost."
        ) from error
    case = CaseFile(page, signature[1], facts, io.BytesIO(unescaped(log[1]).encode()))
    return case.log, case


def _decoded(content: bytes) -> str:
    from bs4.dammit import EncodingDetector

    unmarked, encoding = EncodingDetector.strip_byte_order_mark(content)
    return unmarked.decode(encoding or "utf-8", errors="replace")


def check_file(log: BinaryIO, case: CaseFile | None, receipts: Sequence[str] = ()) -> Findings:
    """For what `opened` has given. Raises as `verify` does."""
    if not case:
        return verify(log, receipts).found
    facts, first = case.facts, next(read_log(case.log)[1], None)
    key = str(((first and first.detail) or {}).get("site_key"))
    if not chain.is_signed(key, signed_text(case.page), case.signature):
        raise BadLog(f"The case file has been changed since the site signed it. {_AS_IT_CAME}")
    of_the_log = verify(case.log, receipts, replay=not facts.abridged).found
    lines = {line.seq: line for line in read_log(case.log)[1] if line.salt}
    found = Findings(["This is a case file, and every word of it is as the site signed it."])
    _check_quotations(case, lines)
    found.checked.append("All that it quotes from the log is as the log has it.")
    for part in (_dispute(facts, lines), _ruling(facts, lines), _positions(case, lines)):
        found.add(part)
    found.unchecked.append(_SITES_WORD)
    found.add(of_the_log)
    return found


def _shows(markup: str, text: str) -> bool:
    return markup.split() == in_ascii(str(escape(text))).split()


def _check_quotations(case: CaseFile, lines: dict[int, Line]) -> None:
    facts, words = case.facts, dict[int, dict[str, str]]()
    needed = {(facts.dispute, "complaint"), (facts.entry, "move"), (facts.ruling, "reason")}
    for number, name, markup in _QUOTED.findall(case.page):
        seq = int(number)
        if seq in lines and seq not in words:
            words[seq] = words_of(lines[seq])
        if name not in words.get(seq, ()) or not _shows(markup, words[seq][name]):
            raise BadLog(f'The case file shows a "{name}" for entry {seq} that its log lacks.')
        needed.discard((seq, name))
    for wanted, name in needed:
        if wanted in lines:
            raise BadLog(f'The case file leaves out the "{name}" of entry {wanted}.')


def _dispute(facts: Facts, lines: dict[int, Line]) -> Findings:
    found, dispute = Findings(), lines.get(facts.dispute)
    if not dispute and facts.abridged:
        found.unchecked.append(f"The complaint, since entry {facts.dispute} is sealed here.")
    elif dispute and dispute.via == chain.DESK and _detail(dispute, "disputed") == facts.entry:
        complaint = excerpt(words_of(dispute).get("complaint", ""), 300)
        opening = f"In entry {facts.dispute}, {dispute.actor} disputes entry {facts.entry}"
        found.checked.append(f"{opening}: {complaint}")
    else:
        raise BadLog(f"Entry {facts.dispute} of the log is no dispute of entry {facts.entry}.")
    if entry := lines.get(facts.entry):
        move = excerpt(entry.move or "", 300)
        found.checked.append(f"Entry {entry.seq} is from {entry.actor} by {entry.via}: {move}")
    else:
        found.unchecked.append(f"The disputed entry, {facts.entry}, which is sealed here.")
    return found


def _detail(line: Line, name: str) -> object:
    return (line.detail or {}).get(name)


def _ruling(facts: Facts, lines: dict[int, Line]) -> Findings:
    rulings = [
        seq
        for seq, line in lines.items()
        if line.is_host("act")
        and (_detail(line, "act"), _detail(line, "dispute")) == ("rule", facts.dispute)
    ]
    targets = {
        seq: to
        for seq, line in lines.items()
        if line.is_host("rollback") and isinstance(to := _detail(line, "to"), int)
    }
    undoing = [gap.stop for gap in undone(targets, max(lines)) if facts.entry in gap]
    found = Findings([f"The rollback in entry {seq} goes back before that." for seq in undoing])
    latest = max(rulings, default=None)
    if facts.abridged and facts.ruling not in lines:
        found.unchecked.append("The ruling, or that there is none, since entries are sealed here.")
    elif facts.ruling not in [latest, *(s for s in undoing if s > (latest or facts.dispute))]:
        raise BadLog("The case file does not show the ruling that stands in its log.")
    elif facts.ruling:
        reason = excerpt(str(_detail(lines[facts.ruling], "reason")), 300)
        found.checked.append(f"The ruling is entry {facts.ruling}: {reason}")
    else:
        found.checked.append("The log holds no ruling on it.")
    found.unchecked.append("Whether anything has been ruled since this file was made.")
    return found


def _positions(case: CaseFile, lines: dict[int, Line]) -> Findings:
    facts, shown = case.facts, _POSITION.findall(case.page)
    close = next((line for line in lines.values() if line.is_host("close")), None)
    if not shown:
        return Findings()
    what = f"The positions before and after entry {facts.entry}"
    if facts.abridged or not close:
        why = "entries are sealed here" if close else "the game's secret is not yet revealed"
        return Findings(unchecked=[f"{what}. They are the site's word, since {why}."])
    replay = Replay(str(_detail(close, "secret")), past=Past(partial(reread, case.log)))
    places = {"before": facts.entry - 1, "after": facts.entry}
    texts = {when: drawn(replay.as_of(seq).match, facts.viewer) for when, seq in places.items()}
    if all(_shows(markup, texts[when]) for when, markup in shown):
        return Findings([f"{what} are those that the moves give."])
    if facts.release == version("turnpost"):
        raise BadLog(f"{what} are not those that the moves give.")
    differ = f"They differ from this Turnpost's, so check with {facts.release}, which drew them."
    return Findings(unchecked=[f"{what}. {differ}"])
