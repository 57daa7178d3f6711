"""A moderator's pages. They hang off the moderator's own link, to which acts are posted."""

import json
from collections.abc import Mapping
from dataclasses import replace
from datetime import date

from flask import Blueprint, Response, abort, request
from sqlmodel import Session

from service import clock
from service.audit.chain import MOVE_CHANNELS
from service.engine import EVERYONE
from service.engine.match import plain
from service.inputs.plain_text import plain_text
from service.moderation.acts import commands
from service.moderation.after_close import TAKE_DOWN, still_works
from service.moderation.evidence import PAGE, Evidence, LogFilter
from service.moderation.hints import hints
from service.notify.invitations import is_gathering, unseated
from service.rendering import render
from service.store.models import Seat, Standing, Table, Via
from service.tables.events import events_for
from service.tables.files import has_files
from service.tables.followed_lists import followed_at, subscriber_address
from service.tables.loading import load_match
from service.tables.position import position, stored_dues
from service.tables.replay_steps import step_at
from service.tables.seat_snapshot import EVENTS_SHOWN, SeatSnapshot
from service.web import api
from service.web.context import current_site, linked_seat, version_of
from service.web.forms import forms_for

blueprint = Blueprint("console", __name__, url_prefix="/s/<token>")


def page_asked() -> int:
    return min(max(request.args.get("page", 1, type=int), 1), 1_000_000)


def linked_evidence(session: Session, token: str) -> Evidence:
    moderator = linked_seat(session, token)
    if moderator.standing != Standing.MODERATOR:
        abort(403, "This page is for the table's moderators.")
    return Evidence(session, session.get_one(Table, moderator.table_id), moderator)


def state(session: Session, snapshot: SeatSnapshot) -> Response:
    """The moderator's link as JSON: what a spectator sees, even once the game is unsealed."""
    table = snapshot.table
    seen = position(table, load_match(session, table), snapshot.dues, None)
    named = replace(seen, seat=snapshot.seat.name)
    return api.seat_state(named, events_for(session, table, None, EVENTS_SHOWN), None)


def front_page(session: Session, table: Table, moderator: Seat, shown: Mapping[str, object]) -> str:
    evidence = Evidence(session, table, moderator)
    seat, via, kind, text = (
        plain_text(request.args.get(name, "").strip()) for name in ("seat", "via", "kind", "text")
    )
    since, until = (request.args.get(name, type=date.fromisoformat) for name in ("since", "until"))
    log_filter = LogFilter(seat, via, kind, text, since, until, page_asked())
    match = load_match(session, table)
    seen = position(table, match, stored_dues(session, table), None)
    lists = followed_at(session, table.id).values()
    useless = dict.fromkeys(("copy", "follow"), not match.game.capabilities.mailing_list)
    useless |= {"adjust": not match.currencies, "unfollow": not lists}
    useless["reinvite"] = not (is_gathering(table) and unseated(session, table))
    useless[TAKE_DOWN] = not has_files(session, table.id)
    acts = [command for command in commands(seen.seats) if not useless.get(command.verb)]
    entries = evidence.entries(log_filter)
    rulings = [
        json.loads(entry.detail) for entry in evidence.entries(LogFilter(kind="act", text='"rule"'))
    ]
    return render(
        "console/front.html",
        position=seen,
        version=f"{version_of(seen, [])}-{entries[0].seq if entries else 0}",
        evidence=evidence,
        log_filter=log_filter,
        channels=[*MOVE_CHANNELS, Via.DESK, Via.HOST],
        entries=[(entry, json.loads(entry.detail)) for entry in entries[:PAGE]],
        more=len(entries) > PAGE,
        undone=evidence.undone(entries),
        rulings={ruling["dispute"]: ruling["reason"] for ruling in rulings if "dispute" in ruling},
        hints=hints(evidence),
        lists=[(one, subscriber_address(current_site().settings, one)) for one in lists],
        forms=forms_for(
            [act for act in acts if still_works(session, table, act.verb, clock.now())]
        ),
        **shown,
    )


@blueprint.get("/entries/<int(max=2000000000):seq>")
def entry(token: str, seq: int) -> str:
    with current_site().database.reading() as session:
        evidence = linked_evidence(session, token)
        found = evidence.entry(seq) or abort(404, "There is no such entry, or it is sealed.")
        moment = step_at(session, evidence.table, seq)
        context: dict[str, object] = {"moment": None}
        if moment:
            match, is_open = moment.match, evidence.is_open
            viewer = request.args.get("as") if is_open else None
            viewer = viewer if viewer in match.dealer.seats else None
            effects = moment.effects
            context = {
                "moment": moment,
                "position": position(evidence.table, match, {}, None),
                "viewer": viewer,
                "view": plain(match.view(viewer)),
                "events": [e for e in effects.events if is_open or EVERYONE in e.audience],
                "transfers": [
                    t for t in effects.transfers if is_open or t.asset in match.currencies
                ],
            }
        return render(
            "console/entry.html",
            token=token,
            evidence=evidence,
            entry=found,
            detail=json.loads(found.detail),
            undone=evidence.undone([found]),
            **context,
        )
