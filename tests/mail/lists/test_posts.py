"""Which posts to a followed list count, and for whom."""

from datetime import timedelta
from email.utils import format_datetime

import pytest
from sqlmodel import select

from service import clock
from service.mail.inbound.receive import receive
from service.mail.reading import read
from service.mail.reading.list_additions import without_list_tag
from service.store.models import Inbox
from service.tables.tokens import table_address
from tests.support.lists import ADDRESS, DOMAIN, StandInList
from tests.support.signing import LIST_HOST, signed, written

slow = pytest.mark.slow
VOTE, PAY = "I vote FOR 301.", "I roll 2d6."


def done(room, verb="vote"):
    return [seat for seat, _, move in room.moves() if move.startswith(verb)]


def held(mails):
    return [mail for mail in mails if mail.kind == "held"]


@slow
def test_a_members_post_acts_and_is_answered_in_private(the_list, room):
    sent = the_list.post("north", f"{VOTE}\n\nI vote FOR 999.")
    assert done(room) == ["north"]
    assert [mail.to for mail in sent if "999" in mail.text] == ["north@example.org"]
    with room.site.database.reading() as session:
        row = session.exec(select(Inbox).where(Inbox.from_list)).one()
    assert (row.subject, row.signed_by) == ("Boats", DOMAIN)


@slow
def test_a_post_is_known_by_its_list_id_where_the_envelope_is_lost(the_list, room):
    receive(room.site, the_list.mail("north", VOTE), [])
    assert done(room) == ["north"]


@slow
@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"signer": None}, f"no DKIM signature from {DOMAIN}"),
        ({"signer": "example.org"}, "latest is from example.org"),
        ({"List-Id": f"<other.{DOMAIN}>"}, f"List-Id other.{DOMAIN}"),
        ({"signs": "from to subject date"}, "does not cover its List-Id"),
        ({"signs": "from to subject list-id"}, "does not cover its Date"),
        ({"Date": format_datetime(clock.now() - timedelta(days=9))}, "dated more than"),
        ({"Authentication-Results": "mx.example.net; dmarc=fail header.from=example.org"}, "DMARC"),
    ],
)
def test_a_post_that_is_not_proved_waits_for_its_members_yes(the_list, room, change, why):
    (question,) = the_list.post("north", VOTE, **change)
    assert (question.to, question.kind) == ("north@example.org", "held")
    assert why in " ".join(question.text.split())
    assert done(room) == []
    room.deliver(question.answer("yes"), question.reply_to)
    assert done(room) == ["north"]


@slow
def test_what_our_own_server_found_of_dmarc_is_not_held_against_a_post(the_list, room):
    the_list.send(b"Authentication-Results: here; dmarc=fail\r\n" + the_list.mail("north", VOTE))
    assert done(room) == ["north"]


@slow
def test_a_post_that_was_changed_after_signing_does_not_count(the_list, room):
    assert held(the_list.send(the_list.mail("north", VOTE).replace(b"FOR", b"AGAINST")))
    assert done(room) == []


@slow
def test_the_moderator_is_told_once_when_signatures_keep_failing(the_list, room):
    for number in range(5):
        the_list.post("north", f"Post {number}", signer="example.org")
        assert len(room.mails_to("referee")) == (number >= 2)
    assert "signed by DOMAIN" in room.latest("referee").text


@slow
def test_a_signed_post_cannot_be_played_again_under_another_message_id(the_list, room):
    raw = the_list.mail("north", PAY)
    the_list.send(raw)
    assert the_list.send(raw.replace(b"Message-ID: <", b"Message-ID: <again")) == []
    assert done(room, "roll") == ["north"]


