"""Payloads in the shapes that the providers document."""

import hmac
import json
import time
from pathlib import Path
from urllib.parse import quote, urlencode

import pytest
from sqlalchemy.exc import OperationalError
from werkzeug.exceptions import RequestEntityTooLarge, TooManyRequests
from werkzeug.test import EnvironBuilder

from service.mail.inbound import storing, webhook_formats
from service.mail.reading import read
from service.ops.redaction import Redactor
from tests.support.post import nested
from tests.support.stored import raw_mails

PASSWORD = ("any", "secret")
SHARED = Path(__file__).parents[3] / "shared" / "mail" / "postmark"


@pytest.fixture(autouse=True)
def _secrets(room):
    room.configure(TURNPOST_WEBHOOK_PASSWORD="secret", TURNPOST_MAILGUN_KEY="key")


def latin1(mail):
    head = f"From: {mail.to}\r\nMessage-ID: <1@example.org>\r\n"
    return f"{head}Content-Type: text/plain; charset=latin-1\r\n\r\nsay Grüße\r\n".encode("latin-1")


def multipart(fields):
    part = b'--b\r\nContent-Disposition: form-data; name="%s"\r\n\r\n%s\r\n'
    values = {name: v if isinstance(v, bytes) else v.encode() for name, v in fields.items()}
    body = b"".join(part % (name.encode(), value) for name, value in values.items()) + b"--b--\r\n"
    return {"data": body, "content_type": "multipart/form-data; boundary=b"}


def urlencoded(fields):
    return {"data": urlencode(fields), "content_type": "application/x-www-form-urlencoded"}


def mailgun(mail, raw, key=b"key", age=0):
    timestamp = str(int(time.time()) - age)
    signature = hmac.new(key, f"{timestamp}token".encode(), "sha256").hexdigest()
    signed = {"timestamp": timestamp, "token": "token", "signature": signature}
    return {**signed, "recipient": mail.reply_to, "sender": mail.to, "body-mime": raw}


def envelope(mail):
    return json.dumps({"to": [mail.reply_to], "from": mail.to})


DELIVERIES = {
    "postmark raw": lambda mail: (
        "postmark",
        {"json": {"From": mail.to, "RawEmail": mail.answer("say Grüße").decode()}},
    ),
    "postmark parsed": lambda mail: (
        "postmark",
        {
            "json": {
                "From": mail.to,
                "OriginalRecipient": mail.reply_to,
                "TextBody": "",
                "HtmlBody": "<p>say Grüße</p><blockquote>resign</blockquote>",
                "Headers": [{"Name": "Message-ID", "Value": "<1@example.org>"}],
            }
        },
    ),
    "raw": lambda mail: (
        "raw",
        {"data": latin1(mail), "headers": {"X-Envelope-To": mail.reply_to}},
    ),
    "mailgun form": lambda mail: ("mailgun/mime", urlencoded(mailgun(mail, latin1(mail)))),
    "mailgun multipart": lambda mail: ("mailgun/mime", multipart(mailgun(mail, latin1(mail)))),
    "sendgrid raw": lambda mail: (
        "sendgrid",
        multipart({"email": latin1(mail), "envelope": envelope(mail)}),
    ),
    "sendgrid parsed": lambda mail: (
        "sendgrid",
        multipart(
            {
                "headers": latin1(mail).partition(b"\r\n\r\n")[0],
                "text": "say Grüße".encode("latin-1"),
                "charsets": '{"text": "iso-8859-1"}',
                "envelope": envelope(mail),
            }
        ),
    ),
}


@pytest.mark.parametrize("name", DELIVERIES)
@pytest.mark.slow
def test_a_delivery_is_played_once_and_only_with_the_secret(room, turn, name):
    path, body = DELIVERIES[name](turn)

    def post():
        return room.browser.post(f"/inbound/{path}", auth=PASSWORD, **body).status_code

    # SendGrid retries only after a 5xx. The others retry these too, which release 0.1.0 gave.
    unset, wrong = (503, 503) if path in ("sendgrid", "raw") else (404, 401)
    room.configure()
    assert post() == unset
    room.configure(TURNPOST_WEBHOOK_PASSWORD="other", TURNPOST_MAILGUN_KEY="other")
    assert post() == wrong
    assert room.moves() == []
    room.configure(TURNPOST_WEBHOOK_PASSWORD="secret", TURNPOST_MAILGUN_KEY="key")
    assert (post(), post()) == (200, 200)
    assert [move for _, _, move in room.moves()] == ["say Grüße"]


