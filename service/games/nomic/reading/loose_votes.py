"""Words that may be a vote, and may as well be an opinion. They are only ever asked about."""

from service.engine import Refusal
from service.games.nomic.reading.context import MOST_ASKED, Scene
from service.games.nomic.reading.wording import NUMBERS, PROPOSAL, numbers, phrase

DOUBT = 'It could be only talk. To be sure of a vote, start with "I vote".'

_TONE = r"[\U0001f3fb-\U0001f3ff\ufe0f]?"
_STANCE = (
    r"(?:(?:ok|okay|sorry|well|and|but),? )?(?:(?:i'?m|i am) )?(?:voting )?"
    rf"(?:(?P<for>(?:for|yes|yeah|yep|yup|aye|yea|in favou?r|\+1)\b|👍{_TONE})"
    rf"|(?P<against>(?:against|no|nope|nah|nay|opposed|-1)\b|👎{_TONE})"
    r"|(?P<present>(?:present|abstaining)\b))"
)
_POLITE = r"(?:[\s,.!]++(?:sorry|thanks|please|too|obviously|of course|from me|for me)\b){0,2}"
_END = rf"{_POLITE}[^\w?]*+"
_NAMED = phrase(
    rf"{_STANCE} (?:(?:on|to|for|of) )?(?:{PROPOSAL}(?P<numbers>{NUMBERS})"
    rf"|(?P<all>all(?: of them| (?:of )?(?:the )?proposals)|them all|both(?: of them)?)){_END}"
)
_BARE = phrase(rf"{_STANCE}(?: (?:it|this|this one))?{_END}")
# This takes a side whatever else the reply says, and may follow a remark that sets no condition.
_DECLARED = phrase(
    r"(?:(?![^,]{0,60}\b(?:if|unless|when|once|provided)\b)[^,?\"]{1,60}?(?:,| [—–-]) (?:so )?)?"
    r"(?:i'?m|i am) (?:(?:all|very much|strongly|definitely|totally) )?"
    r"(?:(?P<for>for(?= (?:it|this))|in favou?r(?: of)?)|(?P<against>against|opposed(?: to)?)"
    rf"|(?P<present>abstaining))(?: (?:it|this|this one))?{_END}"
)
_LONGEST = 200


def readings(sentence: str, scene: Scene, *, is_whole_reply: bool) -> list[list[str]]:
    if len(sentence) > _LONGEST:
        return []
    forms = (_NAMED, _DECLARED, _BARE) if is_whole_reply else (_NAMED, _DECLARED)
    if not (found := next(filter(None, (form.fullmatch(sentence) for form in forms)), None)):
        return []
    side = next(side for side in ("for", "against", "present") if found[side])
    mine = [proposal.number for proposal in scene.view.proposals if proposal.may_vote]
    if found.re is not _NAMED:
        return [[f"vote {side} {number}"] for number in scene.shown(mine)[:MOST_ASKED]]
    try:
        meant = numbers(found["numbers"]) if found["numbers"] else scene.seen(mine)
    except Refusal:
        return []
    is_miscounted = (found["all"] or "").lower().startswith("both") and len(meant) != 2
    if is_miscounted or set(meant).isdisjoint(mine):
        return []
    return [[f"vote {side} {number}" for number in meant if number in mine]]