@slow
@pytest.mark.parametrize("first", ["list", "direct"])
@pytest.mark.parametrize("copy", ["signed", "to the subscriber"])
def test_a_post_that_also_comes_straight_to_the_table_acts_once(the_list, room, first, copy):
    ours = (
        table_address(room.site.settings, room.table) if copy == "signed" else the_list.subscriber
    )
    same = {"Message-ID": "<one@example.org>", "Date": format_datetime(clock.now()), "Cc": ours}
    direct = signed(written("north@example.org", ADDRESS, PAY, **same))
    copies = [(the_list.mail("north", PAY, **same), the_list.subscriber), (direct, ours)]
    one, other = copies if first == "list" else copies[::-1]
    room.deliver(*one)
    assert done(room, "roll") == ["north"]
    assert room.deliver(*other) == []
    assert done(room, "roll") == ["north"]


@slow
@pytest.mark.parametrize(
    ("headers", "acts", "queried"),
    [
        ({"Reply-To": "north@example.org"}, True, []),
        ({"Reply-To": "north@example.org", "Cc": "east@example.org"}, True, []),
        ({"Reply-To": ADDRESS, "Cc": "north@example.org"}, True, []),
        (
            {"Reply-To": "north@example.org", "signs": LIST_HOST.replace("reply-to", "")},
            False,
            ["north"],
        ),
        ({"Reply-To": "east@example.org, north@example.org"}, False, ["north", "east"]),
        (
            {"Cc": "north@example.org, east@example.org", "X-MailFrom": "north@example.org"},
            False,
            ["north"],
        ),
        ({"X-MailFrom": "north@example.org"}, False, ["north"]),
    ],
)
def test_a_rewritten_from_counts_only_if_the_author_is_certain(
    the_list, room, headers, acts, queried
):
    sent = the_list.post(f"North via Nomic <{ADDRESS}>", VOTE, **headers)
    assert done(room) == ["north"] * acts
    assert [mail.to.partition("@")[0] for mail in held(sent)] == queried


@slow
def test_an_outsiders_action_does_nothing_but_is_told_of_and_their_talk_is_not(the_list, room):
    before = room.moves()
    assert the_list.post("visitor", "What a lovely game this is.") == []
    told = {mail.to: mail.text for mail in the_list.post("visitor", VOTE)}
    assert set(told) == {"visitor@example.org", "referee@example.org"}
    assert all(VOTE in text for text in told.values())
    assert [mail.to for mail in the_list.post("other", VOTE, signer=None)] == [
        "referee@example.org"
    ]
    assert room.moves() == before


@slow
@pytest.mark.parametrize("typed", ["substitute thief@example.org", "I resign."])
def test_no_post_gives_a_seat_away_even_with_a_yes_on_the_list(the_list, room, typed):
    link = room.link("north")
    the_list.post("north", typed)
    the_list.post("north", "yes")
    assert room.link("north") == link
    assert "north" in room.match.state.members
    assert room.mails_to("thief") == []
    the_list.post("north", f"{typed}\n\nNorth")
    question = room.latest("north")
    room.deliver(question.answer("yes"), question.reply_to)
    assert room.mails_to("thief") or "north" not in room.match.state.members


@slow
def test_nothing_in_a_copy_lets_its_reader_act(the_list, room):
    copy = the_list.got()[-1]
    forged = copy.answer(VOTE, From="north@example.org", To=the_list.subscriber)
    sent = the_list.send(forged)
    assert done(room) == []
    assert {mail.to for mail in sent} <= {"north@example.org"}


@slow
@pytest.mark.parametrize("leak", ["link", "reply address", "reference"])
def test_a_private_mail_that_is_answered_on_the_list_opens_the_seat_no_more(the_list, room, leak):
    private = room.latest("north")
    typed = f"{VOTE}\n\n> {private.link}" if leak == "link" else VOTE
    headers = {
        "Cc": private.reply_to if leak == "reply address" else None,
        "In-Reply-To": private.message["Message-ID"] if leak == "reference" else None,
    }
    sent = the_list.post("north", typed, **headers)
    assert done(room) == ["north"]
    assert room.browser.get(private.link_to("s")).status_code == 404
    (renewal,) = [mail for mail in sent if "Your new link" in mail.subject]
    assert room.browser.get(renewal.link_to("s")).status_code == 200


