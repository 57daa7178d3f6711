"""Why the words of an action may be no action."""

from service.engine import CALLING_OFF, CORRECTING
from service.games.nomic.reading.text_index import Page
from service.games.nomic.reading.wording import (
    AMOUNT,
    BULLET,
    CASE,
    GREETING,
    INTENT,
    LEAD,
    NAME,
    PROPOSAL,
    phrase,
)

CONDITIONAL = "It is conditional."
FUTURE = "It says what may or should be done, and does not do it."
QUESTION = "It is a question."
REPORTED = "It is quoted or reported."
RETRACTED = "It is taken back."
NEGATED = "It is negated."
DRAFT = "The mail calls it a draft, or only supposes it."
BURIED = "It does not start its sentence."
GOVERNED = "It may depend on the words that lead up to it."
SECOND_THOUGHTS = "Other words in the mail may take it back."
EXAMPLE = "The words round it may give it only as an example."
NO_VERB = 'It could be a tally. To be sure of a vote, start with "I vote".'
CORRECTED = "The words after it seem to change it."
BEHALF = "It is done for someone else, and I can act only for you."
NEAR_BEHALF = "The mail also acts for someone else, and this would be done as you."
QUEUED = 'A nomic keeps no moves for later. To do it now, send it without "next".'
# The writer is asked about these, which may well be meant. The others get only a warning.
ASKED = (CONDITIONAL, BURIED, GOVERNED, SECOND_THOUGHTS, NEAR_BEHALF, NO_VERB, EXAMPLE)
# These are meant too, though not as they stand.
MEANT = (*ASKED, CORRECTED, BEHALF)

_PROVISO = (
    r"unless|provided|providing|assuming|supposing|(?:as|so) long as|on (?:the )?condition"
    r"|conditional(?:ly)?|contingent|subject to|depending|in case|in the event|iff|except"
    r"|only (?:when|once|after|while|where|should)"
)
_IF = rf"\b(?:(?<!even[ ])(?<!\bas[ ])(?<!because[ ])(?<!since[ ])if|{_PROVISO})\b"
_RETRACTION = (
    rf"(?:(?:just|only|please|i'm|i am|i was|i) ){{0,2}}(?:{'|'.join(CALLING_OFF)})"
    r"(?=(?: (?:that|this|it|the above|all (?:of )?that|what i \w+))?~(?:[^\w\s]|$|\n))"
    r"|(?:not|no|psych|j/k)(?=~(?:[.!)]|$))|not really|or not|i (?:don't|didn't) mean (?:it|that)"
    r"|(?:that|this|the above) (?:was|is) (?:just |only )?(?:a joke|an example|a draft"
    r"|hypothetical)"
    r"|(?:that|this) (?:is not|isn't) (?:a|an|my) (?:real )?(?:vote|action)|(?:wait|actually),? no"
)
_CORRECTION = rf"(?:(?:on|i|i've|i have) )?(?!i mean\b(?!~\d))(?:{'|'.join(CORRECTING)})"
_REPORTING = r"\b(?:said|says?|saying|wrote|writes?|typed?|claim(?:s|ed)?|example|e\.g)\b"
_PAUSE = r"[\s,;:.…(—–-]*+"
_INTERJECTION = "but|and|though|however|well|actually|ok|oh|wait|oops|ha|haha"
_ASIDE = rf"{_PAUSE}(?:(?:{_INTERJECTION})\b{_PAUSE}){{0,3}}"

