import pytest

from service.mail.reading import OPENING, Report, read

ORIGINAL = f"Message-ID: <turn@example.org>\nSubject: MAD table\n\n{OPENING} Your quota is 3.\n"


def report(kind, fields):
    return read(
        (
            "From: server@example.com\nMessage-ID: <report@example.com>\n"
            f"Content-Type: multipart/report; report-type={kind}; boundary=b\n\n"
            f"--b\n\nAbout your mail.\n--b\nContent-Type: message/{kind}\n\n{fields}\n"
            f"--b\nContent-Type: message/rfc822\n\n{ORIGINAL}\n--b--\n"
        ).encode()
    )


def test_a_hard_bounce_is_traced_to_its_mail():
    fields = "Action: failed\nStatus: 5.1.1\nDiagnostic-Code: smtp; 550 No such\n user"
    incoming = report("delivery-status", fields)
    assert (incoming.kind, incoming.typed) == ("bounce", "")
    assert incoming.report == Report(("<turn@example.org>",), True, "550 No such user")


@pytest.mark.parametrize(
    "fields",
    [
        "Action: delayed\nStatus: 4.4.1",
        "Action: failed\nStatus: 4.4.7",
        "Action: failed\nStatus: 5.2.2",
        "Action: failed\nStatus: 5.0.0\nDiagnostic-Code: smtp; 552 Mailbox full",
    ],
)
def test_a_delay_or_a_full_mailbox_is_not_permanent(fields):
    assert not report("delivery-status", fields).report.permanent


def test_a_receipt_is_no_bounce():
    assert report("delivery-status", "Action: delivered\nStatus: 2.0.0").kind == "auto-reply"
    assert report("disposition-notification", "Disposition: displayed").kind == "auto-reply"


def test_a_complaint_is_traced_to_its_mail():
    incoming = report("feedback-report", "Feedback-Type: abuse")
    assert incoming.kind == "complaint"
    assert incoming.report.message_ids == ("<turn@example.org>",)
    assert incoming.report.permanent
    assert not report("feedback-report", "Feedback-Type: not-spam").report.permanent


def test_a_bounce_in_plain_words_is_read():
    raw = f"From: MAILER-DAEMON\n\nRemote host said: 550 unknown user\n\n{ORIGINAL}"
    expected = Report(("<turn@example.org>",), True, "Remote host said: 550 unknown user")
    assert read(raw.encode()).report == expected


@pytest.mark.parametrize(
    "header",
    [
        "Auto-Submitted: auto-replied",
        "Auto-Submitted: auto-generated; owner=x",
        "Precedence: bulk",
        "X-Autoreply: yes",
        "Return-Path: <>",
        "From: no-reply@example.com",
        "Subject: Automatic reply: MAD table k3x9: alice, bob",
        "Subject: =?utf-8?q?R=C3=A9ponse_automatique=C2=A0=3A?= MAD table",
    ],
)
def test_an_auto_reply_types_nothing(header):
    incoming = read(f"{header}\n\nresign".encode())
    assert (incoming.kind, incoming.typed, incoming.report) == ("auto-reply", "", None)


def test_the_envelope_outranks_the_return_path_header():
    assert read(b"\npass", envelope_sender="").kind == "auto-reply"
    assert read(b"Return-Path: <>\n\npass", envelope_sender="a@example.com").kind == "human"


@pytest.mark.parametrize(
    "headers",
    [
        "Auto-Submitted: no",
        "X-Auto-Response-Suppress: All",
        "Precedence: bulk\nList-Id: <players.example.org>",
        "Subject: Re: Automatic reply: MAD table",
        "Subject: Fwd: Undeliverable: MAD table",
        "Subject: Out of office next week, please pause",
        "From: postmaster@example.com\nSubject: Re: MAD table k3x9: alice, bob",
    ],
)
def test_a_person_stays_human_whatever_they_write_or_quote(headers):
    body = "say my mail was undeliverable\n> Auto-Submitted: auto-generated\n> Error: 550 unknown"
    assert read(f"{headers}\n\n{body}".encode()).kind == "human"


def test_a_person_may_attach_a_bounce():
    raw = (
        b"Content-Type: multipart/mixed; boundary=b\n\n--b\n\nsay look\n--b\n"
        b"Content-Type: message/rfc822\n\nFrom: MAILER-DAEMON\nContent-Type: multipart/report;"
        b" boundary=c\n\n--c\nContent-Type: message/delivery-status\n\nStatus: 5.1.1\n--c--\n--b--"
    )
    assert (read(raw).kind, read(raw).typed) == ("human", "say look")
