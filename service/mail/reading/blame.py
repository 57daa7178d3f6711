"""Says who is to blame for a failed mail, from a relay's reply, a bounce or a provider's event.

Servers use their codes loosely, so words count first. An address is called dead only on evidence,
since that stops a player's mail.
"""

import re
from enum import StrEnum, auto


class Blame(StrEnum):
    # The address is dead.
    ADDRESS = auto()
    # The recipient's side can't take mail for now.
    LATER = auto()
    # The site's own sending is at fault, or nobody can tell.
    SENDER = auto()


class Cause(StrEnum):
    """Those that blame the sender are stored, and are labels of a metric."""

    DEAD = auto()
    UNAVAILABLE = auto()
    LIMIT = auto()
    LOGIN = auto()
    FROM_ADDRESS = auto()
    DNS = auto()
    BLOCKED = auto()
    SIZE = auto()
    CONTENT = auto()
    UNKNOWN = auto()

    @property
    def blame(self) -> Blame:
        return {Cause.DEAD: Blame.ADDRESS, Cause.UNAVAILABLE: Blame.LATER}.get(self, Blame.SENDER)


# Another mail to the same address may well get through.
ABOUT_ONE_MAIL = (Cause.SIZE, Cause.CONTENT, Cause.UNKNOWN)

STATUS = re.compile(r"(?<![\w.])([45]\.[0-7]\.\d{1,3})(?!\.?\d)")
SMTP_CODE = re.compile(
    r"(?:^|[:;<(\[] ?|error |answered )(4[235]\d|5[0-7]\d)(?:[ :-](?!\d{3})|$)", re.MULTILINE
)
_BLOCK_LISTS = r"spamhaus|spamcop|barracudacentral|sorbs|uceprotect"
# A name such as spam@example.org says nothing. Nor does what Cisco's servers put before any reply.
_NOISE = re.compile(
    rf"(?<!\S)(?!\S*(?:{_BLOCK_LISTS}))(?:\S*@[\w.-]+|\S*://\S*|[a-z][\w-]*(?:\.[a-z][\w-]+){{2,}})"
    r"|unknown address error"
)
# A reply of several lines repeats its codes, even in the middle of a phrase.
_REPEATED_CODES = re.compile(r"(?<=\S) [45]\d\d[ -][45]\.\d\.\d{1,3}(?= )")
_PERSON = r"(?:user|recipient|address|mailbox|account|alias|local.part)"

