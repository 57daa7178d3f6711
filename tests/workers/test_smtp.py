import smtplib
from dataclasses import replace

import pytest
from sqlalchemy.exc import OperationalError

from service.mail import inbound
from service.settings import Listen
from tests.support.servers import free_port
from workers.smtp import listening


@pytest.fixture
def smtp(room):
    room.start()
    listen = Listen("127.0.0.1", free_port())
    room.site.settings = replace(room.site.settings, smtp_listen=listen)
    with listening(room.site), smtplib.SMTP(*listen, "client") as client:
        client.ehlo()
        yield client


def test_an_unknown_recipient_is_refused_at_rcpt(room, smtp):
    ours = room.latest("north").reply_to
    local, token = ours.partition("@")[0], ours[5:37]
    forged = ours.replace(token, token[:-1] + ("a" if token[-1] != "a" else "b"))
    smtp.mail("north@example.org")
    for address in ("east@example.org", "root@localhost", f"{local}@example.org", forged):
        assert smtp.rcpt(address)[0] == 550
    assert smtp.rcpt(ours.upper())[0] == 250


def test_a_mail_that_cannot_be_stored_is_not_acknowledged(room, smtp, monkeypatch):
    def fail(*_):
        raise OperationalError("INSERT", None, OSError("disk full"))

    mail = room.latest("north")
    with monkeypatch.context() as fault:
        fault.setattr(inbound, "submit", fail)
        with pytest.raises(smtplib.SMTPDataError) as refused:
            smtp.sendmail(mail.to, [mail.reply_to], mail.answer("say hello"))
    assert refused.value.smtp_code == 451
    smtp.sendmail(mail.to, [mail.reply_to], mail.answer("say hello"))
    assert len(room.moves()) == 1


def test_a_mail_over_the_size_limit_is_refused_before_it_is_sent(smtp):
    assert smtp.mail("north@example.org", ["SIZE=99000000"])[0] == 552
