"""The plain text and the HTML of a mail."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from service.inputs.files import Upload
from service.mail.outbound.attaching import copy_of
from service.mail.outbound.buttons import GRAVE_ACTS, Links, readings_to_offer
from service.mail.outbound.html.environments import render_styled
from service.mail.outbound.html.fitting import Notes, cut_to_fit, whole_if_it_fits
from service.mail.outbound.html.notice_layout import sections
from service.mail.outbound.turn_updates import TurnUpdate
from service.mail.reading import CLOSING, OPENING
from service.notify.queue import Notice
from service.rendering import environment, render


@dataclass(frozen=True)
class Bodies:
    # It is always whole. Gmail's clip is a limit on the HTML.
    text: str
    html: str
    # A copy of the text, if the HTML is cut and says that one is attached.
    files: tuple[Upload, ...] = ()


def notice_parts(notice: Notice, links: Links | None = None, *, may_attach: bool = True) -> Bodies:
    """`links` are given if the notice can be answered for a seat."""
    context: dict[str, object] = {"notice": notice, "sections": sections(notice)}
    if links:
        context |= {"links": links, "readings": readings_to_offer(notice.suggestion, GRAVE_ACTS)}
    return _bodies("notice", None, context, may_attach=may_attach)


def letter_parts(
    letter: TurnUpdate,
    links: Links,
    signature: str,
    accept_link: str | None = None,
    *,
    may_attach: bool = True,
) -> Bodies:
    wording: Any = environment().get_template("wording.txt").module
    context = {
        "letter": letter,
        "position": letter.position,
        "links": links,
        "signature": signature,
        "accept_link": accept_link,
        # Both parts have these sentences, which are worded once.
        "standing": wording.standing(letter.position),
        "waiting": wording.waiting(letter.position),
        "always": wording.always(letter.position),
        "disputing_a_default": wording.disputing_a_default(letter.position, letter.news),
    }
    return _bodies("letter", letter.position.game, context, may_attach=may_attach)


def _bodies(kind: str, game: str | None, context: dict[str, object], *, may_attach: bool) -> Bodies:
    context |= {"opening": OPENING, "closing": CLOSING}
    text = render(f"mail/{kind}.txt", **context)
    marked = render_styled(f"mail/{kind}.html", game, **context)
    if html := whole_if_it_fits(marked):
        return Bodies(text, html)
    copy = copy_of(text) if may_attach else None
    note = partial(render_styled, "mail/cut_note.html", game, file=copy and copy.name)
    notes = Notes(
        banner=note(note="banner", has_page=bool(game)),
        cut_short=note(note="cut short"),
        left_out=lambda marks, count: note(note="left out", marks=marks, count=count),
    )
    return Bodies(text, cut_to_fit(marked, notes), (copy,) if copy else ())
