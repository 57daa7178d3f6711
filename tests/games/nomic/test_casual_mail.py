"""What people write from a phone, with no thought for the table's wording."""

from email import policy
from email.message import EmailMessage

import pytest

from tests.support.forum import commands, parts, proposal
from tests.support.harbour import actions, do, open_harbour, write
from tests.support.mailed_nomic import NAMES

slow = pytest.mark.slow
MADE = "\n\n> propose {\n> Title: Lanterns\n> enact: Boats keep left.\n> }"


@pytest.fixture
def harbour(room):
    open_harbour(room, officers="Landlord")
    return room


def likely(text):
    return [list(reading) for part in parts(text) for reading in part.likely]


def confirmed(room, name, text):
    answer, moves = write(room, name, text)
    assert (answer and answer.kind, actions(moves)) == ("question", []), answer and answer.text
    return actions(write(room, name, "yes", answer)[1])


def adopt(room, changes):
    do(room, "north", f"propose {changes}")
    for name in NAMES:
        do(room, name, "vote for 304")
    do(room, "east", "close 304")


@pytest.mark.parametrize(
    "text",
    [
        "Proposal: Harder punches\n\nIn Brawling change 3 HP to 4 HP. Also everyone gets 5 gold",
        "Proposal: Cheap grog\nEveryone gets 5 gold",
        "I create a proposal with the following attributes and text:\n\nTitle: Grog\n\nFree gold",
        "I propose we add a new rule to the dynastic rules called Karaoke: any goblin may sing"
        " once a day to gain 1 gold",
        "I propose that we should give every player more gold.",
        "I propose a new law: any goblin may sing for gold",
    ],
)
def test_a_proposal_in_loose_words_is_asked_about(text):
    ((command,),) = likely(text)
    assert command.startswith("propose ")
    assert "gold" in command
    assert commands(text) == []
    assert len(parts(text)) == 1


@pytest.mark.parametrize(
    "text",
    [
        "Proposal: Cheap grog (draft)\nEveryone gets 5 gold",
        "Proto-proposal: Cheap grog\nEveryone gets 5 gold",
        "Proposal: Cheap grog\nEveryone gets 5 gold\n\nThis is just a draft.",
        "Proposal: 301\nIt is too long.",
        "I propose we all calm down a little.",
        "Yes to 42",
        "No to all of that nonsense.",
        "Yes",
        "Yes\n\n> Pizza on Friday?",
        "For 301?",
    ],
)
def test_drafts_and_talk_draw_no_question(text):
    assert (likely(text), commands(text)) == ([], [])


@slow
@pytest.mark.parametrize(
    ("subject", "asks"), [("Proposal: Song", True), ("Re: Proposal: Song", False)]
)
def test_the_subject_of_a_fresh_mail_can_announce_a_proposal(harbour, subject, asks):
    mail, message = harbour.latest("north"), EmailMessage()
    message["From"], message["To"], message["Subject"] = mail.to, mail.reply_to, subject
    message.set_content("Add a rule called Karaoke: any goblin may sing once a day")
    sent = harbour.deliver(message.as_bytes(policy=policy.SMTP), mail.reply_to)
    questions = [one for one in sent if one.kind == "question"]
    assert len(questions) == asks
    for question in questions:
        (move,) = actions(write(harbour, "north", "yes", question)[1])
        assert all(words in move for words in ("propose", "Song", "may sing"))


@slow
@pytest.mark.parametrize(
    ("text", "votes"),
    [
        ("im for 301 and 302", ["for 301", "for 302"]),
        ("voting for all of them", ["for 301", "for 302", "for 303"]),
        (f"Yes{MADE}", ["for 303"]),
        (f"against, sorry{MADE}", ["against 303"]),
        (f"👍{MADE}", ["for 303"]),
        (f"Sounds good to me, I'm in favour!{MADE}", ["for 303"]),
        (f"Nice idea. I’m all for it. See you on Friday.{MADE}", ["for 303"]),
        (f"Far too dear - I am strongly opposed to this{MADE}", ["against 303"]),
    ],
)
def test_a_vote_in_loose_words_is_asked_about(harbour, text, votes):
    assert confirmed(harbour, "north", text) == [f"vote {vote}" for vote in votes]


@slow
@pytest.mark.parametrize(
    "text",
    [
        f"If it gets cheaper, I'm in favour.{MADE}",
        f"Sorry, I'm not in favour of pizza.{MADE}",
        f"Do you think, I'm against it?{MADE}",
        "Sounds good to me, I'm in favour!\n\n> Pizza on Friday?",
    ],
)
def test_words_that_take_no_side_on_a_proposal_offer_no_vote(harbour, text):
    _, posts = write(harbour, "north", text)
    assert (actions(posts), harbour.match.view("north").missed) == ([], [])


def test_a_loose_vote_may_name_an_open_proposal_of_any_number():
    (said,) = parts("Yes to 42", proposals=[proposal(42)])
    assert (said.commands, said.likely) == ((), [["vote for 42"]])


@slow
def test_a_bare_vote_is_offered_first_on_the_proposal_that_the_quoted_post_made(harbour):
    do(harbour, "east", "propose enact: No singing after midnight.")
    text = "FOR\n\n> propose enact: No singing after midnight."
    assert confirmed(harbour, "north", text)[0] == "vote for 304"


@slow
@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("set East’s HP to 1", "change HP for east to 1"),
        ("set easts hp to 1", "change HP for east to 1"),
        ("I set East’s HP to 1", "change HP for east to 1"),
        ("I’ll run for landlord", "nominate north for Landlord"),
        ("I open an account called Pot with everyone", "open account Pot with east"),
        ("I pay 2 shells to punch East", 'pay fee 2 shells for "to punch East"'),
    ],
)
def test_an_action_in_everyday_words_is_asked_about(harbour, text, meant):
    adopt(harbour, "define HP: number; changed by any member")
    do(harbour, "east", "call election for Landlord")
    (move,) = confirmed(harbour, "north", text)
    assert move.startswith(meant)


@slow
def test_whoever_is_named_after_a_verb_is_not_offered_as_the_payee(harbour):
    answer, _ = write(harbour, "north", "I give 2 shells to annoy East")
    assert "transfer 2 shells to east" not in answer.text


@slow
def test_what_an_action_counts_as_is_matched_as_loosely_as_its_writers_words(harbour):
    do(harbour, "north", "open account Pot")
    do(harbour, "north", "flag: I chip in.")
    harbour.sweep()
    meant = confirmed(harbour, "west", "count 1 as pay 3 shells to the pot")
    assert meant == ["count 1 as transfer 3 shells to account Pot"]


@slow
@pytest.mark.parametrize(
    "text",
    ["If it rains, I transfer 3 shells to east.", "I transfer 3 shells to east if it rains."],
)
def test_a_conditional_action_reaches_the_officers_with_no_reading(harbour, text):
    answer, _ = write(harbour, "north", text)
    assert harbour.post("west", "count 1").status_code != 200
    assert actions(write(harbour, "north", "yes", answer)[1])[0] == "transfer 3 shells to east"
    assert not harbour.match.view("north").missed


def test_an_unread_wish_to_track_something_is_told_the_form():
    (said,) = parts("I propose: {\nTrack HP for each player\n}")
    assert 'The form is "Define HP: number' in said.preview


@slow
@pytest.mark.parametrize("text", ["im for 301", f"👍{MADE}"])
def test_a_loose_vote_in_a_secret_ballot_is_neither_posted_nor_queued(room, text):
    open_harbour(room, secret_votes="on")
    answer, moves = write(room, "north", text)
    assert (answer.kind, moves) == ("question", [])
