"""The console's page for one dispute: the facts, and the ways to settle it."""

from flask import Blueprint, abort
from sqlmodel import col

from service.audit.stored_log import rollbacks
from service.moderation.acts.rollback import entry_of_the_deal
from service.moderation.evidence import Evidence
from service.moderation.hints import hints
from service.moderation.history import Told, in_words, stretch
from service.moderation.timeline import timelines
from service.rendering import render
from service.store.models import Dispute, LogEntry, Via
from service.tables.disputes import case_of, names_its_entry, rules_on, whose_disputes
from service.tables.loading import load_match, replay_to
from service.tables.results import result_of
from service.tables.undoing import UNDOABLE
from service.web.after_post import after_post, with_form_given_back
from service.web.console_entries import board, can_go_back_to
from service.web.context import current_site, linked_seat
from service.web.moderator import act_forms, linked_evidence

blueprint = Blueprint("console_disputes", __name__, url_prefix="/s/<token>")


@blueprint.get("/disputes/<int(max=2000000000):seq>")
def dispute(token: str, seq: int) -> str:
    with current_site().database.reading(snapshot=True) as session:
        evidence = linked_evidence(session, token)
        table = evidence.table
        found = session.get(Dispute, (table.id, seq)) or abort(404, "There is no such dispute.")
        case, match = case_of(session, found), load_match(session, table)
        disputed = stretch(evidence, col(LogEntry.seq) == found.entry).told
        places = (found.entry - 1, found.entry) if disputed else ()
        boards = [board(evidence, replay_to(session, table, at).match) for at in places]
        forms = act_forms(evidence, match)
        if "rule" in forms:
            forms["rule"] = forms["rule"].given(entry=seq)
        if "rollback" in forms:
            forms["rollback"] = forms["rollback"].given(dispute=seq)
        if evidence.undone([found.entry]) or not can_go_back_to(evidence, found.entry - 1):
            forms.pop("rollback", None)
        page = render(
            "console/dispute.html",
            evidence=evidence,
            case=case,
            result=result_of(table, match),
            disputed=disputed,
            replaced=_replaced(evidence, found),
            timelines=timelines(evidence, found),
            is_about_the_deal=found.entry <= entry_of_the_deal(session, table),
            hints=hints(evidence),
            boards=dict(zip(("before", "after"), boards, strict=False)),
            forms=forms,
            balances=match.standings(),
            **after_post(session, linked_seat(session, token), token, ()),
        )
    return with_form_given_back(page)


def _replaced(evidence: Evidence, dispute: Dispute) -> list[Told]:
    """Earlier rulings, among which are the rollbacks that undid the entry for a time."""
    later = (col(LogEntry.via) == Via.HOST, col(LogEntry.seq) > dispute.seq)
    is_play, _ = evidence.numbers(UNDOABLE & (col(LogEntry.seq) == dispute.entry))
    targets = rollbacks(evidence.session, evidence.table, dispute.seq) if is_play else {}
    undid = col(LogEntry.seq).in_([seq for seq, to in targets.items() if to < dispute.entry])
    found = evidence.entries_where(
        *later, rules_on(dispute) | undid, col(LogEntry.seq) != dispute.ruling
    )
    told = in_words(evidence, found)
    if names_its_entry(evidence.session, dispute):
        return told
    its = whose_disputes([dispute])
    return [one for one in told if one.entry.move != "rollback" or its in " ".join(one.events)]
