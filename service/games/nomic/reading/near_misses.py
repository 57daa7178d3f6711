"""Sentences that plainly set out to be an action, and the form that each should have had."""

from service.games.nomic.reading.wording import AMOUNT, CASE, INTENT, NAME, PROPOSAL, phrase

_NOTHING = r"[\s.!]*+$"
_SIDE = r"(?:for|against|present|yes|no|aye|nay)\b"
_VOTE = 'vote FOR 301", with FOR, AGAINST or PRESENT, or "endorse NAME on 301'
_FORMS = (
    (rf"vote(?:{_NOTHING}| (?:\w+ ){{0,2}}{PROPOSAL}\d| (?:for|against)\d)|change my vote", _VOTE),
    (rf"endorse(?:{_NOTHING}| (?:\S+ ){{0,2}}{PROPOSAL}\d)", "endorse NAME on 301"),
    (r"retract (?:my )?vote", "retract vote 301"),
    (
        rf"transfer(?:{_NOTHING}| (?:{NAME} )?(?:-?\d|(?!an?\b){AMOUNT})| \w+ to\b)"
        rf"|pay (?:{NAME} )?-?\d|give (?:{NAME} )?-?[\d.]+ points?\b",
        "transfer 5 points to NAME",
    ),
    (rf"roll(?:{_NOTHING}| (?:\d|d\d|(?:\w+ )?dice\b))", 'roll 2d6", or "roll 2d6 for PURPOSE'),
    (
        rf"judge(?:{_NOTHING}| {CASE}\d)",
        'judge 2 TRUE because REASON", with TRUE, FALSE, IRRELEVANT, INSUFFICIENT, DISMISS or '
        'PARADOXICAL, or just "judge 2 TRUE',
    ),
    (rf"(?:appeal|overrule) {CASE}\d", "appeal 2 because REASON"),
    (rf"recuse (?:myself )?(?:from )?{CASE}\d", "recuse 2"),
    (r"challenge (?:act )?#?\d", "challenge 4 because REASON"),
    (
        rf"intend(?:{_NOTHING}|,? with(?:out)? (?:\S+ )?(?:support|object|consent|notice))",
        'intend with 2 support to ACTION", or "intend without 1 objection to ACTION',
    ),
    (rf"support {INTENT}\d+{_NOTHING}|support intent\b", "support 3"),
    (r"object (?:to )?intent\b", "object 3"),
    (rf"perform {INTENT}\d", "perform 3"),
    (rf"close(?:{_NOTHING}| {PROPOSAL}\d)", "close 301"),
    (r"withdraw (?:my )?proposal\b", "withdraw proposal 301"),
    (rf"assign {CASE}\d", "assign 2 to NAME because REASON"),
    (rf"correct {PROPOSAL}\d", "correct 301 NAME to AGAINST because REASON"),
    (rf"(?:penali[sz]e|fine) {NAME} (?:by )?\d", "penalise NAME 5 points because REASON"),
    (rf"award (?:{NAME} )?\d", "award NAME 5 points because REASON"),
)
_ATTEMPTS = [(phrase(pattern), form) for pattern, form in _FORMS]
_OWN_VOTE = phrase(rf"vote {_SIDE}")
# What no shared command starts with. Those that they share, such as "withdraw", are not here.
VERB = phrase(
    r"(?:vote|endorse|abstain|retract|transfer|give|pay|roll|call for|cfj|judge|recuse|appeal"
    r"|overrule|challenge|intend|support|object|perform|close|assign|correct|penali[sz]e|award"
    r"|propose|submit|deregister|change my|do so)\b"
)


def fault(rest: str, *, own: bool) -> str:
    """`rest` starts at the verb, and `own` says that "I" stood before it."""
    forms = [form for pattern, form in _ATTEMPTS if pattern.match(rest)]
    # One word with a full stop is as likely an exclamation: "Close."
    if not own and rest.strip().endswith((".", "!")) and len(rest.split()) == 1:
        return ""
    if own and _OWN_VOTE.match(rest):
        forms.append(_VOTE)
    return f'I can\'t make that out. The form is "{forms[0]}".' if forms else ""
