"""Nobody who is handed a case file can take a seat with it."""

import base64
import email
import quopri
import re
import textwrap
from email import policy
from html import unescape
from urllib.parse import quote, unquote

import pytest

from service.inbox import submit
from service.mail.keys import our_mail
from service.tables.tokens import addressee
from tests.moderation.test_commands import act
from tests.support.case_files import come_late, dispute, download, readable, verified

pytestmark = pytest.mark.slow


def secrets_of(turn):
    unsubscribe = turn.message["List-Unsubscribe"].strip("<>")
    return f"{turn.link} {turn.reply_to} {turn.message['Message-ID']} {unsubscribe}"


def wrapped(text, width, mark):
    return "\n".join(mark + line for line in textwrap.wrap(text, width, break_on_hyphens=False))


def chopped(text, width, mark):
    return "\n".join(mark + text[at : at + width] for at in range(0, len(text), width))


DISGUISES = {
    "plain": lambda text: text,
    "percent-encoded": lambda text: f"https://scan.example/?u={quote(quote(text, safe=''))}",
    "each byte encoded": lambda text: "".join(f"%{byte:02X}" for byte in text.encode()),
    "entities": lambda text: "".join(f"&#{ord(letter)};" for letter in text),
    "base64": lambda text: base64.encodebytes(text.encode()).decode(),
    "quoted-printable": lambda text: quopri.encodestring(text.encode()).decode(),
    "quoted twice": lambda text: wrapped(text, 20, "> > "),
    "cut anywhere": lambda text: chopped(text, 11, "> "),
    "invisible breaks": lambda text: "\u200b".join(text),
    "broken up by tags": lambda text: "<wbr>".join(text.replace("<", "(")),
}


def live_tokens(room, file):
    """Tries each string that could be one, however the file might still hide it."""
    text = unquote(unquote(unescape(unescape(file))))
    for run in re.findall(r"[\w+/\n]{40,}", text, re.ASCII):
        run = run.replace("\n", "")
        text += base64.b64decode(run[: len(run) // 4 * 4].replace("_", "/")).decode("latin-1")
    text = re.sub(r"<wbr>|[\s>=\u200b]", "", text)
    found = []
    for token in set(re.findall(r"(?=(\d+-\w{8}\.[\w-]{27}))", text)):
        paths = (f"/{path}/{token}" for path in ("s", "unsubscribe", "held", "calendar"))
        found += [path for path in paths if room.browser.get(path).status_code != 404]
    # Hashes are many, so a mail's key is looked for among those that the site has sent.
    keys = {mail.message["Message-ID"][1:33] for mail in room.mails}
    with room.site.database.reading() as session:
        for token in set(re.findall(r"(?=(a{4}[a-z2-7]{28}))", text)):
            if addressee(room.site.settings, session, f"play+{token}@localhost"):
                found.append(token)
        found += [k for k in keys if k in text and our_mail(session, [f"<{k}@localhost>"])]
    return found


@pytest.mark.parametrize("disguise", DISGUISES)
def test_a_mail_gives_up_no_token_however_it_is_written(room, time, turn, disguise):
    hidden = DISGUISES[disguise](secrets_of(turn))
    assert len(live_tokens(room, hidden)) == 4

    def with_every_kind_of_part(raw):
        mail = email.message_from_bytes(raw, policy=policy.SMTP)
        mail.replace_header("Subject", f"Ré: {secrets_of(turn)}")
        mail["X-Original"] = " ".join(hidden.split())
        mail.add_alternative(f'<a href="{turn.link}">Go</a> {hidden}', "html", cte="base64")
        if disguise != "broken up by tags":
            wide = {"params": {"charset": "utf-16"}, "disposition": "inline"}
            mail.add_attachment(hidden.encode("utf-16"), "text", "plain", **wide)
            mail.add_attachment(hidden, cte="quoted-printable", disposition="inline")
        mail.add_attachment(turn.message)
        return mail.as_bytes()

    late = come_late(room, time, turn, with_every_kind_of_part)
    seq = dispute(room, late, 6)
    act(room, "unseal hands")
    act(room, "unseal messages")
    page = room.browser.get(room.moderators_mail.link_to("s") + "/post/1").text
    assert not live_tokens(room, page.partition("<h2>What was typed")[2].partition("</main")[0])
    for reader in (late, "moderator"):
        file = download(room, reader, seq)
        assert "[As HTML]" in file
        assert not live_tokens(room, file)


@pytest.mark.parametrize("is_over", [False, True])
def test_a_token_that_got_into_the_log_is_kept_out_of_the_file(room, turn, monkeypatch, is_over):
    with monkeypatch.context() as patched:
        patched.setattr(submit, "redact", lambda text: text)
        room.post("north", f"tell east Use {turn.link}")
        room.post("north", f"say Write to {turn.reply_to}")
        seq = dispute(room, "east", 6, f"They sent me {quote(turn.link, safe='')}")
    act(room, "end north" if is_over else "pause")
    assert live_tokens(room, str(room.export("east")))
    file = download(room, "east", seq)
    assert not live_tokens(room, file)
    assert "because it holds a private link" in readable(file)
    status, verdict = verified(file)
    assert (status, f"The complaint, since entry {seq} is sealed" in verdict) == (0, True)


def test_a_link_that_signs_someone_in_is_struck_from_a_complaint(room, turn):
    room.submit("/signin", email="north@example.org")
    link = room.latest("north").link_to("signin")
    file = download(room, "east", dispute(room, "north", 5, f"I got http://localhost{link}"))
    assert "I got http://localhost/signin/[removed]" in readable(file)
    assert link[-27:] not in file
