"""A domain with letters beyond ASCII is the same domain in either of its spellings."""

import pytest

from service.lobby.create import Entrant, start_table

# The second pair is from Unicode Technical Standard 46.
DOMAINS = [("bücher.example", "xn--bcher-kva.example"), ("faß.example", "xn--fa-hia.example")]


def reply(room, mail, sender, typed, to=None):
    raw = f"From: North <{sender}>\r\nTo: {to or mail.reply_to}\r\n\r\n{typed}\r\n".encode()
    return room.deliver(raw, to or mail.reply_to)[-1]


@pytest.mark.parametrize(("own", "in_ascii"), DOMAINS)
def test_a_reply_counts_in_either_spelling(room, own, in_ascii):
    room.table = start_table(room.site, "mad", [Entrant("north", f"north@{own}"), Entrant("bot1")])
    (turn,) = room.mails
    assert turn.to == f"north@{in_ascii}"
    for domain in (own, in_ascii, own.capitalize()):
        assert 'Done: "say hello"' in reply(room, turn, f"north@{domain}", "say hello").text
    assert reply(room, turn, f"north@{own}", "help", to="play@localhost").kind == "links"


def test_an_address_that_has_been_accepted_once_is_held_no_more(room, turn):
    question = reply(room, turn, "north@bücher.example", "status")
    room.reply(question, "yes")
    assert reply(room, turn, "north@bücher.example", "help").kind == "turn"


def test_the_site_itself_may_have_such_a_domain(room):
    room.configure(TURNPOST_ADDRESS="play@bücher.example", TURNPOST_ORGANISERS="@bücher.example")
    room.start()
    turn = room.latest("north")
    address = turn.reply_to.replace("xn--bcher-kva", "bücher")
    assert "status" in reply(room, turn, turn.to, "status", to=address).text
    room.submit("/signin", email="new@bücher.example")
    room.submit(room.mails[-1].link_to("signin"))
    assert "deleted" in room.submit("/me/delete", "/me/settings", value="new@bücher.example").text
