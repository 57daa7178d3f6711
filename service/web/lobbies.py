"""A guest's page before the deal, and what all the pages of such a table have in common."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from sqlmodel import Session

from service.audit.chain import secret_commitment
from service.audit.replay import Timing
from service.lobby.answers import may_come_back
from service.lobby.gathering import Gathering
from service.lobby.replies import NAME_LEAD, PHRASE_LEAD
from service.notify.invitations import has_room, is_gathering, roles_at
from service.rendering import render
from service.store.models import Seat, Standing, Table, TableStatus
from service.tables.founding import rules_path
from service.tables.position import Position
from service.web.after_post import after_post
from service.web.choices import open_readings


def lobby_context(lobby: Gathering, *, for_organiser: bool = False) -> dict[str, Any]:
    """Only its organiser sees who comes to an anonymous table, and only until the deal."""
    table = lobby.table
    is_open = not table.hides_people or (for_organiser and not table.has_started)
    return {
        "lobby": lobby,
        "table": table,
        "game": lobby.game,
        "rules": rules_path(lobby.game, table),
        "timing": Timing.model_validate_json(table.timing),
        "replaced_by": lobby.replaced_by,
        "seats": lobby.listed if is_open else [],
        "roles": roles_at(table),
        "gathering": is_gathering(table),
        "free": has_room(table),
        "commitment": secret_commitment(table.secret),
    }


def version_from(context: Mapping[str, Any], own: Mapping[str, Any]) -> str:
    """It changes only with what the page shows: of a `lobby_context`, and of its own."""
    table = context["table"]
    seats = [(seat.name, seat.standing, seat.real_names) for seat in context["seats"]]
    rest = [replace(one, at="") if isinstance(one, Position) else one for one in own.values()]
    shown = (table.status, table.title, table.open_seats, context["roles"], seats, rest)
    return hashlib.sha256(repr((shown, context["replaced_by"])).encode()).hexdigest()[:16]


def guest_page(session: Session, table: Table, seat: Seat, token: str) -> str:
    lobby, readings = Gathering.at(session, table), open_readings(table, None, seat)
    context, posted = lobby_context(lobby), after_post(session, seat, token, readings)
    is_lobby = table.status == TableStatus.LOBBY
    own = {
        "name": seat.own_name,
        "standing": seat.standing,
        "is_organiser": bool(seat.player_id) and seat.player_id == table.organiser_id,
        "may_come_back": seat.has_left and may_come_back(lobby, seat),
        "would_deal": lobby.is_dealt_if_declined(seat),
        "stuck": lobby.why_stuck() if is_lobby else None,
        "awaits_organiser": is_lobby and lobby.awaits_nobody,
        "name_is_taken": seat.standing == Standing.APPLIED
        and any(other.name == seat.own_name for other in lobby.listed),
        "readings": posted["readings"],
    }
    return render(
        "web/lobby.html",
        version=version_from(context, own),
        leads=(NAME_LEAD, PHRASE_LEAD),
        **context | posted | own,
    )
