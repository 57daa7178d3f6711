"""The console's page for one entry of the log."""

from dataclasses import dataclass
from typing import Any

from flask import Blueprint, abort, request

from service.engine import EVERYONE
from service.engine.match import Match, plain
from service.moderation.acts.rollback import entry_of_the_deal
from service.moderation.evidence import Evidence
from service.moderation.history import one_in_words, stretch
from service.rendering import render
from service.store.models import Via
from service.tables.loading import load_match
from service.tables.position import Position, position
from service.tables.replay_steps import step_at
from service.tables.undoing import undoing
from service.web.context import current_site
from service.web.moderator import act_forms, linked_evidence

blueprint = Blueprint("console_entries", __name__, url_prefix="/s/<token>")


@dataclass(frozen=True)
class Board:
    """A past position, as a spectator or one seat saw it."""

    position: Position
    viewer: str | None
    view: Any


def board(evidence: Evidence, match: Match | None) -> Board | None:
    """A seat's view is given only to a moderator who may see hands."""
    if not match:
        return None
    asked = request.args.get("as")
    viewer = asked if evidence.is_open and asked in match.dealer.seats else None
    return Board(position(evidence.table, match, {}, None), viewer, plain(match.view(viewer)))


def can_go_back_to(evidence: Evidence, seq: int) -> bool:
    return entry_of_the_deal(evidence.session, evidence.table) <= seq < evidence.table.last_seq


@blueprint.get("/entries/<int(max=2000000000):seq>")
def entry(token: str, seq: int) -> str:
    with current_site().database.reading() as session:
        evidence = linked_evidence(session, token)
        table, is_open = evidence.table, evidence.is_open
        told = one_in_words(evidence, seq) or abort(404, "There is no such entry, or it is sealed.")
        context: dict[str, object] = {"moment": None, "undid": None}
        if moment := step_at(session, table, seq):
            match, effects = moment.match, moment.effects
            forms = act_forms(evidence, load_match(session, table))
            context |= {
                "moment": moment,
                "after": board(evidence, match),
                "secrets": [e for e in effects.events if is_open and EVERYONE not in e.audience],
                "transfers": [
                    t for t in effects.transfers if is_open or t.asset in match.currencies
                ],
                "can_roll_back": "rollback" in forms
                and not evidence.playing
                and can_go_back_to(evidence, seq),
            }
        if (told.entry.via, told.entry.move) == (Via.HOST, "rollback"):
            change = undoing(session, table, told.detail["to"], seq)
            context["undid"] = stretch(evidence, change.undone)
            context["restored"] = stretch(evidence, change.restored)
        return render("console/entry.html", token=token, evidence=evidence, told=told, **context)
