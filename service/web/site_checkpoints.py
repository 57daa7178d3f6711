"""The site's checkpoints, for witnesses. No answer holds anything of a private table."""

from typing import Any

from flask import Blueprint, Response, abort, request
from pydantic import BaseModel
from sqlmodel import Session, and_, col, func, select

from service.audit import merkle, site_tree
from service.audit.site_checkpoints import (
    Checkpoints,
    Commitments,
    Consistency,
    Heads,
    PublicTable,
    PublicTables,
    SiteCheckpoint,
    SiteKey,
)
from service.inputs.plain_text import plain_text
from service.rendering import render
from service.store.models import LogEntry, SiteLeaf, Table
from service.web.context import current_site
from service.web.spectators import public_table

# The most in one answer.
CHECKPOINTS, TABLES, HEADS, COMMITMENTS = 500, 500, 50, 2000
_ON_THE_PAGE = 7
_NUMBERED = "/checkpoints/<int(max=999999999):number>"

blueprint = Blueprint("site_checkpoints", __name__)


@blueprint.get("/checkpoints")
def page() -> str:
    site = current_site()
    with site.database.reading() as session:
        last = site_tree.latest_checkpoint(session)
        recent = site_tree.checkpoints(session, last.number - _ON_THE_PAGE) if last else []
        key, url = site.public_key(session), site.base_url(session)
    return render("web/site_checkpoints.html", recent=recent[::-1], key=key, url=url)


@blueprint.get("/checkpoints/key")
def key() -> Response:
    site = current_site()
    with site.database.reading() as session:
        return _json(SiteKey(key=site.public_key(session)))


@blueprint.get("/checkpoints/list")
def checkpoints() -> Response:
    with current_site().database.reading() as session:
        found = site_tree.checkpoints(session, _number("after"), CHECKPOINTS)
    return _json(Checkpoints(checkpoints=found))


@blueprint.get(f"{_NUMBERED}/consistency")
def consistency(number: int) -> Response:
    with current_site().database.reading() as session:
        new = _checkpoint(session, number)
        old = _checkpoint(session, _number("from", max(number - 1, 1)))
        if old.size > new.size:
            abort(400, '"from" must be the number of an earlier checkpoint.')
        path = site_tree.hashes_of(session, merkle.consistency_path(old.size, new.size))
    return _json(Consistency(path=path))


@blueprint.get(f"{_NUMBERED}/tables")
def tables(number: int) -> Response:
    last = (
        select(SiteLeaf.table_id, func.max(SiteLeaf.number).label("number"))
        .join(Table, col(Table.id) == SiteLeaf.table_id)
        .where(*_opened(number), Table.public, Table.seed != "")
        .where(SiteLeaf.table_id > plain_text(request.args.get("after", "")))
        .group_by(col(SiteLeaf.table_id))
        .order_by(col(SiteLeaf.table_id))
        .limit(TABLES)
        .subquery()
    )
    latest = (
        select(SiteLeaf.table_id, SiteLeaf.seq, LogEntry.hash)
        .join(last, and_(SiteLeaf.table_id == last.c.table_id, SiteLeaf.number == last.c.number))
        .outerjoin(LogEntry, site_tree.AT_THE_HEAD)
        .order_by(col(SiteLeaf.table_id))
    )
    with current_site().database.reading() as session:
        _checkpoint(session, number)
        found = [
            PublicTable(table=id_, seq=seq, hash=now) for id_, seq, now in session.exec(latest)
        ]
    return _json(PublicTables(tables=found))


@blueprint.get(f"{_NUMBERED}/tables/<table_id>/heads")
def heads(number: int, table_id: str) -> Response:
    wanted = *_opened(number), col(SiteLeaf.number) > _number("after")
    with current_site().database.reading() as session:
        table = public_table(session, table_id)
        return _json(Heads(heads=list(site_tree.heads(session, table.id, *wanted, most=HEADS))))


@blueprint.get(f"{_NUMBERED}/tables/<table_id>/commitments")
def commitments(number: int, table_id: str) -> Response:
    with current_site().database.reading() as session:
        table = public_table(session, table_id)
        _checkpoint(session, number)
        # Past the signed head, polling would show when each hidden entry was made.
        head = select(func.max(SiteLeaf.seq)).where(SiteLeaf.table_id == table.id, *_opened(number))
        signed = col(LogEntry.seq).between(_number("after") + 1, session.exec(head).one() or 0)
        found = select(LogEntry.commitment).where(LogEntry.table_id == table.id, signed)
        found = found.order_by(col(LogEntry.seq)).limit(COMMITMENTS)
        return _json(Commitments(commitments=list(session.exec(found))))


def _opened(number: int) -> tuple[Any, ...]:
    return col(SiteLeaf.public), col(SiteLeaf.number) <= number


def _checkpoint(session: Session, number: int) -> SiteCheckpoint:
    return site_tree.checkpoint(session, number) or abort(404, f"There is no checkpoint {number}.")


def _number(name: str, default: int = 0) -> int:
    typed = request.args.get(name, str(default))
    if not (typed.isdecimal() and len(typed) < 10):
        abort(400, f'"{name}" must be a whole number of up to nine digits.')
    return int(typed)


def _json(answer: BaseModel) -> Response:
    return Response(answer.model_dump_json(), mimetype="application/json")