def test_a_mailgun_signature_is_good_for_one_mail_and_not_for_ever(room, turn):
    def post(fields):
        return room.browser.post("/inbound/mailgun/mime", **multipart(fields)).status_code

    assert post(mailgun(turn, latin1(turn), age=86400)) == 401
    fields = mailgun(turn, latin1(turn))
    assert post(fields) == 200
    assert post(fields | {"body-mime": turn.answer("resign")}) == 401


def test_a_player_whose_mail_is_past_a_limit_is_told(room, turn):
    room.browser.post("/inbound/sendgrid", auth=PASSWORD, **multipart({"email": nested(turn)}))
    answer = room.latest(room.mover)
    assert answer.kind == "refusal"
    assert "nested" in answer.text


def test_a_strangers_mail_is_acknowledged_and_gets_no_answer(room, turn):
    body = {"From": "a@example.net", "OriginalRecipient": "play@localhost", "TextBody": "help"}
    assert (
        room.browser.post("/inbound/postmark", auth=PASSWORD, json=body).json["result"] == "ignored"
    )
    assert len(room.mails) == 3


@pytest.mark.parametrize(("path", "status"), [("postmark", 400), ("sendgrid", 503)])
@pytest.mark.parametrize("body", [b"", b"[]", b'{"From": 1}', b"--b\r\nbroken", b"[" * 9999])
def test_a_malformed_post_is_refused_with_the_cause(room, caplog, path, status, body):
    kind = "multipart/form-data; boundary=b"
    response = room.browser.post(f"/inbound/{path}", auth=PASSWORD, data=body, content_type=kind)
    assert response.status_code == status
    assert "inbound mail: " in caplog.text or "not a well-formed form" in caplog.text


@pytest.mark.skipif(not SHARED.is_dir(), reason="the shared test data is not beside this checkout")
def test_postmarks_own_test_payloads_are_read():
    payloads = [
        webhook_formats.postmark(path.read_bytes()) for path in sorted(SHARED.glob("*.json"))
    ]
    assert [read(payload.raw).typed.strip() for payload in payloads] == [
        "This is a test text body."
    ] * 2


def test_a_file_that_a_provider_gives_apart_is_still_named_in_the_answer(room, turn):
    apart = [{"Name": "map.png", "Content": "bWFw", "ContentID": ""}]
    fields = {"From": turn.to, "TextBody": "say a map", "Attachments": apart}
    info = json.dumps({"attachment1": {"filename": "save.zip"}})
    parts = {"headers": f"From: {turn.to}", "text": "say a save", "attachment1": "zip"}
    deliveries = {
        "map.png": webhook_formats.postmark(json.dumps(fields).encode()),
        "save.zip": webhook_formats.sendgrid(
            {name: text.encode() for name, text in (parts | {"attachment-info": info}).items()}
        ),
    }
    for name, delivery in deliveries.items():
        room.deliver(delivery.raw, turn.reply_to)
        assert name in room.latest(room.mover).text


def with_sender(mail, sender):
    """One reply as each provider posts it. Only the envelope names `sender`."""
    raw = mail.answer("say hello")
    head = raw.partition(b"\r\n\r\n")[0]
    to_and_from = json.dumps({"to": [mail.reply_to], "from": sender})

    def postmark(path, **content):
        headers = [{"Name": "Return-Path", "Value": path}]
        fields = {"From": mail.to, "OriginalRecipient": mail.reply_to, "Headers": headers}
        return "postmark", {"json": fields | content}

    signed = mailgun(mail, raw, age=len(sender)) | {"sender": sender}
    return {
        "postmark raw": postmark(f"<{sender}>", RawEmail=raw.decode()),
        "postmark parsed": postmark(f"<{sender}>", TextBody="say hello"),
        "postmark unbracketed": postmark(sender, TextBody="say hello"),
        "mailgun form": ("mailgun/mime", urlencoded(signed)),
        "mailgun multipart": ("mailgun/mime", multipart(signed)),
        "sendgrid raw": ("sendgrid", multipart({"email": raw, "envelope": to_and_from})),
        "sendgrid parsed": (
            "sendgrid",
            multipart({"headers": head, "text": "say hello", "envelope": to_and_from}),
        ),
        "raw header": ("raw", {"data": raw, "headers": {"X-Envelope-From": f"<{sender}>"}}),
        "raw query": (f"raw?from={sender}", {"data": raw}),
    }


@pytest.mark.parametrize(
    "name",
    [*sorted(DELIVERIES.keys() - {"raw"}), "postmark unbracketed", "raw header", "raw query"],
)
@pytest.mark.slow
def test_a_mail_with_a_null_sender_is_not_played(room, turn, name):
    for sender, played in (("", 0), (turn.to, 1)):
        path, body = with_sender(turn, sender)[name]
        assert room.browser.post(f"/inbound/{path}", auth=PASSWORD, **body).status_code == 200
        assert len(room.moves()) == played


