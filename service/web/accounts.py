"""Signing in, "My tables" and settings."""

from collections.abc import Sequence

from flask import Blueprint, flash, get_flashed_messages, redirect, request, session
from flask.typing import ResponseReturnValue
from sqlalchemy import String, type_coerce
from sqlmodel import Session, and_, col, select, union

from service import clock
from service.accounts import account, signin
from service.commands.table.preferences import VOLUMES
from service.engine import Refusal
from service.games import find_game
from service.inputs.addresses import canonical
from service.inputs.plain_text import plain_text
from service.mail import stopped_addresses
from service.notify.overview import overview, seats_of
from service.store.models import Player, Seat, Standing, StoppedAddress, Table, TableStatus
from service.tables.tokens import seat_link
from service.web.context import BadLink, current_site
from service.web.sessions import check_csrf, page, sign_in, sign_out, signed_in

blueprint = Blueprint("accounts", __name__)
blueprint.before_request(check_csrf)


@blueprint.get("/signin")
def sign_in_form() -> str:
    return page("web/signin.html", email=None, fault=None)


@blueprint.post("/signin")
def ask_for_link() -> ResponseReturnValue:
    email = request.form.get("email", "")
    try:
        signin.mail_proof(current_site(), email, request.remote_addr or "")
    except Refusal as refusal:
        return page("web/signin.html", email=email, fault=str(refusal)), 422
    return page("web/signin.html", email=email, fault=None)


@blueprint.get("/signin/<token>")
def show_link(token: str) -> str:
    site = current_site()
    with site.database.reading() as reading:
        proof = signin.read_proof(site.settings, reading, token)
    if proof is None:
        raise BadLink
    return page("web/proof.html", proof=proof, done=False)


@blueprint.post("/signin/<token>")
def use_link(token: str) -> ResponseReturnValue:
    used = signin.use_proof(current_site(), token)
    if used is None:
        raise BadLink
    proof, ticket = used
    if not ticket:
        return page("web/proof.html", proof=proof, done=True)
    # Whoever was signed in here could otherwise never be signed out.
    sign_out()
    sign_in(ticket)
    return redirect("/me", 303)


@blueprint.post("/signout")
def leave() -> ResponseReturnValue:
    sign_out()
    return redirect("/", 303)


@blueprint.get("/me")
def my_tables() -> str:
    site, me = current_site(), signed_in()
    with site.database.reading() as reading:
        lobbies = [
            {
                "table": table,
                "title": find_game(table.game).title,
                "invited": bool(seat and seat.standing != Standing.SEATED),
                "link": f"/me/tables/{table.id}"
                if table.organiser_id == me.id
                else seat_link(site, reading, seat),
            }
            for table, seat in _gathering(reading, me)
        ]
        live = overview(site, reading, seats_of(reading, me))
        over = overview(
            site, reading, seats_of(reading, me, col(Table.status) == TableStatus.FINISHED)
        )
        mine_to_watch = select(Seat).where(
            Seat.player_id == me.id, Seat.standing == Standing.MODERATOR
        )
        newest = mine_to_watch.order_by(col(Seat.id).desc()).limit(100)
        moderated = {
            seat.table_id: seat_link(site, reading, seat) for seat in reading.exec(newest).all()
        }
    return page("web/me.html", moderated=moderated, lobbies=lobbies, live=live, over=over)


def _gathering(reading: Session, me: Player) -> Sequence[tuple[Table, Seat]]:
    """The lobbies that the player organises or has a place in. An organiser may have no seat."""
    mine = and_(
        Seat.player_id == me.id, col(Seat.standing).not_in([Standing.DECLINED, Standing.MODERATOR])
    )
    # An OR across the join could use neither index, and would read every lobby of the site.
    theirs = union(
        select(Seat.table_id).where(mine), select(Table.id).where(Table.organiser_id == me.id)
    )
    # As an expression, or SQLite would choose the index on status and read them all too.
    in_lobby = type_coerce(Table.status, String).concat("") == TableStatus.LOBBY
    return reading.exec(
        select(Table, Seat)
        .outerjoin(Seat, and_(Seat.table_id == Table.id, mine))
        .where(col(Table.id).in_(theirs), in_lobby)
    ).all()


@blueprint.get("/me/settings")
def settings() -> str:
    return _settings_page(None)


def _settings_page(fault: str | None) -> str:
    me = signed_in()
    with current_site().database.reading() as reading:
        addresses = account.addresses_of(reading, me)
        stopped = reading.get(StoppedAddress, me.email)
    away = me.away_until if me.away_until and me.away_until > clock.now() else None
    return page(
        "web/settings.html",
        addresses=addresses,
        stopped=stopped,
        volumes=VOLUMES,
        away_until=clock.stamp(away) if away else None,
        news=get_flashed_messages(),
        fault=fault,
        typed=request.form,
    )


@blueprint.post("/me/settings")
def change_settings() -> ResponseReturnValue:
    try:
        flash(_change(signed_in(), request.form.get("do", ""), request.form.get("value", "")))
    except Refusal as refusal:
        return _settings_page(str(refusal)), 422
    return redirect("/me/settings", 303)


def _change(me: Player, what: str, value: str) -> str:
    site = current_site()
    if what in ("notify", "zone", "away", "back"):
        command = account.change(site, me, f"{what} {plain_text(value)}")
        return f'Sent to all your tables: "{command}". Any that refuses it will mail you.'
    if what == "add":
        signin.mail_proof(site, value, request.remote_addr or "", add_to=me)
        return "A link has been mailed to that address. Open it to finish."
    if what in ("use", "remove"):
        account.set_address(site, me, canonical(value), keep=what == "use")
        return "Your addresses are changed."
    if what == "resume":
        stopped_addresses.resume(site, me.email)
        return "Your mail is on again."
    if what == "replace":
        sign_in(account.replace_links(site, me))
        return "Your old links and reply addresses are dead. Each table is mailing you new ones."
    raise Refusal("There is no such setting.")


@blueprint.post("/me/delete")
def delete_account() -> ResponseReturnValue:
    me = signed_in()
    if canonical(request.form.get("value", "").strip()) != me.email:
        return _settings_page(
            "To delete your account, type the address that your mail goes to."
        ), 422
    account.delete_account(current_site(), me)
    session.clear()
    return page("web/message.html", title="Your account is deleted", text="Thank you for playing.")
