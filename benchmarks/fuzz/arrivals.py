"""Whole mails as they reach a site, their signatures, and what DNS says of a domain."""

import base64
import re
from contextlib import suppress
from functools import cache
from itertools import count
from random import Random
from unittest.mock import patch

import dkim
from cryptography.hazmat.primitives import serialization as pem
from cryptography.hazmat.primitives.asymmetric import rsa

from benchmarks.fuzz import mail as mails
from benchmarks.fuzz.inputs import Target, numbered, picked
from benchmarks.fuzz.stage import MARKUP, NOW, stage
from service.doctor.dns_records import record_checks
from service.doctor.fault import Advice, Fault
from service.inbox.verdict import Verdict
from service.mail.inbound.authentication import authenticate, check_again
from service.mail.inbound.coverage import NotCovered, covered
from service.mail.inbound.postmaster import keep_or
from service.mail.inbound.receive import receive_unrefusable
from service.mail.inbound.replies import Reply, find_all, take_all
from service.mail.inbound.routing import is_ours
from service.mail.reading import Unreadable, read
from service.mail.resolver import Resolver
from service.settings import Settings
from service.tables.tokens import table_address
from tests.support.files import with_files
from tests.support.lists import DOMAIN
from tests.support.signing import LIST_HOST, USUAL, signed, written

_SENDER = "north@example.org"
_OF_A_LIST = {
    "List-Id": f"<nomic.{DOMAIN}>",
    "X-MailFrom": "east@example.org",
    "Reply-To": "east@example.org",
    "Authentication-Results": f"mx.{DOMAIN}; dkim=pass header.d=example.org; dmarc=pass",
}
_NOTICES = ("confirm abc123", "Welcome to talk", "Talk Digest, Vol 1", "Your post is held")
_RECORDS = (
    "v=spf1 ip4:192.0.2.0/24 ip6:2001:db8::/32 a:mx.example.org/24 exists:%{i}.example.org ~all",
    "v=spf1 include:a.example.org redirect=b.example.org\nv=spf1 +all",
    "v=DMARC1; p=reject; sp=none; adkim=s; aspf=r; pct=50; rua=mailto:d@example.org",
)


def _routes() -> list[tuple[str, str | None]]:
    """Each is a recipient, and the domain that signs the mail once it has been altered."""
    at, settings = stage(), stage().site.settings
    return [
        (table_address(settings, at.tables["mad"]), "example.org"),
        (table_address(settings, at.tables["nomic"]), "example.org"),
        (at.mails["freeform north"].reply_to, None),
        (at.list.subscriber, DOMAIN),
        (at.asked_list.subscriber, DOMAIN),
        (settings.address, None),
        (f"postmaster@{settings.domain}", None),
    ]


def _inbound_seeds() -> list[bytes]:
    at, to = stage(), [recipient for recipient, _ in _routes()]
    turn, orders = at.mails["mad mover"], at.mails["freeform north"]
    files = {"map.txt": b"A map", "../Glück.png": b"\x89PNG"}
    report = mails.REPORT.replace("<1@example.org>", turn.message["Message-ID"])
    with at.fresh():
        post = at.list.mail("east", "I vote for 301.", None, **_OF_A_LIST)
        wrapper = post.split(b"Content-Type")[0] + b"Content-Type: message/rfc822\r\n\r\n"
        by_route = [
            [written(turn.to, to[0], turn.example, html=f"<p>{turn.example}</p>")],
            [written(_SENDER, to[1], "I vote for 301.\n\n> Tea?\nNo.", Subject=f"Re: {MARKUP}")],
            [
                with_files(orders.answer("submit See the map"), files),
                orders.answer("status"),
                *mails.seeds()[1:5],
            ],
            [
                post,
                wrapper + post,
                post.replace(
                    b"From: east@example.org", f"From: east via <nomic@{DOMAIN}>".encode()
                ),
                at.list.mail("outsider", "I vote for 301.", None),
                at.list.mail("north", f"> {at.mails['nomic north'].link}", None),
            ],
            [
                at.asked_list.mail(
                    f"talk-request@{DOMAIN}", "Reply to this.", None, Subject=subject
                )
                for subject in _NOTICES
            ],
            [
                report.format(kind="delivery-status").replace("ann@example.org", turn.to).encode(),
                report.format(kind="feedback-report").encode(),
                turn.answer("status", From="other@example.org", To=to[5]),
                written(_SENDER, to[0].replace("@", "x@"), "help"),
            ],
            [written(_SENDER, to[6], "Hello")],
        ]
    return [numbered(route, raw) for route, raws in enumerate(by_route) for raw in raws]


def _run_inbound(data: bytes) -> None:
    (recipient, signer), raw = picked(_routes(), data)
    with stage().fresh() as room:
        if signer:
            # What dkimpy can't sign arrives unsigned.
            with suppress(Exception):
                raw = signed(raw, signer, headers=LIST_HOST if signer == DOMAIN else USUAL)
        # As the SMTP listener does it.
        (found,) = find_all(room.site, [recipient])
        (taken,) = take_all(room.site, [Reply(found, raw, _SENDER, NOW)]) if found else [False]
        if isinstance(taken, Exception):
            raise taken
        if not taken:
            keep_or(receive_unrefusable, room.site, raw, [recipient], None)