@pytest.mark.parametrize("spell", [str, quote])
@pytest.mark.parametrize("place", ["query", "header"])
def test_a_raw_mail_is_routed_by_its_envelope_and_kept_byte_for_byte(room, turn, spell, place):
    raw = b"X-Odd:  spaced \r\n\tfolded\n" + latin1(turn) + b"\r\n \r\n"
    recipients = f"someone@example.net,{spell(turn.reply_to)}"
    headers = {"Authorization": "Bearer a=b"}
    headers |= {"X-Envelope-To": recipients} if place == "header" else {}
    room.configure(TURNPOST_WEBHOOK_PASSWORD="a=b")
    # It is the type that curl gives a body unless it is told another.
    form = "application/x-www-form-urlencoded"
    query = f"to={recipients}" if place == "query" else ""
    answer = room.browser.post(
        f"/inbound/raw?{query}", data=raw, headers=headers, content_type=form
    )
    assert answer.json == {"result": "received"}
    assert [move for _, _, move in room.moves()] == ["say Grüße"]
    assert raw_mails(room) == [raw]


@pytest.mark.parametrize("given", ["", "Bearer ", "Bearer secre", "Digest secret", "Basic é"])
def test_a_raw_mail_without_the_password_is_not_played(room, turn, given):
    headers = {"Authorization": given}
    answer = room.browser.post("/inbound/raw", data=turn.answer("resign"), headers=headers)
    assert (answer.status_code, room.moves()) == (503, [])


@pytest.mark.parametrize(
    ("path", "setting"),
    [("sendgrid", "TURNPOST_WEBHOOK_PASSWORD"), ("mailgun/mime", "TURNPOST_MAILGUN_KEY")],
)
@pytest.mark.parametrize("value", ["", "the-right-secret"])
@pytest.mark.slow
def test_the_log_says_what_to_set_once_in_a_while(room, caplog, time, path, setting, value):
    room.configure(**{setting: value})
    for minutes in (0, 1, 1, 10):
        time.tick(60 * minutes)
        answer = room.browser.post(f"/inbound/{path}", auth=("any", "the-wrong-secret"))
        assert setting not in answer.text
    first, second = caplog.messages
    assert first == second == Redactor(room.site.settings)(first)
    assert f"Set {setting}" in first
    assert "-secret" not in first


@pytest.mark.parametrize("path", ["sendgrid/", "/sendgrid", "sendgrid:secret", "SendGrid"])
def test_mail_for_a_mistyped_url_is_sent_again(room, caplog, path):
    assert room.browser.post(f"/inbound/{path}", auth=PASSWORD).status_code == 503
    assert "Check the webhook's URL" in caplog.text
    assert "secret" not in caplog.text


@pytest.mark.parametrize("error", [TooManyRequests, RequestEntityTooLarge])
def test_sendgrid_sends_again_what_the_server_had_no_room_for(room, error):
    environ = EnvironBuilder("/inbound/sendgrid", method="POST").get_environ()
    assert room.browser.application.refusal(environ, error()).status_code == 503


@pytest.mark.parametrize("name", DELIVERIES)
@pytest.mark.slow
def test_mail_is_sent_again_if_the_database_is_down(room, turn, monkeypatch, name):
    def fail(*_):
        raise OperationalError("INSERT", None, OSError("disk full"))

    path, body = DELIVERIES[name](turn)
    with monkeypatch.context() as fault:
        fault.setattr(storing, "submit", fail)
        assert room.browser.post(f"/inbound/{path}", auth=PASSWORD, **body).status_code == 503
    assert room.browser.post(f"/inbound/{path}", auth=PASSWORD, **body).status_code == 200
    assert len(room.moves()) == 1


def test_the_operator_is_mailed_once_that_posts_are_turned_away(room, caplog):
    room.configure(TURNPOST_WEBHOOK_PASSWORD="x" * 20, TURNPOST_OPERATOR="operator@example.org")
    for path in ("/inbound/raw", "/inbound/sendgrid"):
        assert room.browser.post(path, auth=("any", "wrong")).status_code == 503
    (alert,) = room.mails
    assert alert.to == "operator@example.org"
    for told in (alert.text, caplog.text):
        assert "TURNPOST_WEBHOOK_PASSWORD" in told
        assert "turnpost outage" in told


@pytest.mark.slow
def test_a_password_that_is_not_ascii_base64_is_only_a_wrong_one(room):
    room.configure(TURNPOST_WEBHOOK_PASSWORD="secret")
    answer = room.browser.post("/inbound/postmark", headers={"Authorization": "Basic Grüße"})
    assert answer.status_code == 401