_CONDITION = phrase(_IF)
_REASON = phrase(rf"{_PAUSE}(?:because|since|as(?! (?:soon|long|of)\b))\b")
_TAILS = (
    (
        phrase(rf"{_ASIDE}(?:when|whenever|once|after|until|should|as soon as|pending)\b"),
        CONDITIONAL,
    ),
    (
        phrase(rf"{_ASIDE}(?:tomorrow|later|next|soon|maybe|perhaps|probably|not yet|as of)\b"),
        FUTURE,
    ),
    (
        phrase(rf"{_ASIDE}(?:(?:so |as )?(?:{NAME} )?{_REPORTING}|according to|for example)"),
        REPORTED,
    ),
    (phrase(r"~(?:is|was|would be|means) (?:what|how|the|an?|not)\b"), REPORTED),
)
_TAKEN_BACK = phrase(rf"[,;.…(—–-]~(?:{_RETRACTION})\b")
_NEXT_RETRACTS = phrase(rf"{_ASIDE}(?:no,~)?(?:{_RETRACTION})\b")
_CORRECTS = phrase(rf"[,;.…(—–-](?![\s:]*+[,;.…(—–-]){_ASIDE}(?:{_CORRECTION})\b")
_NEXT_CORRECTS = phrase(rf"{_ASIDE}(?:(?:no|sorry),~)?(?:{_CORRECTION})\b")
# Further down, a word as short as "No." is about something else.
LATER = phrase(
    rf"(?:^|(?<=[.!?(\n]))[ ]?(?:(?:{_INTERJECTION}|sorry|p\.?s)\b{_PAUSE}){{0,3}}(?!not?\b|or\b)"
    rf"(?:{_RETRACTION}|{_CORRECTION}|would (?:that|this|the above)(?: \w+)? (?:work|be legal))\b"
    r"|\b(?P<behalf>(?:do|did) (?:so|this|that|the above|all (?:of )?th\w+)|(?:that|this|the above)"
    r" (?:is|was)(?: done)?) on (?:behalf|\S++ behalf)"
)
_FOR_ANOTHER = phrase(
    r"\bon (?:behalf of (?!myself)|(?:[\w.-]{1,24}'s|h(?:is|er)|(?:th)?eir) behalf)"
    r"|\b(?:as (?:an? |the )?(?:agent|proxy|attorney) (?:for|of)|as \S{1,24}'s (?:agent|proxy)"
    r"|in \S{1,24}'s name|from \S{1,24}'s (?:account|balance)|^~acting for|i (?:hereby )?"
    r"(?:act for|cause \S{1,24} to))\b"
)
_POINTS_ON = phrase(r"\b(?:following|follows|below|rest)\b|:~\Z|behalf(?: of \S++)?\W*+\Z")
_DRAFTS = phrase(
    r"\b(?:here(?:'s| is| are)|this is|below is|follows is|following is|just|only) (?:\w++ ){0,3}"
    r"(?:draft|proto|mock-?up|dry run|hypothetical)s?\b|^\W*+(?:draft|proto)\b[^.]{0,60}(?::|\Z)"
    r"|\bnot (?:yet )?for real\b|\bno actions? (?:is|are) (?:\w++ )?(?:contained|taken|meant)"
    r"|\b(?:nothing|none of (?:this|the following))(?: \w++){0,3} is (?:an action|for real|meant)"
)
_NEXT_LIMITS = phrase(
    rf"{_ASIDE}(?:(?:that is|that's|i mean),? )?(?:{_PROVISO}|(?:only|not|just) if"
    r"|(?:this|that|these|it|the above|my votes?|all of (?:this|that))\b[^.!?\n]{0,40}?"
    r"\b(?:only (?:\w+ ){0,2}(?:if|when|once)|conditional|contingent|(?:void|valid|stands?|counts?"
    r"|applies|holds) (?:if|unless)))\b"
)
_NEXT_IF = phrase(rf"{_ASIDE}(?:(?:that is|that's|i mean),? )?if\b(?P<rest>[^.!?]{{0,200}})")
_MAIN_CLAUSE = phrase(r",~\w|\bthen\b|\w (?:i|we|you|it|that|they)(?:'ll|'d| will| would| can)\b")
_UNDOING = phrase(
    r"\b(?:that is\W*$|otherwise|ignore|disregard|void|retract|instead|anyway\W*$|of course\W*$)"
)

