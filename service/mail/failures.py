"""What follows when a mail is refused or bounces: stop its address, or keep it and try again."""

import re
from datetime import timedelta

from sqlmodel import Session

from service import clock
from service.deadlines.extensions import LONGEST_HOLD, request_deadline_check_in
from service.mail.invitation_fates import report_invitation
from service.mail.reading.blame import ABOUT_ONE_MAIL, Blame, Cause
from service.mail.sending_faults import tell_operator
from service.mail.stopped_addresses import report_failure, report_waiting, stop
from service.notify.delivery import as_error, pause_after
from service.notify.subscribing import report_undelivered
from service.site import Site
from service.store.models import Outbox, OutboxStatus

# As long as mail servers try. A fault of the whole site gets longer, since it can be mended.
TRIED_FOR = timedelta(days=5)
# Each bounce costs a sending and some of the site's good name, so these pauses are long.
_AFTER_A_BOUNCE = timedelta(minutes=10), timedelta(hours=6)
_LONGEST_AFTER_A_FAULT = timedelta(hours=1)
_WORTH_TELLING = timedelta(days=1)


def take_refusal(site: Site, session: Session, row: Outbox, cause: Cause, reason: str) -> None:
    """The relay has not taken the mail."""
    row.error, cause = as_error(reason), _about_whom(site, row, cause, reason)
    if cause.blame == Blame.ADDRESS:
        row.status, row.due = OutboxStatus.FAILED, None
        _stop_address(site, session, row)
    elif cause.blame == Blame.LATER:
        row.status, row.due = OutboxStatus.QUEUED, clock.now() + pause_after(row.attempts)
    else:
        _keep(site, session, row, cause, pause_after(row.attempts, _LONGEST_AFTER_A_FAULT))


def take_bounce(site: Site, session: Session, row: Outbox, cause: Cause, reason: str) -> None:
    """The relay took the mail, and it has since been given up."""
    cause = _about_whom(site, row, cause, reason)
    if cause.blame == Blame.ADDRESS:
        row.status, row.due, row.error = OutboxStatus.BOUNCED, None, as_error(reason)
        _stop_address(site, session, row)
        return
    if row.status not in (OutboxStatus.SENT, OutboxStatus.SENDING):
        # One failure can be reported both by mail and by an event.
        return
    row.error, (shortest, longest) = as_error(reason), _AFTER_A_BOUNCE
    pause = min(max(_age(row), shortest), longest)
    if cause.blame == Blame.SENDER:
        # To a deadline it has now never left, and so the deadline waits for it.
        row.sent_at = None
        # The relay has let the site in, so a server that won't relay may be the recipient's.
        _keep(site, session, row, Cause.UNKNOWN if cause == Cause.LOGIN else cause, pause)
    elif row.letter and _age(row) < TRIED_FOR:
        # It still counts as sent, or an abandoned mailbox that is full would hold up its games.
        row.sent_at = row.sent_at or clock.now()
        row.status, row.due = OutboxStatus.QUEUED, clock.now() + pause
    else:
        row.status, row.due = OutboxStatus.BOUNCED, None
        report_failure(site, session, row, row.error)
    report_invitation(site, session, row)


def take_warning(site: Site, session: Session, row: Outbox, cause: Cause, reason: str) -> None:
    """The mail is late, and the relay is still trying."""
    if row.status != OutboxStatus.SENT:
        return
    row.error = as_error(reason)
    if cause.blame == Blame.SENDER and cause != Cause.UNKNOWN and _age(row) < TRIED_FOR:
        tell_operator(site, session, cause, row)
        # It had not arrived by now, so that much time is given back.
        row.sent_at = clock.now()
        if row.table_id:
            request_deadline_check_in(session, row.table_id)


def give_up(site: Site, session: Session, row: Outbox, reason: str) -> None:
    row.status, row.due, row.error = OutboxStatus.FAILED, None, as_error(reason)
    report_failure(site, session, row, row.error)
    report_undelivered(site, session, row)
    report_invitation(site, session, row)


def _stop_address(site: Site, session: Session, row: Outbox) -> None:
    stop(site, session, row.recipient, "bounce", row.error or "")
    report_undelivered(site, session, row)
    report_invitation(site, session, row)


def _about_whom(site: Site, row: Outbox, cause: Cause, reason: str) -> Cause:
    """A server that checks the sender's address may call that one unknown, in the usual words."""
    named = re.findall(r"[\w.+-]+(?:@[\w.-]*\w)?", reason.lower())
    is_ours = site.settings.address in named and row.recipient not in named
    return Cause.FROM_ADDRESS if cause == Cause.DEAD and is_ours else cause


def _keep(site: Site, session: Session, row: Outbox, cause: Cause, pause: timedelta) -> None:
    row.fault, one_mail = cause, cause in ABOUT_ONE_MAIL
    tell_operator(site, session, cause, row)
    if not row.letter or _age(row) >= (TRIED_FOR if one_mail else LONGEST_HOLD):
        give_up(site, session, row, row.error or "")
        return
    row.status, row.due = OutboxStatus.QUEUED, clock.now() + pause
    # A fault of the whole site is the operator's news, and would flood every moderator.
    if one_mail or _age(row) >= _WORTH_TELLING:
        report_waiting(site, session, row)


def _age(row: Outbox) -> timedelta:
    return clock.now() - row.queued_at
