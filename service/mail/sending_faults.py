"""Tell the operator that the site's own sending is at fault, and what to mend."""

import logging

from sqlmodel import Session, col, func, select

from service.mail.reading.blame import Cause
from service.notify.alerts import alert
from service.notify.queue import Notice
from service.site import Site
from service.store.models import Outbox, OutboxStatus

ADVICE = {
    Cause.LIMIT: "The provider's limit on sending has been reached. Set TURNPOST_SEND_RATE below "
    "it, or have it raised.",
    Cause.LOGIN: "A server won't relay for the site, or wants a login or TLS. Check the scheme, "
    "the user and any password in TURNPOST_RELAY_URL.",
    Cause.FROM_ADDRESS: "The site may not send from its address. Check that TURNPOST_ADDRESS "
    "exists and is verified at the provider, and that the account has left any sandbox.",
    Cause.DNS: "The site's mail fails a check of its DNS records: SPF, DKIM, DMARC or the relay's "
    "reverse DNS. turnpost doctor says what to publish.",
    Cause.BLOCKED: "The relay or the site's account is on a block list. Ask to be taken off it, as "
    "the reply describes, or send through another relay.",
    Cause.SIZE: "A mail is too large for a server. Raise the relay's limit on size to 10 MB.",
    Cause.CONTENT: "A mail was refused as spam, or for what it holds. Check the DNS records with "
    "turnpost doctor, and ask the player to add the site's address to their contacts.",
    Cause.UNKNOWN: "Turnpost can't tell why a mail was refused. Read the reply. If it means that "
    "the address is dead, run: turnpost outbox --stop ADDRESS",
}
TRY_NOW = "Once it is mended, this sends the waiting mail at once: turnpost outbox --retry"
_IS_KEPT = (
    col(Outbox.status).in_([OutboxStatus.QUEUED, OutboxStatus.SENDING]),
    col(Outbox.fault).is_not(None),
)

log = logging.getLogger(__name__)


def tell_operator(site: Site, session: Session, cause: Cause, row: Outbox) -> None:
    text = (
        f"A mail to {row.recipient} was not delivered. The reply was:\n\n    {row.error}\n\n"
        f"{ADVICE[cause]}\n\nNo address has been stopped. The mail is tried again, and the "
        f"deadlines that it asks about wait for it. {TRY_NOW}"
    )
    if alert(site, session, cause, Notice(subject="Turnpost's mail is being refused", text=text)):
        reply = str(row.error).rstrip(".")
        log.error("Mail %s was not delivered: %s. %s", row.id, reply, ADVICE[cause])


def kept_mail(session: Session) -> dict[str, int]:
    """How many mails wait, by cause."""
    counts = select(Outbox.fault, func.count()).where(*_IS_KEPT).group_by(col(Outbox.fault))
    return {str(fault): count for fault, count in session.exec(counts)}


def describe_faults(session: Session) -> list[str]:
    described = []
    for fault, count in kept_mail(session).items():
        newest = select(Outbox.recipient, Outbox.error).where(*_IS_KEPT, Outbox.fault == fault)
        for recipient, error in session.exec(newest.order_by(col(Outbox.id).desc()).limit(1)):
            mails = "1 mail waits" if count == 1 else f"{count:,} mails wait"
            described.append(f'{mails}. For {recipient}: "{error}". {ADVICE[Cause(fault)]}')
    return described
