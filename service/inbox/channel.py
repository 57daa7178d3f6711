"""The ways by which input arrives. The rest of the service asks what one can do, not its name."""

from dataclasses import dataclass

from service.store.models import Inbox, InboxStatus, Via


@dataclass(frozen=True, kw_only=True)
class Channel:
    # It brings a message as a person wrote it. Otherwise it brings one command and nothing else.
    free_text: bool = False
    # It names a sender, who must be the seat's player. That lets it act for the whole account.
    names_sender: bool = False
    # Nobody is waiting for the outcome, so an answer must be queued.
    answered_later: bool = False
    # What a player calls the secret that it came by.
    token: str = "a link"


_CHANNELS = {
    Via.MAIL: Channel(
        free_text=True, names_sender=True, answered_later=True, token="a reply address"
    ),
    Via.LINK: Channel(),
    Via.ACCOUNT: Channel(),
    Via.OPERATOR: Channel(),
}


def channel_of(row: Inbox) -> Channel:
    """A row that the service has written for a player is one command, whatever its origin."""
    return Channel(answered_later=True) if row.errand else _CHANNELS[row.via]


def speaks_for_account(row: Inbox) -> bool:
    """A seat's link opens one seat, and must not reach the player's other tables."""
    return _CHANNELS[row.via].names_sender or row.errand == "confirmed"


def needs_queued_answer(row: Inbox) -> bool:
    """A row that is held needs the player's word, even if someone else is waiting for it."""
    return channel_of(row).answered_later or row.status == InboxStatus.HELD
