"""The replies are worded as the providers' and the servers' documents have them."""

import pytest

from service.mail.reading import read
from service.mail.reading.blame import Blame, Cause, find_cause

REPLIES = {
    Cause.DEAD: [
        "550-5.1.1 The email account that you tried to reach does not exist. Please try",
        "550 5.2.1 The email account that you tried to reach is inactive.",
        "550 5.1.10 RESOLVER.ADR.RecipientNotFound; Recipient not found by SMTP address lookup",
        "550 5.4.1 Recipient address rejected: Access denied. AS(201806281)",
        "550 5.5.0 Requested action not taken: mailbox unavailable (S2017062302).",
        "554 delivery error: dd This user doesn't have a yahoo.com account (a@yahoo.com) [0]",
        "550 5.1.1 <spam@example.org>: Recipient address rejected: User unknown in local table",
        "550 5.7.1 No such user",
        "556 5.1.10 Recipient address has null MX",
    ],
    Cause.UNAVAILABLE: [
        "452-4.2.2 The recipient's inbox is out of storage space.",
        "552 5.2.2 The email account that you tried to reach is over quota and inactive.",
        "550-5.2.1 The user you are trying to contact is receiving mail at a 550-5.2.1 rate that",
        "554 5.2.2 mailbox full; STOREDRV.Deliver.Exception:QuotaExceededException",
        "450 4.1.1 <a@example.org>: Recipient address rejected: User unknown",
        "450 4.2.0 <a@example.org>: Recipient address rejected: Greylisted",
        "450 4.7.1 <unknown[192.0.2.1]>: Client host rejected: Greylisted",
        "454 Throttling failure: Maximum sending rate exceeded.",
        "421 4.3.2 Service shutting down",
        "451 Oh dear",
    ],
    Cause.LIMIT: [
        "550 5.4.5 Daily user sending limit exceeded.",
        "554 5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceededException; Failed",
        "550 5.1.90 Your message can't be sent because you've reached your daily limit",
        "454 Throttling failure: Daily message quota exceeded.",
        "You have reached a limit for sending mail. Your message was not sent.",
    ],
    Cause.LOGIN: [
        "530 5.7.0 Authentication Required.",
        "530 5.7.57 Client not authenticated to send mail.",
        "554 5.7.1 <a@example.org>: Relay access denied",
    ],
    Cause.FROM_ADDRESS: [
        "554 Message rejected: Email address is not verified. The following identities failed",
        "550 5.1.0 <play@example.org>: Sender address rejected: User unknown in local table",
        "553 5.1.8 <play@example.org>... Domain of sender address play@example.org does not exist",
        "553 5.1.8 No such domain",
        "550 5.1.1 <play@example.org> is not a valid sender",
        "554 5.2.252 SendAsDenied; a@example.org not allowed to send as play@example.org",
        "550 The from address does not match a verified Sender Identity.",
    ],
    Cause.DNS: [
        "550-5.7.26 Your email has been blocked because the sender is unauthenticated.",
        "550 5.7.26 Refused",
        "550-5.7.25 [192.0.2.1] The IP address sending this message does not have a PTR record",
        "550 5.7.509 Access denied, sending domain does not pass DMARC verification",
        "550 5.7.515 Access denied, sending domain doesn't meet the required authentication level.",
        "450 4.7.25 Client host rejected: cannot find your hostname, [192.0.2.1]",
    ],
    Cause.BLOCKED: [
        "550 5.1.8 Access denied, bad outbound sender AS(42004)",
        "550 5.7.1 Unfortunately, messages from [192.0.2.1] weren't sent: on our block list",
        "550 5.7.708 Service unavailable. Access denied, traffic not accepted from this IP.",
        "554 5.7.1 <unknown[192.0.2.1]>: Client host rejected: Access denied",
        "554 4.4.7 Message expired: <421 4.7.0 [TSS04] Messages temporarily deferred>",
        "553 https://www.spamhaus.org/query/bl?ip=192.0.2.1",
    ],
    Cause.SIZE: ["552 5.3.4 Message size exceeds fixed limit", "552 5.2.3 Refused"],
    Cause.CONTENT: [
        "550-5.7.1 Our system has detected that this message is likely unsolicited mail.",
        "552-5.7.0 This message was blocked because its content presents a potential issue.",
    ],
    Cause.UNKNOWN: [
        "554 Transaction failed",
        "550 5.7.520 Access denied, Your organization does not allow external forwarding",
        "550 <unknown@example.org> mx.unknown.example said no",
        "554 5.7.1 <a@example.org>: Recipient address rejected",
        "554 5.7.1 <a@example.org>: Recipient address rejected: Access denied",
        "",
    ],
}


@pytest.mark.parametrize(
    ("cause", "reply"), [(cause, reply) for cause, replies in REPLIES.items() for reply in replies]
)
def test_a_reply_is_blamed_on_its_cause(cause, reply):
    assert find_cause(reply) == cause


def test_a_providers_opinion_counts_only_where_the_reply_does_not_decide():
    assert find_cause("550 No", hint=Blame.ADDRESS) == Cause.DEAD
    assert find_cause("550 No", hint=Blame.LATER) == Cause.UNAVAILABLE
    assert find_cause("550 5.7.26 Unauthenticated email", hint=Blame.ADDRESS) == Cause.DNS
    for reply in ("550 5.7.1 Refused", "550 permanent failure (a@example.org:blocked)"):
        assert find_cause(reply, hint=Blame.ADDRESS) == Cause.UNKNOWN


@pytest.mark.parametrize("title", ["Spam and eggs", "No such user", "The daily limit"])
def test_a_tables_title_in_a_bounce_blames_nobody(title):
    raw = f"From: MAILER-DAEMON\n\nYour message\n  Subject: {title}\ncould not be delivered.\n"
    assert read(raw.encode()).report.cause == Cause.UNKNOWN


@pytest.mark.slow
def test_a_very_long_word_hides_no_cause():
    assert find_cause(f"550 {'unrout' * 8000} no such user") == Cause.DEAD
