"""What a game may ask of the service beyond turns, and the types that go with it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from service.engine.dealer import Paper


@dataclass(frozen=True, kw_only=True)
class Capabilities:
    """A game declares any of these, alone or together. The service never asks which game it is."""

    # The game's `read` and `post` work through mail, quotes included, and its talk is published.
    # Such mail has no standing orders, since "Next, ..." is ordinary talk there.
    reads_prose: bool = False
    # The game's `hear` is called when a seat talks, so talk counts as a step of the game.
    hears_talk: bool = False
    # The game's `lookups` are offered as commands and as pages.
    has_archive: bool = False
    # Public events may be copied to a mailing list.
    mailing_list: bool = False
    # Members act whenever they like. No bot minds a silent seat, no timer waits for someone who
    # is away, and nobody is mailed about what they have just done on their page.
    acts_any_time: bool = False
    # Someone who has left may join again with "back", unless a moderator removed them.
    members_return: bool = False
    # The players change the rules, so pauses and draws are not the service's to offer.
    governs_itself: bool = False
    # Players may bring cards out, or put them away, after the deal.
    stocks_in_play: bool = False
    # "draw" is a move of the game, so a drawn game is offered only in more words than that.
    draws_cards: bool = False
    # The game's `preview` shows an organiser how the options were read.
    previews: bool = False
    # The form for a new table takes a nomic's preset, ruleset, members and balances.
    imports_nomic: bool = False
    # The game's `bot` only stands in for a seat, so its moves are not shown to people as examples.
    bot_gives_no_advice: bool = False
    # It makes no sense against bots, so it has no practice games.
    needs_people: bool = False

    @property
    def gives_advice(self) -> bool:
        """Where the players make the rules, no bot knows what is sensible."""
        return not (self.bot_gives_no_advice or self.governs_itself)


class Archive(Protocol):
    """What the rules have filed. They never read it back, so its size costs a move nothing."""

    def papers(self, shelf: str, name: str | None = None) -> Sequence[Paper]:
        """Oldest first."""

    def latest(self, shelf: str, words: str, limit: int) -> Sequence[Sequence[Paper]]:
        """The papers of each of the newest names. Each of the words is in one of its papers."""


@dataclass(frozen=True)
class Said:
    """A stretch of a message, and what the game makes of it.

    With no `commands` it is talk, unless it is `plain` and turns out to be a command.
    """

    typed: str
    # The actions that it stands for, worded as the game's commands.
    commands: Sequence[str] = ()
    # It is none of the game's own phrases, but may be a command that all tables share.
    plain: bool = False
    # Why it is not acted on, though it has the words of an action. It is still talk.
    doubt: str = ""
    # Why an action that was clearly meant can't be made out. It is refused, and is not talk.
    fault: str = ""
    # Whether a sentence with `commands` says more than they do, and so is talk as well.
    remark: bool = False
    # Whether it might give away a secret. None of such a message's talk is published.
    sensitive: bool = False
    # The white space that parts it from the talk before it.
    gap: str = " "
    # Readings to put to the writer, likeliest first. Each is one or more commands.
    # Beside `commands`, they are for a mail, and a link still plays the commands at once.
    likely: Sequence[Sequence[str]] = ()
    # What the first of those would come to, such as a proposal's diff. It is shown with them.
    preview: str = ""
    # If it sets out to be a public action: its words, for the game to `flag` unless that is done.
    attempt: str = ""
    # Where the game has no reading: words to rank against the commands on offer. Each is one
    # action, and starts at its verb.
    gists: Sequence[str] = ()
    # Whether its readings may leave out a condition. Then only its writer is offered them.
    conditional: bool = False
    # Where the `gists` stand in for another seat's words: that seat, and what goes before a
    # reading of them to make the writer's command.
    on_behalf: tuple[str, str] | None = None


@dataclass(frozen=True)
class FollowUp:
    """What becomes of the attempts in a message that were flagged."""

    # For their writer: what happens if they do nothing.
    notice: str = ""
    # By an attempt's words: the command with which its writer drops it.
    dismissals: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Lookup:
    """A question to the archive: a command by mail, and a page.

    `find` takes what was typed after the verb, and gives the context for the game's templates
    `archive/TEMPLATE.txt` and `.html`. It raises Refusal if there is no such thing.
    """

    verb: str
    help: str
    find: Callable[[Archive, str], Mapping[str, Any]]
    template: str
    # What may be typed after the verb, as help and forms name it.
    blank: str = ""
    # Whether anyone may open the page, even at a table that is not public.
    open_to_all: bool = False
