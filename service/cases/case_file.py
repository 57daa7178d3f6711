"""Gather what one reader may see of a dispute into a page that stands alone."""

import re
from dataclasses import dataclass, replace
from importlib.metadata import version

from markupsafe import Markup
from sqlmodel import Session, col

from service import clock
from service.audit.case_format import MAX_BYTES, Facts, drawn, sign, words_of
from service.audit.stored_log import new_replay
from service.cases.arrivals import Arrival, arrival_of
from service.cases.embedded_log import MAX_ENTRIES, EmbeddedLog, embedded_log
from service.cases.legible import struck
from service.cases.own_evidence import OwnEvidence
from service.engine import CLOCK, Refusal
from service.games import find_game
from service.inputs.addresses import without_addresses
from service.moderation.evidence import Evidence
from service.moderation.history import CHANNELS
from service.moderation.timeline import Timeline, timelines
from service.rendering import render
from service.site import Site
from service.store.models import Dispute, Inbox, LogEntry, Seat, Standing, Table, TableStatus, Via
from service.tables.disputes import Case, case_of, rules_on

_NEIGHBOURS, _EARLIER_RULINGS, _MOST_MAILS, _OF_A_MAIL = 3, 3, 10, 10_000
_OF_THE_LOBBY = (col(LogEntry.via) == Via.HOST) & col(LogEntry.move).in_(["open", "join", "leave"])


class NoSuchDispute(Refusal):
    pass


class TooLong(Refusal):
    pass


@dataclass(frozen=True)
class _Gathered:
    """All that comes from the database, so that no connection is held while the log is written."""

    evidence: Evidence
    case: Case
    # The disputed entry, among those on each side of it.
    story: list[int]
    replaced: list[int]
    told: dict[int, list[str]]
    undone: dict[int, int]
    private_texts: dict[int, dict[str, str | None]]
    viewer: str | None
    positions: dict[str, str]
    timelines: list[Timeline]
    arrivals: list[Arrival]


def case_file(site: Site, reader: Seat, seq: int) -> str:
    """For a seated player or a moderator. `seq` is the dispute's own entry."""
    with site.database.reading(snapshot=True) as session:
        table = session.get_one(Table, reader.table_id)
        if not (dispute := session.get(Dispute, (table.id, seq))):
            raise NoSuchDispute(f"Entry {seq} is not a dispute. Give the number of the complaint.")
        if table.last_seq > MAX_ENTRIES:
            raise TooLong(
                f"A case file can carry a log of up to {MAX_ENTRIES:,} entries, and this one has "
                f"{table.last_seq:,}. Download the log itself instead."
            )
        found, key = _gather(session, table, reader, dispute), site.signing_key(session)
    shown = filter(None, [*found.story, seq, *found.replaced, dispute.ruling])
    wanted = {number: found.private_texts.get(number, {}) for number in shown}
    log = embedded_log(site, table, reader.name, found.evidence.in_an_export(), wanted)
    if len(file := sign(_page(found, log), key)) > MAX_BYTES:
        raise TooLong(f"This case file would have over {MAX_BYTES:,} bytes. Download the log.")
    return file


def _page(found: _Gathered, log: EmbeddedLog) -> str:
    dispute, table = found.case.dispute, found.evidence.table
    facts = Facts(
        version=1,
        release=version("turnpost"),
        dispute=dispute.seq,
        entry=dispute.entry,
        ruling=dispute.ruling,
        viewer=found.viewer,
        abridged=log.abridged,
    )
    return render(
        "cases/case_file.html",
        **vars(found),
        facts=facts,
        table=table,
        title=find_game(table.game, table.version).title,
        made_at=clock.now(),
        channels=CHANNELS,
        most_mails=_MOST_MAILS,
        words={seq: words_of(line) for seq, line in log.lines.items()},
        log=Markup(log.markup),
        struck=struck,
    )


