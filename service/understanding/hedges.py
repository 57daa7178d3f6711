"""Words that take a move back, put it off, suppose it or only report it.

A false alarm costs the writer one "yes", and a miss plays a move that was not meant, so these
lean towards the alarm.
"""

import re

from service.engine import CALLING_OFF, CORRECTING

_CLAUSE_START = r"(?:^|(?<=[.,;:!?(…–—-]))\s{0,3}(?:(?:oh|ah|but|or|ok|and|so),? )?"
_ALONE = r"(?=\s*(?:[.,!…]|$))"
_THAT = "(?:that|this|it)"
_ACTUALLY = "act[ua]+l+y"
_NO_ORDERS = (
    r"(?:take|beat|top|eat|match|answer|love|like|need\w*|saw|see|got|is|was|about|for|of|after"
    r"|with|at|just|not|complete|finish|play|imagine|fancy|try|enjoy\w*|deserved?|remember"
    r"|and|there's|that's|how's)"
)


def any_of(*anywhere: str, opening: tuple[str, ...] = ()) -> re.Pattern[str]:
    """Whole words, in any case, with or without apostrophes. The `opening` ones start a clause."""
    patterns = [rf"\b(?:{'|'.join(anywhere)})"]
    patterns += [f"{_CLAUSE_START}(?:{'|'.join(opening)})"] if opening else []
    either = rf"(?:{'|'.join(patterns)})(?!\w)".replace("'", "['’]?")
    return re.compile(either, re.IGNORECASE | re.MULTILINE)


TAKING_BACK = any_of(
    # Owning up to a slip.
    "w?h?oo+ps|my bad|typo|mis(?:read|typed|clicked|counted)|(?<!not a )(?<!no )mistake",
    "(?:is|was|that's) wrong|wrong (?:card|one|move|space|square|button|game|table|player|way)",
    # Putting something in its place.
    *CORRECTING,
    "instead(?! of)|or rather|i'd rather|better (?:yet|still|idea|not)|should (?:be|read|say)",
    r"same (?:card|move|but|target|victim)|other way|backwards|(?:change|switch) (?:\w+ )?to",
    # Calling it off.
    *CALLING_OFF,
    # A no, unless it is a ballot.
    f"{_ACTUALLY},? no|no,? (?:wait|sorry|{_ACTUALLY})",
    rf"(?<=\w )(?<!vote )(?<!voting )(?<! a )(?<!say )(?<!s )(?<!oh )no{_ALONE}",
    opening=(
        # An order about the move, whatever its verb: "Scrub that", "bin both of those".
        rf"(?!{_NO_ORDERS}\b)[a-z]+ (?:(?:both|all) of )?(?:that|those)"
        rf"(?:{_ALONE}|(?= (?:and|for)\b))",
        r"(?:ps:? )?(?:swap|switch|replace|skip|drop) (?:that|those)",
        f"{_ACTUALLY}|wait(?! (?:till|until|and see))",
        "(?:no|nah) (?:no|not|that|that's|i|i'll|i'm|it|it's|make|don't|let's|go|use|the|my)",
        f"(?:no+|nah|nope|hmm+|erm?|stop|don't|ignore|cancel|not (?:that|really|yet)){_ALONE}",
    ),
)

# Beside another card or space, these make it a correction.
MAY_CORRECT = any_of(
    "not|no|don't|won't|sorry|or|better|prefer|change|switch|rather|make|go with|use|mean",
    "swap|replace|in its place",
    _ACTUALLY,
)

REVERSING = any_of("other way|backwards|reversed?|swap (?:them|those)")

_LATER = (
    "(?:later|tonight|tomorrow|shortly|this evening|in the morning|in a bit|when i"
    "|(?:at|this|the) weekend|after (?:work|dinner|lunch))"
)
PUTTING_OFF = any_of(
    # A promise to move later, and not to move faster next time.
    "(?:send|make|give|decide|play|move|reply|answer|confirm|write|vote|look|respond|choose|follow)"
    rf"\b(?![^.!?\n]{{0,12}}\b(?:next|faster|quicker|sooner|again)\b)[^.!?\n]{{0,40}}\b{_LATER}",
    r"get back to you|(?:let me|need to|have to|will|i'll|time to|still) (?:think|ponder|mull)\w*",
    "sleep on it|haven't decided|undecided|not (?:yet )?(?:decided|final|my (?:move|answer|vote))",
    f"(?:don't|do not) (?:play|do|send|count|submit|process) (?:{_THAT}|anything)",
    "(?:move|answer|vote) (?:to follow|coming|will follow)|thinking (?:aloud|out loud)",
    "bear with me|give me (?:another|until|till|a (?:day|moment|minute|bit|while|few|couple))",
    "need (?:(?:more|some|a bit more) time|a (?:while|day|moment|think))|more (?:soon|later)",
    r"will (?:pick|choose|decide|move|confirm|write|send)\b[^.!?\n]{0,20}\b(?:then|again|by \w+)",
    "i'll (?:write again|confirm|let you know my)|confirmation",
    # Asking for it to wait.
    r"(?:not|nothing|don't \w+(?: \w+)?) (?:\w+ing |just )?yet",
    r"not (?:\w+ing )?(?:it |anything )?(?:until|till|before)",
    "(?:sit on|hold) it (?:until|till|for)|please wait|wait for my",
    "before (?:acting|anything|you (?:play|act|count|do)|i (?:commit|decide|try|choose))",
    r"draft|pencill?ed|provisional\w*|tentativ\w+|conditionals?|(?:only|just) (?:curious|asking)",
)

