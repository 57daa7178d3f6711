"""Checks of the settings, the database and the broker."""

from urllib.parse import urlsplit

from sqlmodel import col, func, select

from service import clock
from service.audit.files import bytes_kept, tables_short_of_content
from service.deadlines import outages
from service.doctor.fault import Advice, Fault
from service.engine import counted
from service.inputs.files import describe_size
from service.moderation.matters import matters_for_staff
from service.ops import safety_checks
from service.settings import BadSetting, is_loopback
from service.site import Site
from service.store.models import Outbox, OutboxStatus, StoppedAddress, Table, TableStatus
from service.tables.staff import reachable_staff


def check_settings(site: Site) -> str:
    settings = site.settings
    try:
        safety_checks.check(settings, split=bool(settings.redis_url))
    except BadSetting as error:
        raise Fault(str(error)) from error
    with site.database.reading() as session:
        url = site.base_url(session)
    is_remote = settings.relay and not is_loopback(settings.relay.hostname or "")
    if is_remote and settings.domain == "localhost":
        raise Fault("Nobody can reply to an address at localhost. Set TURNPOST_ADDRESS.")
    if settings.relay and is_loopback(urlsplit(url).hostname or ""):
        fault = f"Links start with {url}, which only this machine can open."
        if is_remote:
            raise Fault(f"{fault} Set TURNPOST_BASE_URL.")
        if settings.domain != "localhost":
            raise Advice(f"{fault} If the relay passes mail on, set TURNPOST_BASE_URL.")
    return f"mail is from {settings.address}, and links start with {url}."


def check_database(site: Site) -> str:
    with site.database.reading() as session:
        halted = session.exec(
            select(Table.id).where(Table.status == TableStatus.HALTED).limit(10)
        ).all()
        failed = session.exec(
            select(func.count()).where(col(Outbox.status) == OutboxStatus.FAILED)
        ).one()
        stopped = session.exec(select(func.count()).select_from(StoppedAddress)).one()
    if halted:
        raise Fault(
            f"Halted: {', '.join(halted)}. See the worker's log, then: turnpost retry TABLE"
        )
    trouble = f" {failed} mails failed and {stopped} addresses are stopped: see turnpost outbox."
    return f"{site.database.engine.name} is up to date.{trouble if failed or stopped else ''}"


def check_staff(site: Site) -> str:
    with site.database.reading() as session:
        staff, matters = reachable_staff(site.settings, session), matters_for_staff(session)
    waiting = f"Waiting for the staff: {counted(len(matters), 'matter')}. See turnpost queue."
    if not staff:
        fault = "No mail reaches the staff" if site.settings.staff else "No staff are named"
        raise Advice(
            f"{fault}, so a table with no moderator may have nobody who can act. Set "
            f"TURNPOST_STAFF.{f' {waiting}' if matters else ''}"
        )
    return f"{', '.join(staff)} can act at any table.{f' {waiting}' if matters else ''}"


def check_files(site: Site) -> str:
    with site.database.reading() as session:
        short, kept = tables_short_of_content(session), bytes_kept(session)
    if short:
        raise Fault(
            f"Content is missing at {', '.join(short)}. turnpost audit names the entries. "
            "Sending the same file again mends it."
        )
    return f"{describe_size(kept)} are kept."


def check_pulse(site: Site) -> str:
    with site.database.reading() as session:
        silent = outages.silent_sources(site.settings, session, clock.now())
    if silent:
        since = ", ".join(f"{pulse.source} since {clock.stamp(pulse.at)}" for pulse in silent)
        raise Fault(f"Deadlines are on hold, because these are silent: {since}. Start them.")
    return "no outage holds the deadlines."
