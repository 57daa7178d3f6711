"""Reads a bounce or a complaint: which mail caused it, why, and whether it is final."""

import re

from service.mail.reading import headers
from service.mail.reading.body import text_of
from service.mail.reading.charsets import clean, decode
from service.mail.reading.incoming import Report
from service.mail.reading.markers import OPENING
from service.mail.reading.mime import Part

# A server says what it has to say at the top.
MOST_READ = 100_000
LONGEST_REASON = 200

ORIGINAL_ID = re.compile(r'message-id\\?"?(?::|, ?"value":)[\s"\\]{0,20}(<[!-;=?-~]{1,500}>)', re.I)
ORIGINAL_START = re.compile(
    rf"^[> ]{{0,9}}(?:{re.escape(OPENING)}|received: (?:from|by) |return-path:|dkim-signature:)",
    re.IGNORECASE | re.MULTILINE,
)
STATUS_FIELD = re.compile(r"^status: ?([45]\.\d{1,3}\.\d{1,3})", re.IGNORECASE | re.MULTILINE)
STATUS = re.compile(r"(?<![\w.])([45]\.[0-7]\.\d{1,3})(?!\.?\d)")
SMTP_CODE = re.compile(r"(?:^|[:;<(\[] ?|error )(4[25]\d|5[0-7]\d)[ :-](?!\d{3})", re.MULTILINE)
DIAGNOSTIC = re.compile(r"^diagnostic-code:(.*(?:\n[ \t].*){0,5})", re.IGNORECASE | re.MULTILINE)
FEEDBACK = re.compile(r"^feedback-type: ?([\w-]{1,40})", re.IGNORECASE | re.MULTILINE)
FAILURE = re.compile(
    r"undeliver|(?:not|n't) be delivered|(?:unable|failed|n't able) to deliver|delivery (?:has )?"
    r"fail|(?:unknown|invalid|no such) (?:user|recipient|address|mailbox)|user unknown"
    r"|permanent(?:ly)? (?:error|fail|fatal)|does(?: not|n't) exist|mailbox (?:is )?full"
    r'|over ?quota|not (?:a )?member|loop alert|"bounceType|送信できません'
    r"|not listed in|not recogni[sz]ed",
    re.IGNORECASE,
)
DELAY = re.compile(
    r"^action: ?delayed|warning (?:message )?only|\(delay\)|delayed|not yet been delivered"
    r"|will (?:retry|be retried|(?:keep|continue) (?:trying|to))|\"transient",
    re.IGNORECASE | re.MULTILINE,
)
FULL = re.compile(
    r"\b[45]\.2\.2\b|quota|(?:box|folder) (?:is )?full|insufficient (?:\w{1,9} )?(?:storage|space)"
    r"|out of storage|storage allocation|メールボックスが一杯",
    re.IGNORECASE,
)


def bounce(mail: Part) -> Report:
    text = explanation(mail)
    return Report(_message_ids(mail), _is_permanent(text, headers.subject(mail)), _reason(text))


def complaint(mail: Part) -> Report:
    found = FEEDBACK.search(explanation(mail))
    feedback = found[1].lower() if found else "abuse"
    # These two are reports about a mail, and no request to stop.
    permanent = feedback not in ("auth-failure", "not-spam")
    return Report(_message_ids(mail), permanent, f"The mail was reported ({feedback}).")


def explanation(mail: Part) -> str:
    """What the sender says itself, without the copy of the mail that caused it."""
    texts = []
    room = MOST_READ
    for part in mail.walk():
        kind = part.content_type
        if kind in ("text/plain", "text/html") or kind.endswith(("-status", "-report")):
            content = part.content()[:room]
            room -= len(content)
            texts.append(ORIGINAL_START.split(text_of(part, content), maxsplit=1)[0])
    return "\n".join(texts)


def _message_ids(mail: Part) -> tuple[str, ...]:
    found = []
    for part in mail.walk():
        if part.content_type.startswith(("text/", "message/")):
            found += ORIGINAL_ID.findall(clean(decode(part.content()[:MOST_READ])))
    found += headers.MESSAGE_ID.findall(mail.header("x-original-message-id"))
    # Of the thread only the newest can be the cause.
    found += headers.references(mail)[:1]
    own = headers.message_id(mail)
    return headers.distinct([each for each in found if each != own] or found)


def _is_permanent(text: str, subject: str) -> bool:
    if FULL.search(text):
        return False
    failed = re.search(r"^action: ?failed", text, re.IGNORECASE | re.MULTILINE)
    if not failed and DELAY.search(f"{subject}\n{text}"):
        return False
    code = STATUS_FIELD.search(text) or STATUS.search(text) or SMTP_CODE.search(text)
    if code:
        return code[1].startswith("5")
    return bool(failed or FAILURE.search(f"{subject}\n{text}"))


def _reason(text: str) -> str:
    if (diagnostic := DIAGNOSTIC.search(text)) and diagnostic[1].strip():
        return _short(diagnostic[1].strip().removeprefix("smtp;").removeprefix("SMTP;"))
    lines = text.split("\n")
    for pattern in (SMTP_CODE, FULL, STATUS, FAILURE, DELAY):
        if line := next(filter(pattern.search, lines), None):
            return _short(line)
    return "The mail was not delivered."


def _short(text: str) -> str:
    return " ".join(clean(text).split())[:LONGEST_REASON]