# The first that matches decides.
_WORDS = (
    (
        Cause.UNAVAILABLE,
        r"gr[ae]y.?list|receiving mail (?:too quickly|at a rate)|maximum sending rate",
    ),
    (
        Cause.LIMIT,
        r"submissionquota|(?:sending|send|relay|daily|hourly|outbound)(?: \w+){0,2} (?:quota|limit)"
        r"|limit for sending|sender.? (?:quota|limit)|max(?:imum)? (?:emails|credits)",
    ),
    (
        Cause.DNS,
        r"\b(?:spf|dkim|dmarc|ptr|rdns)\b|reverse (?:dns|host|look)|helo command"
        r"|(?:sender|mail|message) is unauthenticated|authentication (?:checks|level|information)"
        r"|unauthenticated e?mail|find your (?:\w+ )?hostname",
    ),
    (
        Cause.BLOCKED,
        rf"client host|(?:block|black|deny).?list|\b(?:rbl|dnsbl)\b|{_BLOCK_LISTS}|reputation"
        r"|\bbanned|(?:your|sending|this|from|client|invalid|blocked) ip\b|outbound sender"
        r"|blocked using|your (?:isp|internet service provider)|open relay|network not allowed"
        r"|user complaints|(?:unexpected|unusual|high) (?:volume|rate)|\[tss?\d\d\]",
    ),
    (
        Cause.FROM_ADDRESS,
        r"not verified|verified sender|sender signature|send.?as.?denied|unverified|sandbox"
        r"|(?:sender|from) (?:address|domain|verif|header)|sender (?:is )?(?:rejected|denied|not)"
        r"|(?:invalid|bad|unknown|unrout\w{1,9}|of) sender|not (?:allowed|authori[sz]ed) to send"
        r"|send mail as|valid sender|sender (?:\w+ )?(?:unknown|invalid|does not exist)",
    ),
    (
        Cause.LOGIN,
        r"authenticat|relay(?:ing| access)? (?:is )?(?:denied|not|prohibited)|(?:to|not) relay"
        r"|relay not|starttls|tls (?:is )?required|credentials",
    ),
    (
        Cause.SIZE,
        r"too (?:large|big|long)|message (?:\w+ )?(?:size|length)|size (?:limit|exceed)",
    ),
    (
        Cause.UNAVAILABLE,
        r"quota|(?:box|folder|disk) (?:is )?full|insufficient (?:\w+ ){0,2}(?:storage|space)"
        r"|out of storage|storage allocation|mailbox (?:\w+ )?exceed|メールボックスが一杯|procmail",
    ),
    (
        Cause.CONTENT,
        r"\bspam|unsolicited|\bu[bc]e\b|virus|malware|phishing|attachment"
        r"|(?:message|its) content|content (?:re[fjs]|filter|polic)",
    ),
    (
        Cause.DEAD,
        rf"(?:unknown|invalid|no such|illegal|unrouteable|bad destination) (?:\w+ )?{_PERSON}"
        rf"|{_PERSON}\W+(?:\w+ ){{0,3}}(?:unknown|not found|invalid|disabled|inactive|suspended"
        r"|deactivated|discontinued|closed|frozen)|no such (?:host|domain)|no valid recipient"
        r"|(?:does ?n.t|(?<!may )(?<!might )not|no longer) exist"
        r"|^(?!.*\b5\.7\.).*(?:recipient|address) rejected\W*$"
        r"|(?:doesn.t|does not) have an? .{0,30}account|no mailbox|mailbox (?:is )?unavailable"
        r"|(?:host|domain)(?: name)? (?:unknown|not found)|unknown (?:host|domain)|nxdomain"
        r"|null mx|recip(?:ient)?.?not.?found|not listed in|suppression list|inactive recipient"
        r"|(?:address|domain).{0,60}(?:couldn.t|could not|cannot|can.t) be found",
    ),
    (
        Cause.UNAVAILABLE,
        r"timed? ?out|expired|connection (?:refused|reset)|try (?:again )?later|temporar|deferred"
        r"|\bloop|too many (?:hops|connections)|hop count|(?:un|not )reachable|no route"
        r"|retry time|currently unavailable|not deliver for",
    ),
    # A filter may block a mail for who sent it, whatever a provider then makes of that.
    (Cause.UNKNOWN, r"\bblocked"),
)
# From RFC 3463 and the registry that extends it, with the providers' own. The first digit is left
# off.
_CODES = (
    (Cause.DEAD, r"1\.(?:[1236]|10)|2\.1|4\.(?:4|310)"),
    (Cause.FROM_ADDRESS, r"1\.[78]|2\.252|7\.(?:27|60)"),
    (Cause.LIMIT, r"4\.5|1\.90|7\.23[23]"),
    (Cause.DNS, r"7\.(?:2[0-6]|3[02]|509|515)"),
    (Cause.BLOCKED, r"7\.(?:28|50[0-3]|511|6[0-4]\d|70[58]|750)"),
    (Cause.LOGIN, r"7\.(?:8|57|139)"),
    (Cause.SIZE, r"2\.3|3\.4"),
    (Cause.CONTENT, r"6\.\d+"),
    (Cause.UNAVAILABLE, r"2\.2|3\.[125]|4\.(?:[2367]|14|3\d\d)"),
)
# Microsoft's way of saying that its directory has no such person.
_NOT_IN_DIRECTORY = re.compile(r"5\.4\.1 .{0,99}recipient address rejected: access denied", re.S)
_FROM_HINT = {
    Blame.ADDRESS: Cause.DEAD,
    Blame.LATER: Cause.UNAVAILABLE,
    Blame.SENDER: Cause.UNKNOWN,
}


def find_cause(*texts: str, hint: Blame | None = None) -> Cause:
    """Give the server's own reply first, and then what was written round it, which says less.

    `hint` is a provider's opinion, and counts where the texts don't decide.
    """
    texts = tuple(" ".join(text.lower().split()) for text in texts)
    code = next(filter(None, (STATUS.search(t) or SMTP_CODE.search(t) for t in texts)), None)
    cause = next(filter(None, map(_cause_in, texts)), _FROM_HINT[hint] if hint else Cause.UNKNOWN)
    # With a code that starts with 4, the server itself isn't sure.
    if code and code[1].startswith("4") and cause in (Cause.DEAD, Cause.UNKNOWN):
        return Cause.UNAVAILABLE
    return cause


def _cause_in(text: str) -> Cause | None:
    if _NOT_IN_DIRECTORY.search(text):
        return Cause.DEAD
    codes = [status[2:] for status in STATUS.findall(text)]
    by_code = next((c for code in codes for c, form in _CODES if re.fullmatch(form, code)), None)
    words = " ".join(_REPEATED_CODES.sub("", _NOISE.sub(" ", text)).split())
    by_words = next((cause for cause, pattern in _WORDS if re.search(pattern, words)), None)
    if by_code and by_code.blame == Blame.SENDER and (by_words or by_code).blame != Blame.SENDER:
        # As in "5.1.8 Domain does not exist", which is about the sender's domain.
        return by_code
    # A refusal by policy is not made a dead address by what other servers write round it.
    return by_words or by_code or (Cause.UNKNOWN if any(c[0] == "7" for c in codes) else None)