def _envelope_seeds() -> list[bytes]:
    return [f"{_SENDER} {recipient}".encode() for recipient, _ in _routes()]


def _run_envelope(data: bytes) -> None:
    """An input is the sender and the recipients, with spaces between them."""
    sender, *recipients = data.decode(errors="surrogateescape").split(" ")[:21]
    with stage().fresh() as room:
        find_all(room.site, recipients)
        for recipient in recipients:
            is_ours(room.site, recipient)
        raw = written(_SENDER, "list@example.org", "status", **{"Message-ID": "<a@b>"})
        keep_or(receive_unrefusable, room.site, raw, recipients, sender)


@cache
def _key() -> tuple[bytes, bytes]:
    """The same in each run, so that a saved mail is still signed. In PEM, and as DNS has it."""
    starts = (Random(seed).getrandbits(512) | 3 << 510 | 1 for seed in (1, 2))
    p, q = (next(n for n in count(start, 2) if pow(2, n - 1, n) == 1) for start in starts)
    d, public = pow(65537, -1, (p - 1) * (q - 1)), rsa.RSAPublicNumbers(65537, p * q)
    key = rsa.RSAPrivateNumbers(p, q, d, d % (p - 1), d % (q - 1), pow(q, -1, p), public)
    der = public.public_key().public_bytes(pem.Encoding.DER, pem.PublicFormat.SubjectPublicKeyInfo)
    form = (pem.Encoding.PEM, pem.PrivateFormat.PKCS8, pem.NoEncryption())
    return key.private_key().private_bytes(*form), b"v=DKIM1; k=rsa; p=" + base64.b64encode(der)


@cache
def _signed_mails() -> list[bytes]:
    forms, found = (b"relaxed", b"simple"), []
    with patch("service.clock.now", lambda: NOW):
        raw = written(_SENDER, "play@example.net", "pass \n\nAnn", **{"Message-ID": "<a@b>"})
        for head in forms:
            found += [signed(raw, key=_key()[0], canonicalize=(head, body)) for body in forms]
        found += [signed(found[0], DOMAIN, key=_key()[0], identity=f"a@{DOMAIN}".encode())]
        return [*found, signed(raw, key=_key()[0], length=True)]


def _verdict(raw: bytes, records: list[bytes]) -> Verdict:
    with patch.object(Resolver, "txt", lambda *_, **__: records):
        verdict = authenticate(Resolver(None), raw, _SENDER, NOW)
    assert Verdict.model_validate_json(verdict.model_dump_json()) == verdict, "it can't be kept"
    return verdict


def _run_dkim(raw: bytes) -> None:
    for signature in _verdict(raw, [_key()[1]]).signatures:
        again = check_again(raw, signature)
        if signature.state != "valid":
            continue
        assert again == "whole", "a valid signature does not hold when it is checked again"
        # No mail can travel without its last line end, and dkimpy would keep the spaces there.
        whole = raw if raw.endswith(b"\n") else raw + b"\r\n"
        their_word = dkim.DKIM(whole).verify(signature.position, lambda *_, **__: _key()[1])
        assert their_word, "dkimpy refuses a signature that passes"
        with suppress(NotCovered, Unreadable):
            covered(raw, mail := read(raw), signature, NOW, NOW - NOW.replace(year=2026))
            said = (mail.sender, mail.subject.split(), mail.typed.split())
            assert said == (_SENDER, ["My", "move"], ["pass", "Ann"]), "an altered mail passes"


def _dns_seeds() -> list[bytes]:
    key = _key()[1]
    return [key, key.replace(b"k=rsa", b"h=sha256; s=email; t=y:s"), *map(str.encode, _RECORDS)]


@cache
def _sending_site() -> Settings:
    relay = {"TURNPOST_RELAY_URL": "smtp://relay.example.org", "TURNPOST_ADDRESS": _SENDER}
    return Settings.read(relay | {"TURNPOST_DKIM_KEY": _key()[0].decode()})


def _run_dns(data: bytes) -> None:
    """Each line is a TXT record, and every name has them all."""
    records = data.split(b"\n")
    if _verdict(_signed_mails()[0], records).vouching:
        modulus = _key()[1][-150:-20]
        assert modulus in re.sub(rb"[^\w+/]", b"", data), "another key passes"
    with patch.object(Resolver, "txt", lambda *_, **__: records):
        for check in record_checks(_sending_site()).values():
            try:
                said = check()
            except (Advice, Fault) as finding:
                said = str(finding)
            assert "\x1b" not in said, "a record could steer the operator's terminal"


INBOUND = Target(_run_inbound, _inbound_seeds, 200_000)
ENVELOPE = Target(_run_envelope, _envelope_seeds, 2000)
DKIM = Target(_run_dkim, _signed_mails, 200_000)
DNS = Target(_run_dns, _dns_seeds, 65_000)