@slow
def test_a_vote_on_the_list_is_not_echoed_there_until_there_is_news(the_list, room):
    before = len(the_list.got())
    the_list.post("north", VOTE)
    assert len(the_list.got()) == before
    the_list.post("south", "I propose: Repeal 106")
    (copy,) = the_list.got()[before:]
    assert copy.subject.startswith("Proposal 302 by south")
    assert "north votes" in copy.text
    assert "says:" not in copy.text
    assert room.posts_to("east") == []


@slow
def test_a_reply_to_the_table_about_a_list_post_joins_its_thread_there(the_list, room):
    thread = {"Message-ID": "<boats@example.org>"}
    the_list.post("north", "Do we need more boats?", **thread)
    ours, reply = (
        table_address(room.site.settings, room.table),
        {"In-Reply-To": thread["Message-ID"]},
    )
    room.deliver(
        signed(written("east@example.org", ours, "Two more.", Subject="Re: Boats", **reply)), ours
    )
    copy = the_list.got()[-1]
    assert (copy.subject, copy.message["In-Reply-To"]) == ("Re: Boats", thread["Message-ID"])
    assert "Two more." in copy.text


@slow
def test_our_own_copy_and_a_members_away_note_do_nothing(the_list, room):
    copy = f"List-Id: <nomic.{DOMAIN}>\r\n".encode() + the_list.got()[-1].raw
    assert the_list.send(signed(copy, DOMAIN, headers=LIST_HOST)) == []
    assert the_list.post("north", VOTE, **{"Auto-Submitted": "auto-replied"}) == []
    assert done(room) == []


@slow
def test_nothing_on_the_discussion_list_is_an_action(the_list, room):
    room.reply(room.moderators_mail, f"follow talk@{DOMAIN} for discussion because we talk there")
    talk = StandInList(room, "talk")
    talk.post("north", VOTE)
    assert (done(room), done(room, "post")) == ([], ["north"])
    both = {"Message-ID": "<both@example.org>", "Cc": ADDRESS}
    talk.post("south", VOTE, **both)
    the_list.post("south", VOTE, **both)
    assert done(room) == ["south"]
    assert talk.got("talk") == []


@pytest.mark.parametrize(
    "footer",
    [
        f"____________\nNomic mailing list -- {ADDRESS}\nTo unsubscribe write to nomic-leave@x",
        "-=-=-=-=-=-=-\nGroup links:\n\nView this post online.\nUnsubscribe: nomic+unsubscribe@x",
        f"------------\nSpielliste\n\nBeiträge an {ADDRESS}",
    ],
)
@pytest.mark.parametrize("as_part", [False, True])
def test_a_lists_footer_is_left_out(footer, as_part):
    raw = f"Content-Type: text/plain; charset=utf-8\n\nI vote FOR 301.\n{footer}\n"
    if as_part:
        part = "\n--b\nContent-Type: text/plain; charset=utf-8\n\n"
        raw = f"Content-Type: multipart/mixed; boundary=b\n{part}{VOTE}{part}{footer}\n--b--\n"
    mail = read(raw.encode(), list_address=ADDRESS)
    assert (mail.typed, mail.files) == (VOTE, [])


def test_what_a_member_has_ruled_off_is_no_footer():
    typed = "Two things.\n\n--------\n\nThis nomic is great. I vote FOR 301."
    assert read(f"\n{typed}".encode(), list_address=ADDRESS).typed == typed


@pytest.mark.parametrize(
    ("subject", "tag", "bare"),
    [
        ("[Nomic] Re: Boats", "", "Re: Boats"),
        ("Re: [nomic 12] Boats", "", "Re: Boats"),
        ("[Proposal] Boats", "", "[Proposal] Boats"),
        ("BUS: [Proposal] Boats", "BUS:", "[Proposal] Boats"),
        ("[Game 13] Boats", "[Game 7]", "Boats"),
    ],
)
def test_only_the_lists_own_tag_is_taken_off_a_subject(subject, tag, bare):
    assert without_list_tag(subject, ADDRESS, tag) == bare