_SIDE = r"(?:for|against|present|yes|no|aye|nay)\b"
_ACTION = phrase(
    rf"\b(?:vote (?:{_SIDE}|(?:on )?{PROPOSAL}\d|as follows)|(?:change|retract) my vote"
    rf"|(?:i'?m|am) (?:\w+ )?voting {_SIDE}"
    rf"|endorse {NAME} on\b|(?:transfer|give|pay|award|fine|penali[sz]e) (?:(?!it\b){NAME} )?\d"
    rf"|transfer {AMOUNT}|call for (?:a )?judge?ment"
    r"|(?:submit|make) (?:the following|this) proposal"
    rf"|judge (?:{CASE}\d+ |it )?(?:true|false|irrelevant|insufficient|dismiss|paradoxical)"
    rf"|(?:support|object(?: to)?|perform) {INTENT}\d|(?:appeal|recuse|challenge) {CASE}\d"
    rf"|(?:close|withdraw|assign|correct) {PROPOSAL}\d|roll (?:\d*~d~\d|{AMOUNT} di)"
    r"|intend,? with|(?:join|leave) pooker|go (?:in)?active|deregister\b|leave the (?:game|nomic)"
    r"|propose~(?::|\{|(?:to )?(?:enact|amend|repeal|resolve|transmute|set|the following))"
    r"|i (?:hereby )?(?:endorse\b|propose\b"
    r"|(?:support|object|appeal)~(?:[.\"')`]|,?~if\b|$)))"
    rf"|(?-i:\b(?:FOR|AGAINST|PRESENT)\b~(?:#?\d|[.\n\"')`]|$)|\d:? (?:FOR|AGAINST|PRESENT)\b)"
)
_SECOND_OBJECT = phrase(
    rf"(?:\band|\bbut|[,;]) (?P<object>{_SIDE} (?:on )?{PROPOSAL}\d|{AMOUNT} (?:\w+ )?to\b"
    r"|[^\W\d]\S{0,23} \d{1,9}(?: \w+)?\W*+\Z)"
)
_CAUSES = (
    (_CONDITION, CONDITIONAL),
    (phrase(r"\b(?:not|never|cannot|nobody|refuse|dont|wont)\b|n't\b"), NEGATED),
    (phrase(rf"[\"`({{\[]|(?<!\w)'|{_REPORTING}"), REPORTED),
    (
        phrase(r"\b(?:will|would|might|may|shall|should|could|going|want|please|let'?s)\b|'ll|'d"),
        FUTURE,
    ),
)
_QUOTING = phrase(rf"{_REPORTING}|\b(?:like|such as)\W*+\Z|[\"`({{\[][^\"`)}}\]]*+\Z")
_PUT_OFF = phrase(
    rf"{LEAD}(?:i'?ll|i'd|will|would|shall|might|may|want to|(?:am|i'?m) going to|let'?s)\b"
)
_HARMLESS = phrase(
    rf"~(?:{GREETING}|{LEAD}(?:(?:do|take|perform) the following(?: actions?)?|act as follows"
    r"|(?:here (?:is|are) )?(?:my |some )?"
    r"(?:actions?|moves?|business|orders|judge?ment|verdict))~:"
    r"|(?:[\w\s]{1,30},~)?(?:please (?:take )?note|attn\.?(?:[ ]\w{1,24}){0,3})~:)~"
)
_SUPPOSES = phrase(
    rf"~(?:{BULLET})?(?:suppose|imagine|pretend|hypothetically|let's say|what if"
    r"|for (?:example|instance))\b"
)
_OPENS_CONDITION = phrase(rf"{LEAD}(?:if|when|once|should|{_PROVISO})\b")
_PROPOSING = phrase(r"\bi (?:hereby )?propose\b(?![^:]*+(?<=\?))[^:]*+:")
_SEQUEL = phrase(r"~(?:and )?then\b")
# As other games queue a move. "Next, vote" and "Next I vote" only put actions in order.
_QUEUES = phrase(rf"{LEAD}next\b(?!~,|~:?~i\b)")


