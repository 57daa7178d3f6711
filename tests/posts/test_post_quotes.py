"""What is kept of a post's quotes and of its sign-off."""

import json
import textwrap

import pytest

from service.inputs.sign_offs import without_sign_off
from tests.support.mailed_nomic import start
from tests.support.posting import answer, attribution, begin, last_post, logged, quoted

FIRST = "Lanterns would light the quay, and they cost less than the boats did.\n\nWho will pay?"
OUTSIDE = "As the old list had it:\n\n> A game is what its players make of it,\n> and no more."


@pytest.fixture
def post(room):
    start(room)
    begin(room, "north", "Lanterns", FIRST)
    return room.posts_to("east")[0]


def test_a_reply_between_quoted_lines_keeps_them_where_they_stand(room, post):
    first = "> Lanterns would light the quay, and they\n> cost less\nNot much less."
    typed = f"{first}\n\n> Who will pay?\n\nI will."
    footer = quoted(post).partition("pay?\n")[2]
    answer(room, post, f"{attribution(post)}\n{typed}\n{footer}")
    assert last_post(room) == f"On Fri, 1 Jan 2027 at 09:00, north via Nomic wrote:\n{typed}"


def test_a_reply_below_the_whole_post_loses_only_the_footer(room, post):
    wrapped = "\n".join(
        textwrap.fill(line, 40, initial_indent="> ", subsequent_indent="> ", break_long_words=False)
        or ">"
        for line in post.text.splitlines()
    )
    answer(room, post, f"{wrapped}\n\nI will.")
    assert last_post(room).endswith("boats did.\n>\n> Who will pay?\n\nI will.")


OUTLOOK = """From: north via Nomic <play@localhost>
Sent: Friday, January 1, 2027 9:00 AM
To: east@example.org
Subject: Lanterns"""


@pytest.mark.parametrize("client", ["gmail", "apple", "thunderbird", "outlook"])
def test_the_mail_that_hangs_below_a_reply_is_left_out(room, post, client):
    below = {
        "gmail": f"{attribution(post)}\n\n{quoted(post)}",
        "apple": f"> {attribution(post)}\n>\n{quoted(post)}",
        "thunderbird": f"{attribution(post)}\n{quoted(post).partition('> --')[0]}",
        "outlook": f"{'_' * 32}\n{OUTLOOK}\n\n{post.text}",
    }
    answer(room, post, f"I will pay.\n\n{below[client]}")
    assert last_post(room) == "I will pay."


@pytest.mark.parametrize("answers", ["nothing", "a post", "the table", "the table, quoted"])
@pytest.mark.parametrize("after", ["", "\n\nI agree with that."])
@pytest.mark.slow
def test_a_quote_from_outside_survives(room, post, answers, after):
    mail, text = post if answers == "a post" else room.latest("east"), OUTSIDE + after
    if answers == "nothing":
        begin(room, "east", "Games", text)
    elif answers.endswith("quoted"):
        room.reply(mail, text)
    else:
        answer(room, mail, text)
    assert last_post(room) == text


def test_a_line_that_a_mailer_has_escaped_is_no_quote(room, post):
    answer(room, room.latest("east"), "Agreed.\n\n>From now on I pay.\nThat is all.")
    assert last_post(room) == "Agreed.\n\nFrom now on I pay.\nThat is all."


def test_a_forwarded_mail_from_outside_survives_without_its_addresses(room, post):
    head = "From: West <west@example.net>\nDate: Fri, 1 Jan 2027 at 09:00\nSubject: Old times"
    begin(
        room, "east", "Fwd: Old times", f"See.\n\n----- Forwarded message -----\n{head}\n\nWe met."
    )
    assert last_post(room).endswith("> We met.")
    assert "From: West\n" in last_post(room)


def test_the_public_news_and_the_rules_may_be_quoted(room, post):
    room.post("north", "propose enact: Tea is served at four, on the quay.")
    rule = room.reply("east", "rule 101")
    news = next(one for one in quoted(rule).split("\n") if one.startswith("> * Proposal 301"))
    line = max(rule.text.partition("OPEN VOTES")[0].split("\n"), key=len)
    text = f"{news}\nA fine idea.\n\n> {line}\nBut mind this."
    answer(room, rule, text)
    assert last_post(room) == text


@pytest.fixture
def secrets(room):
    """East's own mail, and words of it that nobody else may see."""
    start(room, secret_votes="on", pooker="on", starting_points="3")
    room.post("north", "propose repeal 113")
    for name in ("east", "south"):
        room.post(name, "join pooker")
    begin(room, "north", "Lanterns", "Shall we have some?")
    room.post("south", "tell east the plan is on for Tuesday")
    mail = room.reply("east", "I vote AGAINST 301.\nlog")
    hand = " ".join(room.match.view("east").pooker.hand[:3])
    return mail, [hand, "against 301", "AGAINST", "plan is on", "Tuesday", "/s/", "Receipt"]


