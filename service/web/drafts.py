"""A form with several boxes of text, each for a command of its own.

Its fields are those of a plain form, with a part's name and a dot in front: "north.verbatim".
Each field "draft" names the part of a box, and a button's field "press" names a part too.
Whichever button is pressed, every box that has changed is posted, so that none is lost.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from flask import abort, request
from werkzeug.datastructures import MultiDict

from service import clock
from service.engine import Refusal
from service.inbox.sent_form import SentForm
from service.inbox.submit import MAX_TYPED, POSTS, TooManyPosts, fingerprint, submit
from service.inputs.files import MOST_FILES, Upload, as_uploads
from service.inputs.plain_text import plain_text
from service.rendering import draft_mark
from service.store import contents
from service.store.models import Inbox, Seat, Via
from service.tables.files import file_for
from service.tables.tokens import redact
from service.web.after_post import MAX_MOVES, Unsent, era_of_page, nth_fingerprint
from service.web.context import current_site

Fields: TypeAlias = "MultiDict[str, str]"

_TOO_MANY = f"This link has had {POSTS.most} posts in a minute. Send it again in a minute."


@dataclass
class _Draft:
    # Empty if the box was emptied, and so its `undo` is all there is to do.
    move: str
    # The move that takes back what the box held when it was drawn.
    undo: str | None
    # The commitments of the files that it held and is to keep, and the files chosen for it.
    kept: list[str]
    chosen: list[tuple[str, bytes]]


@dataclass
class Post:
    """Each move is stored as a row of its own, in the order of the form."""

    seat: Seat
    first: str
    rows: list[Inbox] = field(default_factory=list)
    # The drafts that could not even be stored.
    turned_away: list[Unsent] = field(default_factory=list)
    # The query of the page that comes next.
    query: Fields = field(default_factory=MultiDict)

    def store(self, text: str, uploads: Sequence[Upload] = ()) -> None:
        site = current_site()
        if len(self.rows) == MAX_MOVES:
            raise Refusal(f"One press may make {MAX_MOVES} moves. Press again for the rest.")
        row = Inbox(
            table_id="",
            seat_id=self.seat.id,
            fingerprint=nth_fingerprint(self.first, len(self.rows)),
            received_at=clock.now(),
            via=Via.LINK,
            text=text,
            key=plain_text(request.form.get("key", "")[:100]) or None,
            page_era=era_of_page(),
            nonce=self.seat.nonce,
            capped=site.settings.rate_limits,
        )
        try:
            self.rows.append(submit(site, row, uploads=uploads))
        except TooManyPosts:
            raise Refusal(_TOO_MANY) from None


def has_drafts() -> bool:
    # Reading the form uses up the body, which a post of JSON still needs.
    return request.mimetype == "multipart/form-data" and "draft" in request.form


def post_drafts(seat: Seat) -> Post:
    """A button whose part has "alone" waits while there are drafts that its page has not shown."""
    parts: dict[str, Fields] = {}
    for name, value in request.form.items(multi=True):
        part, _, inner = name.rpartition(".")
        parts.setdefault(part, MultiDict()).add(inner, value)
    boxes = {name: parts.pop(name) for name in request.form.getlist("draft") if name in parts}
    pressed = parts.get(request.form.get("press") or ".", MultiDict())
    move = _move_in(pressed) if "move" in pressed else None
    drafts = [d for name, box in boxes.items() if (d := _changed(name, box))]
    # A second tap is a repeat. Going back and typing something else is not.
    post = Post(seat, fingerprint("link", repr([*request.form.lists()]), *_hashes(drafts)))
    for draft in drafts:
        if not (move and draft.undo == move):
            _store(post, draft)
    if pressed and (not move or (drafts and "alone" in pressed)):
        post.query["held"] = request.form["press"]
    elif move:
        post.store(move)
    _carry(post, parts)
    return post


def _move_in(part: Fields) -> str:
    return SentForm(part.to_dict(flat=False)).move()


def _changed(name: str, box: Fields) -> _Draft | None:
    """The field "was" is the mark of what the box held when it was drawn."""
    text, kept = box.get("verbatim", ""), box.getlist("keep")
    files = ((file.filename or "", file.read()) for file in request.files.getlist(f"{name}.files"))
    chosen = [(redact(called), content) for called, content in files if called or content]
    if not chosen and draft_mark(text, kept) == box.get("was", draft_mark("")):
        return None
    if "move" not in box:
        abort(400, 'Each draft needs a field "move".')
    is_emptied = "undo" in box and not (text.strip() or kept or chosen)
    move = "" if is_emptied else _move_in(box).replace("\r\n", "\n")
    return _Draft(move, box.get("undo"), kept, chosen)


def _hashes(drafts: Sequence[_Draft]) -> list[str]:
    return [name + Upload(name, data).sha256 for draft in drafts for name, data in draft.chosen]


def _store(post: Post, draft: _Draft) -> None:
    """The old text is taken back only once the new is stored."""
    try:
        if len(draft.move) > MAX_TYPED:
            raise Refusal(f"It has {len(draft.move):,} characters, which is too long. Shorten it.")
        if draft.move:
            kept = [_held(post.seat, commitment) for commitment in draft.kept[: MOST_FILES + 1]]
            post.store(draft.move, as_uploads([*kept, *draft.chosen]))
        if draft.undo:
            post.store(draft.undo)
    except Refusal as refusal:
        head, _, text = draft.move.partition("\n")
        post.turned_away.append(Unsent(head, text, str(refusal), draft.undo, bool(draft.chosen)))


def _held(seat: Seat, commitment: str) -> tuple[str, bytes]:
    """A browser can't choose a file again for its user, so the site sends its own copy."""
    with current_site().database.reading() as session:
        sent = file_for(session, seat.table_id, seat, plain_text(commitment))
        if not sent or sent.removed:
            raise Refusal("A file that it was to keep is not here. Untick that file.")
        return sent.name, b"".join(contents.chunks(session, sent.sha256))


def _carry(post: Post, parts: dict[str, Fields]) -> None:
    """What was chosen beside a button is shown again, so that the next press still has it."""
    post.query.update({"sent": post.first, "moves": str(len(post.rows))})
    for name, part in parts.items():
        for inner, value in part.items(multi=True):
            if value and inner.startswith("slot"):
                post.query.add(f"{name}.{inner}", value[:100])
