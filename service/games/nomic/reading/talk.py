"""What to make of a sentence that is none of the nomic's actions."""

from service.engine import Said
from service.games.nomic.reading import hedges, near_misses, secret_words, votes
from service.games.nomic.reading.actions import Clause
from service.games.nomic.reading.text_index import Page
from service.games.nomic.reading.wording import BULLET, LEAD, phrase

_SHOW = phrase(rf"{LEAD}show\b(?P<alone>~:?~$)?")
_LISTED = phrase(rf"~(?:{BULLET})?")
# The nomic has had its chance at these, and shares their words with other commands.
_SHARED = phrase(r"(?:withdraw #?\d{1,9}|object)[\s.!]*+")
_NO_VOTE = 'To vote, start with "I vote".'


def _is_loose_vote(rest: str) -> bool:
    numbered = any(map(str.isdecimal, rest))
    return numbered and any(pattern.fullmatch(rest.rstrip(" .")) for pattern, _ in votes.ITEMS)


def weigh(clause: Clause, doubt: str) -> Said:
    """`doubt` is the one that its surroundings would cast on an action."""
    page, start, end = clause.page, clause.start, clause.end
    typed, sentence = page.text[start:end], page.folded[start:end]
    rest = page.folded[clause.verb : end]
    shared = _SHARED.fullmatch(rest)
    if fault := near_misses.fault(rest, own=clause.own):
        doubt = doubt or hedges.of_tail(rest)
        return Said(typed, doubt=doubt, fault="" if doubt else fault)
    if _is_loose_vote(rest):
        return Said(typed, doubt=doubt or _NO_VOTE)
    ours = near_misses.VERB.match(rest) and not shared
    if hedges.has_action(sentence) and not shared:
        return Said(typed, doubt=doubt or hedges.cause(sentence, opens=bool(ours)))
    if ours:
        return Said(typed)
    return Said(typed, plain=True, doubt=doubt or hedges.of_plain(sentence))


def showing(page: Page, start: int, end: int) -> tuple[str, int] | None:
    """A "show" whose hands go on in the lines below, as one line, and where they end."""
    if not (show := _SHOW.match(page.folded, start, end)):
        return None
    first, hands = page.text[start:end], []
    while page.next("line", end) == end < page.next("paragraph", end):
        listed, stop = _LISTED.match(page.folded, end), page.next("line", end + 1)
        if not (listed and secret_words.is_hands(line := page.text[listed.end() : stop])):
            break
        hands.append(line)
        end = stop
    joint = " / " if show["alone"] is None else " "
    return (first + joint + " / ".join(hands), end) if hands else None