def _gather(session: Session, table: Table, reader: Seat, dispute: Dispute) -> _Gathered:
    is_player = reader.standing != Standing.MODERATOR
    evidence = (OwnEvidence if is_player else Evidence)(session, table, reader)
    seq, entry = col(LogEntry.seq), evidence.entry(dispute.entry)
    before = evidence.entries_where(seq < dispute.entry, ~_OF_THE_LOBBY)[:_NEIGHBOURS]
    after = evidence.entries_where(seq > dispute.entry, seq < min(dispute.seq, dispute.entry + 50))
    story = [*before[::-1], *filter(None, [entry]), *after[::-1][:_NEIGHBOURS]]
    numbers = sorted({dispute.entry, *(one.seq for one in story)})
    replaced = evidence.entries_where(rules_on(dispute), seq != dispute.ruling)
    viewer = reader.name if is_player else _whose_view(evidence, entry, dispute)
    times = _timelines(evidence, dispute)
    return _Gathered(
        evidence=evidence,
        case=case_of(session, dispute),
        story=numbers,
        replaced=[one.seq for one in replaced[:_EARLIER_RULINGS]],
        told=evidence.announced(numbers),
        undone=evidence.undone(numbers),
        private_texts={
            one.seq: {"note": one.note, "note_salt": one.note_salt}
            for one in story
            if evidence.private_text(one)
        },
        viewer=viewer,
        # What a spectator saw just before and after a sealed entry could show what it was.
        positions=_positions(session, table, dispute.entry, viewer) if entry else {},
        timelines=times,
        arrivals=_arrivals(evidence, times, dispute),
    )


def _whose_view(evidence: Evidence, entry: LogEntry | None, dispute: Dispute) -> str | None:
    if not evidence.is_open:
        return None
    seats = [seat.name for seat in evidence.seats.values()]
    return entry.actor if entry and entry.actor in seats else dispute.seat


def _positions(session: Session, table: Table, seq: int, viewer: str | None) -> dict[str, str]:
    # A finished game's positions will be held to a replay of the log alone.
    replay = new_replay(session, table, checkpoints=table.status != TableStatus.FINISHED)
    places = {"before": seq - 1, "after": seq}
    return {when: drawn(replay.as_of(at).match, viewer) for when, at in places.items()}


def _timelines(evidence: Evidence, dispute: Dispute) -> list[Timeline]:
    times = timelines(evidence, dispute)
    moment = evidence.moment(dispute.entry)
    if not isinstance(evidence, OwnEvidence):
        return times
    # The notes say what did not happen, which only someone who sees all the mail can tell.
    is_whole = evidence.sees_all_mail_of(
        {moment.actor if moment else CLOCK, dispute.seat} - {CLOCK}
    )
    return times if is_whole else [replace(one, notes=[]) for one in times]


def _arrivals(evidence: Evidence, times: list[Timeline], dispute: Dispute) -> list[Arrival]:
    at = evidence.time_of(dispute.entry)
    rows = {fact.attempt.id: fact.attempt for one in times for fact in one.facts if fact.attempt}
    nearest = sorted(rows.values(), key=lambda row: abs(row.received_at - at))[:_MOST_MAILS]
    return [_for_strangers(evidence, row) for row in sorted(nearest, key=lambda row: row.id)]


def _for_strangers(evidence: Evidence, row: Inbox) -> Arrival:
    """The file is made to be passed on, so it has no address, nor a name behind an alias."""
    is_masked = evidence.table.hides_people
    names = [re.escape(name) for people in evidence.people.values() for name in people]

    def veiled(text: str | None) -> str | None:
        if not text:
            return text
        text = without_addresses(text)
        if is_masked and names:
            text = re.sub(r"(?m)^(From|To|Cc): .*\n", "", text)
            text = re.sub(rf"(?i)\b(?:{'|'.join(names)})\b", "[name]", text)
        return text if len(text) <= _OF_A_MAIL else f"{text[:_OF_A_MAIL]}\n[The rest is left out.]"

    arrival = arrival_of(evidence, row)
    return replace(arrival, typed=veiled(arrival.typed), mail=veiled(arrival.mail))
