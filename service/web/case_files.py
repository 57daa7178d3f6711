"""Download the case file of a dispute."""

import threading
from collections import deque
from datetime import datetime, timedelta

from flask import Blueprint, Response, abort, current_app

from service import clock
from service.cases.case_file import NoSuchDispute, TooLong, case_file
from service.clock import Rate
from service.store.models import Standing
from service.web.context import current_site, linked_seat

_DOWNLOADS = Rate(20, timedelta(hours=1))

blueprint = Blueprint("case_files", __name__)
blueprint.record_once(lambda state: state.app.extensions.update(downloads=_Downloads()))


class _Downloads:
    """They are counted in memory, because only a POST may write to the database."""

    def __init__(self) -> None:
        self._lock, self._recent = threading.Lock(), deque[tuple[datetime, int]]()

    def allows(self, seat_id: int) -> bool:
        now = clock.now()
        with self._lock:
            while self._recent and self._recent[0][0] <= now - _DOWNLOADS.period:
                self._recent.popleft()
            if sum(whose == seat_id for _, whose in self._recent) >= _DOWNLOADS.most:
                return False
            self._recent.append((now, seat_id))
            return True


@blueprint.get("/s/<token>/disputes/<int(max=2000000000):seq>/case-file")
def download(token: str, seq: int) -> Response:
    site = current_site()
    with site.database.reading() as session:
        seat = linked_seat(session, token)
    if seat.standing not in (Standing.SEATED, Standing.MODERATOR):
        abort(403, "A case file is for the table's players and moderators.")
    if site.settings.rate_limits and not current_app.extensions["downloads"].allows(seat.id):
        abort(429, f"You may download {_DOWNLOADS.most} case files an hour. Try again later.")
    try:
        file = case_file(site, seat, seq)
    except NoSuchDispute as refusal:
        abort(404, str(refusal))
    except TooLong as refusal:
        abort(413, str(refusal))
    disposition = f"attachment; filename=turnpost-{seat.table_id}-dispute-{seq}.html"
    return Response(file, mimetype="text/html", headers={"Content-Disposition": disposition})