SUPPOSING = any_of(
    r"what if|only if|hypothetical\w*|for (?:example|instance)|e\.g",
    r"tempted|considering|(?:thinking|thought) (?:of|about)|wonder\w*|wish i|almost|nearly",
    "(?:should|could|would|might)(?:n't)?(?: have|'ve)|was (?:going to|about to|gon+a)",
    r"considered|intended|i wanted|(?:had )?planned|typed|only an? \w+ would",
    "(?:last|previous) (?:time|turn|round|game)|next (?:time|turn)|yesterday|earlier",
    r"quote|said|says|suggest(?:s|ed)|told|wrote|advi[sc]\w+|recommend\w*",
    opening=("if|unless|were i|suppose|supposing|assuming|provided|in case|otherwise|once",),
)

_WAVERING = any_of("might|maybe|perhaps")

# A question may propose something, or only ask.
PROPOSING = any_of(
    "(?:can|could|shall|may) (?:i|we|you)|(?:how|what) about|why not|would you|let's",
    "please|fancy|guess|anyone|want",
)
ASKING = any_of("what|why|how|when|who|which|whether|is|are|was|does|do|did|can|would|should|if")

# It says that what comes next is only an idea, even though it is a whole sentence.
_ONLY_AN_IDEA = any_of(
    r"what \w+ (?:would|might|should|could|was|did|said|played|sent)|what (?:if|about)",
    "(?:thinking|thought) (?:of|about) (?:this|the following|doing|playing)",
    r"(?:should|could|would) have (?:done|played|sent)|hypothetical\w*|an example|a draft",
    "(?:would|is) (?:this|the following) (?:be )?(?:legal|allowed|work|ok)",
)
_INTRODUCING = any_of(
    "(?:my|the|this) (?:move|turn|go|play|orders?|vote|bid|answer|choice|reply|pick|decision)",
    "here(?:'s)?|as follows|go with|i'll|i will|let's|move|orders",
    "anyway|ok|okay|right|so|now|finally|sorry|thanks|hi|hello|dear",
)
_CONDITION = any_of(
    "(?:but |and )?(?:only )?(?:if|unless|provided|assuming|as long as|in case)",
    "(?:otherwise|or|else|maybe|perhaps|possibly|would|was|is|could|might)(?![^?]*you)",
    "only|but (?:not|only|i'm not)|in the (?:end|event)|(?-i:but|because|and then)",
    # It goes on to say what the move is, and that is more than a remark on it.
    "(?:that|this)(?:'s| is| was| would)(?! (?:all|it|me|that|mine|for (?!once|when|if|next|later)"
    r"|my (?:turn|move|go|lot|vote|choice|answer|pick)|an? (?!no|joke|lie|example)|so |such |\w+ing"
    r"|the (?:best|only|last)|better|fun|hard|tough|close|easy|great|good|nice|quick|teach|show))",
)
_ASKING_ABOUT_IT = any_of(
    f"(?:is|would|will|does) {_THAT} (?:be |even )?(?:legal|allowed|work|wise|possible)",
    rf"what(?:'s| is| does| would| did) {_THAT}|(?:does|would|will|did) (?:that|this)(?=[^.!]*[?])",
    f"what {_THAT} (?:would|does|means)|(?:that|the|your) (?:example|sample)|that's a no",
    "(?<=, )that is(?=[.!])|explain",
    f"what do you think|thoughts(?=[?])|not sure (?:yet|though|about {_THAT})",
)


def frames(above: str) -> bool:
    """Whether this sentence may make the move below it a supposition or a report."""
    if _ONLY_AN_IDEA.search(above):
        return True
    if above.endswith((".", "!", "?")) and not above.endswith(".."):
        return False
    is_unexplained = above.endswith(":") and not _INTRODUCING.search(above)
    return bool(SUPPOSING.search(above) or _WAVERING.search(above) or is_unexplained)


def qualifies(below: str) -> bool:
    """Whether this sentence may put a condition on the move above it."""
    points_up = below.startswith(("^", "↑", "..", "…"))
    return points_up or bool(_CONDITION.match(below.lstrip("(.… ")) or doubts(below))


def doubts(sentence: str) -> bool:
    """Whether this sentence, anywhere after a move, asks about it."""
    return bool(_ASKING_ABOUT_IT.search(sentence))
