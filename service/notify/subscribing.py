"""Join and leave a mailing list, and tell a table's moderators what needs their eye."""

from collections.abc import Sequence
from datetime import timedelta

from sqlmodel import Session

from service.clock import Rate
from service.engine import Refusal, listing
from service.engine.game import AnyGame
from service.games import find_game
from service.inputs.addresses import mailbox_of
from service.notify.queue import Notice, queue
from service.notify.referrals import refer
from service.settings import Settings
from service.site import Site
from service.store.models import FollowedList, Outbox, Subscription, Table
from service.store.rate_limits import spend
from service.tables.followed_lists import (
    KEY_LENGTH,
    ListTerms,
    followed_at,
    lists_of,
    subscriber_address,
)
from service.tables.moderators import Trust
from service.tables.tokens import random_name

REQUEST = "list request"
_DAY = timedelta(days=1)
_CHANGES = Rate(10, _DAY)
# Other list servers take a command after a dash.
_PLUS_HOSTS = ("googlegroups.com", "groups.io")


def check_following(game: AnyGame, lists: Sequence[ListTerms], *, anonymous: bool) -> None:
    if lists and not game.capabilities.mailing_list:
        raise Refusal(f"A table of {game.title} can't follow a mailing list.")
    if lists and anonymous:
        raise Refusal("An anonymous table can't follow a list, whose posts show who is who.")
    if len({one.forum for one in lists}) < len(lists):
        raise Refusal("A table can follow one list for actions, and one for discussion.")
    if len({one.address for one in lists}) < len(lists):
        raise Refusal("One list can't be both for actions and for discussion.")


def follow(site: Site, session: Session, table: Table, terms: ListTerms) -> FollowedList:
    """It takes the place of any other list of that forum. Raises Refusal, changing nothing."""
    check_following(find_game(table.game, table.version), [terms], anonymous=table.anonymous)
    if site.settings.dns_resolver == "off":
        raise Refusal("This site checks no signatures, so it can't tell a list's posts from fakes.")
    if mailbox_of(terms.address) == mailbox_of(site.settings.address):
        raise Refusal("That is an address of this site, and not of a mailing list.")
    if not site.allows(session, {f"following:{table.id}": _CHANGES}):
        raise Refusal(f"A table's lists may be changed {_CHANGES.most} times a day.")
    for other in followed_at(session, table.id).values():
        if other.forum == terms.forum and other.address != terms.address:
            unfollow(site, session, table, other.address)
    known = (one for one in lists_of(session, table.id) if one.address == terms.address)
    followed = next(known, None) or FollowedList(
        key=random_name(KEY_LENGTH), table_id=table.id, **terms.model_dump()
    )
    followed.forum, followed.list_id, followed.signer = terms.forum, terms.list_id, terms.signer
    session.add(followed)
    if not terms.forum and table.list_address != terms.address:
        table.list_address, table.listed_event = terms.address, table.last_event
    if table.has_started:
        subscribe(site.settings, session, followed)
    return followed


def subscribe(settings: Settings, session: Session, followed: FollowedList) -> None:
    """It is asked again even of a list that has us, which may have dropped us unnoticed."""
    if followed.state != Subscription.JOINED:
        followed.state = Subscription.ASKED
    _send_command(settings, session, followed, "subscribe")


def unfollow(site: Site, session: Session, table: Table, address: str) -> None:
    lists = followed_at(session, table.id)
    if address not in lists:
        raise Refusal(
            f"The table does not follow {address}. It follows {listing(lists) or 'none'}."
        )
    lists[address].state = Subscription.LEAVING
    _send_command(site.settings, session, lists[address], "unsubscribe")
    if table.list_address == address:
        table.list_address = None


def _send_command(settings: Settings, session: Session, followed: FollowedList, verb: str) -> None:
    mark = "+" if followed.domain in _PLUS_HOSTS else "-"
    to = followed.address.replace("@", f"{mark}{verb}@")
    send_request(settings, session, followed, to, verb, verb)


def send_request(
    settings: Settings, session: Session, followed: FollowedList, to: str, subject: str, text: str
) -> None:
    notice = Notice(subject=subject, text=text, sender=subscriber_address(settings, followed))
    queue(settings, session, REQUEST, to, notice).table_id = followed.table_id


def announcement(followed: FollowedList) -> str:
    what = "talk, and never as actions" if followed.forum else "their mail to this table"
    return (
        f"Members' posts to {followed.address} count as {what}. "
        f"The table trusts the signature of {followed.signer} for that."
    )


def report(
    site: Site, session: Session, table_id: str, topic: str, text: str, *, most: int = 1
) -> None:
    """At `most` so many a day on one topic."""
    if not spend(session, {f"list news:{table_id}:{topic}": Rate(most, _DAY)}):
        return
    notice = Notice(subject=f"Table {table_id}: {topic}", text=text)
    refer(site, session, session.get_one(Table, table_id), notice, Trust.PLAYER)


def report_undelivered(site: Site, session: Session, mail: Outbox) -> None:
    """For any mail that has been given up. Only a request to a list is told of."""
    if mail.kind == REQUEST and mail.table_id:
        text = (
            f"My request to {mail.recipient} was not delivered ({mail.error}). If the list's "
            'address is wrong, send "follow" with the right one. Otherwise ask its owner to add '
            "the address that the console shows."
        )
        report(site, session, mail.table_id, "the list can't be reached", text, most=3)
