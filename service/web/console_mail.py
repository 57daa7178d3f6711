"""The console's Mail pages: what the players sent, and what became of the mail to them."""

from flask import Blueprint, abort

from service.cases.arrivals import arrival_of
from service.moderation.evidence import PAGE
from service.rendering import render
from service.tables.files import sent_with
from service.web.context import current_site
from service.web.moderator import linked_evidence, page_asked

blueprint = Blueprint("console_mail", __name__, url_prefix="/s/<token>")


@blueprint.get("/post")
def mail_log(token: str) -> str:
    with current_site().database.reading() as session:
        evidence, page = linked_evidence(session, token), page_asked()
        attempts, outgoing = evidence.attempts(page), evidence.outgoing(page)
        return render(
            "console/post.html",
            token=token,
            evidence=evidence,
            attempts=attempts[:PAGE],
            outgoing=outgoing[:PAGE],
            page=page,
            more=max(len(attempts), len(outgoing)) > PAGE,
        )


@blueprint.get("/post/<int(min=1, max=9000000000000000000):inbox_id>")
def attempt(token: str, inbox_id: int) -> str:
    with current_site().database.reading() as session:
        evidence = linked_evidence(session, token)
        (row,) = evidence.attempts(inbox_id=inbox_id) or abort(404, "There is no such attempt.")
        return render(
            "console/attempt.html",
            token=token,
            evidence=evidence,
            row=row,
            arrival=arrival_of(evidence, row),
            files=sent_with(session, row.id),
        )