def of_tail(tail: str) -> str:
    """The doubt that the rest of its sentence casts on an action."""
    if _CONDITION.search(tail):
        return CONDITIONAL
    if _TAKEN_BACK.search(tail):
        return RETRACTED
    if _CORRECTS.search(tail):
        return CORRECTED
    if _REASON.match(tail):
        return ""
    if "?" in tail:
        return QUESTION
    return next((doubt for pattern, doubt in _TAILS if pattern.match(tail)), "")


def of_sequel(page: Page, at: int) -> str:
    """The doubt that the next sentence casts on the one that ends here."""
    at = page.skip_space(at)
    following = page.folded[at : min(at + 300, page.next("paragraph", at))]
    if _NEXT_RETRACTS.match(following.partition("\n")[0]):
        return RETRACTED
    if _NEXT_CORRECTS.match(following):
        return CORRECTED
    if _NEXT_LIMITS.match(following):
        return CONDITIONAL
    found = _NEXT_IF.match(following)
    # With a main clause of its own, the "if" is about something else.
    if found and (_UNDOING.search(found["rest"]) or not _MAIN_CLAUSE.search(found["rest"])):
        return CONDITIONAL
    return ""


def of_forerunner(before: str, sentence: str) -> str:
    return CONDITIONAL if _SEQUEL.match(sentence) and _CONDITION.search(before) else ""


def of_the_rest(sentence: str) -> str:
    """The doubt that a sentence of talk casts on all that the mail says below it."""
    if _DRAFTS.search(sentence):
        return SECOND_THOUGHTS if "{" in sentence else DRAFT
    return BEHALF if is_for_another(sentence) and _POINTS_ON.search(sentence) else ""


def is_for_another(sentence: str) -> bool:
    return bool(_FOR_ANOTHER.search(sentence))


def of_opening(sentence: str) -> str:
    return QUEUED if _QUEUES.match(sentence) else ""


def second_object(remark: str) -> str:
    """Such as "and 3 points to west", which wants the verb before it once more."""
    return remark[found.start("object") :] if (found := _SECOND_OBJECT.search(remark)) else ""


def has_condition(words: str) -> bool:
    return bool(_CONDITION.search(words))


def outside_proposal(sentence: str) -> str:
    """What is proposed may say anything, and casts no doubt on the proposing."""
    return sentence[: found.end()] if (found := _PROPOSING.search(sentence)) else sentence


def has_action(sentence: str) -> bool:
    return bool(_ACTION.search(sentence))


def cause(words: str) -> str:
    """Why an action that stands in these words, or behind them, may not be one."""
    if words.rstrip().endswith("?"):
        return QUESTION
    return next((doubt for pattern, doubt in _CAUSES if pattern.search(words)), "")


def of_lead_in(before: str) -> str:
    """The doubt that the start of its sentence casts on an action."""
    if _SUPPOSES.match(before):
        return DRAFT
    if _QUOTING.search(before):
        return REPORTED
    return CONDITIONAL if _CONDITION.search(before) else GOVERNED


def of_plain(sentence: str) -> str:
    """The shared commands take "I will" for "I do", which a forum can't afford."""
    return FUTURE if _PUT_OFF.match(sentence) else ""


def governs(sentence: str) -> str:
    """The doubt that a sentence of talk casts on what it leads up to."""
    sentence = sentence.rstrip()
    if _OPENS_CONDITION.match(sentence) and not sentence.endswith((".", "!", "?")):
        return CONDITIONAL
    if _SUPPOSES.match(sentence):
        return DRAFT
    if sentence.endswith(":") and not _HARMLESS.fullmatch(sentence):
        return REPORTED if cause(sentence) in (REPORTED, FUTURE) else GOVERNED
    return ""