@pytest.mark.slow
@pytest.mark.parametrize("claims", ["the table", "a post", "nothing"])
@pytest.mark.parametrize("width", [200, 24])
def test_no_private_line_is_published_however_it_is_cut_out(room, secrets, claims, width):
    mail, private = secrets
    room.configure(TURNPOST_RATE_LIMITS="off")
    lines = [line for line in mail.text.split("\n") if any(one in line for one in private)]
    pieces = {
        piece for line in lines for piece in textwrap.wrap(line, width, break_long_words=False)
    }
    before = len(room.export("north"))
    for piece in sorted(pieces):
        text = f"Look at this:\n> {piece}\nOdd, is it not? Number {len(room.mails)}."
        if claims == "nothing":
            begin(room, "east", "Odd", text)
        else:
            answer(room, mail if claims == "the table" else room.posts_to("east")[0], text)
    seen = json.dumps([entry.get("move") for entry in room.export("north")[before:]])
    assert seen.count("Odd, is it not?") == len(pieces)
    assert [one for one in private if one in seen] == []


@pytest.mark.slow
def test_a_reply_below_the_tables_whole_mail_shows_only_its_public_lines(room, secrets):
    mail, private = secrets
    answer(room, mail, f"{attribution(mail)}\n{quoted(mail)}\n\nWhat a day.")
    assert [one for one in private if one in last_post(room)] == []
    assert ("> [...]" in last_post(room), "> * Proposal 301" in last_post(room)) == (True, True)


SIGN_OFF = "North Seat\nHarbour Office, 12 Invented Row\ntel. 555 0100"


def test_a_vote_is_cast_and_its_sign_off_is_not_published(room):
    start(room)
    room.post("east", "propose repeal 113")
    room.reply("north", f"I vote FOR 301.\n\n{SIGN_OFF}")
    assert logged(room)[1:] == ["vote for 301"]
    begin(room, "north", "Second thoughts", f"I vote AGAINST 301.\n\n{SIGN_OFF}")
    assert logged(room)[2:] == ["vote against 301", "post I vote AGAINST 301."]


@pytest.mark.parametrize(
    "sign_off",
    [
        f"\n{SIGN_OFF}",
        SIGN_OFF,
        "\nKind regards,\nNorth\n\nKeeper of the Quay\nHarbour Office\n+44 20 7946 0000",
        "\nNorth Seat | Harbour Office | M: 07700 900123",
        "\nN. Seat\n100 Main St, Suite 4\nSpringfield, IL 62701\n(217) 555-0100",
        "\nNorth\nHafenstraße 12\n20095 Hamburg",
        "\nNorth\n12, rue du Port\n75001 Paris\n\n01 23 45 67 89",
        "\nNorth Seat\n555 0100",
        "\nCheers,\nNorth\nPO Box 12",
    ],
)
def test_a_sign_off_with_a_street_or_a_phone_goes_whole(sign_off):
    assert without_sign_off(f"I vote FOR 301\n{sign_off}", "north") == "I vote FOR 301"


def test_a_postscript_below_a_sign_off_stays():
    text = f"Agreed.\n\n{SIGN_OFF}\n\nPS: Bring the lanterns."
    assert without_sign_off(text, "north") == "Agreed.\n\nPS: Bring the lanterns."


@pytest.mark.parametrize(
    "text",
    [
        "Agreed.\n\nCheers,\nNorth",
        "Balances\n\nNorth 555 100\nEast 1200 3400",
        "Votes\n\n301 FOR\n302 AGAINST\n\nNorth",
        "We meet at:\n\n12 Invented Row",
        "I think that we should all go to 12 Invented Row for tea.\n\nNorth",
        "Report\n\nNorth\n2027-01-03\n03.01.2027 09:00\n01/02/2027",
        "History\n\n2027-01-03 North +1200\n0001 0002 0003",
        "Proposals\n\n301 Harbour Way\n302 Close Call",
    ],
)
def test_what_only_looks_like_one_stays(text):
    assert without_sign_off(text, "north") == text


@pytest.mark.parametrize(
    "action",
    [
        "I propose: Enact: Each member keeps a lantern.",
        "CFJ: A lantern is a light.\n\nArguments: it shines.",
        "I intend, with 2 support, to light the quay",
    ],
)
def test_a_sign_off_does_not_get_out_inside_an_action(room, action):
    start(room)
    answer = room.reply("north", f"{action}\n\nNorth Seat\n12 Invented Row\ntel. 555 0100")
    assert "Done: " in answer.text
    assert not [move for _, _, move in room.moves() if "Invented" in move or "0100" in move]


@pytest.mark.slow
def test_a_line_of_nothing_but_good_wishes_is_no_farewell():
    text = f"Agreed.\n\n{'best' * 12_500}x\nTel: +44 20 7946 0000"
    assert without_sign_off(text, "north", signed=True) == text


@pytest.mark.slow
def test_a_quoted_list_of_files_without_a_footer_loses_no_reply(room, post):
    files = '> File: "map" /s/[removed]\n' * 1500
    answer(room, post, f"I will pay.\n\n{files}\nThat is all.")
    assert last_post(room).startswith("I will pay.")
    assert last_post(room).endswith("That is all.")
