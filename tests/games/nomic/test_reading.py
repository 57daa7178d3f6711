import string
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from service.engine import Paper
from service.games.nomic import drafts
from service.games.nomic.drafts import Change, Draft
from service.games.nomic.reading import read
from service.games.nomic.view import NomicView, SeenCase, SeenIntent, SeenMember, SeenProposal
from service.games.pooker.state import Motion
from service.games.pooker.view import PookerView, SeenShowdown

FOOTER = "> Your page, which is for you alone:\n> link\n> [End of Turnpost mail]"
RULES = {105: "Rules bind.", 201: "A vote lasts seven\ndays. A vote is public."}


class Shelf:
    def papers(self, shelf, name=None):
        facts = {"title": "", "how": "founded", "cause": ""}
        return [
            Paper(shelf, str(n), facts | {"number": n, "text": text, "mutable": n > 200})
            for n, text in RULES.items()
        ]


def proposal(number, author="east", *, secret=False, may_vote=True):
    return SeenProposal(number, author, "", "", False, "", secret, 4, {}, may_vote, None)


def pooker(**changes):
    seen = PookerView(1, None, None, "west", 0, 9, False, {}, None, None, {}, {}, [], None, [], 0)
    return replace(seen, **changes)


def view(**changes):
    member = SeenMember(True, False, 3, {"points": 12})
    seen = NomicView(
        me="north",
        members=dict.fromkeys(["north", "east", "south", "west"], member),
        currencies=["points"],
        officers={},
        settings={},
        rules=2,
        next_proposal=304,
        mover=None,
        proposals=[proposal(301), proposal(302, "north"), proposal(303, may_vote=False)],
        cases=[
            SeenCase(1, "east", "", "west", "true", []),
            SeenCase(2, "east", "", "north", None, []),
        ],
        intents=[SeenIntent(3, "north", "", "", [], [], None)],
        roll_commitment="",
        pooker=None,
    )
    return replace(seen, **changes)


def parts(message, **changes):
    """Proposals take their numbers as the message is read, as they do at a table."""
    seen, said = view(**changes), []
    for part in read(message, lambda: seen, Shelf()):  # noqa: B023
        said.append(part)
        if any(command.startswith("propose ") for command in part.commands):
            seen = replace(seen, next_proposal=seen.next_proposal + 1)
    return said


def commands(message, **changes):
    return [command for part in parts(message, **changes) for command in part.commands]


def draft(message):
    (command,) = commands(message)
    return drafts.read(command.removeprefix("propose "))


CANONICAL = """\
withdraw proposal 302
close 301
pass turn
vote for 301
vote against 301
vote present 301
endorse east on 301
retract vote 301
transfer 5 points to east
roll 2 d 6
roll 2 d 6 for who goes first, if anyone
call for judgement east has won. If not, why?
judge 2 true
judge 2 dismiss because it is moot. I vote FOR 301
recuse 2
appeal 1
appeal 1 because it is wrong if read closely
challenge 4 because it never happened
intend with 2 support to rename the game
intend without 1 objections to rename the game
support 3
object 3
withdraw objection 3
perform 3
withdraw intent 3
join pooker
leave pooker
go inactive
go active
assign 2 to east because west is away
correct 301 east to against because of a slip
correct 301 to adopted because of a slip
penalise east 5 points because rule 201 says so
award east 5 points because rule 201 says so
record action east bows because rule 201 says so
record entry motto: onward because rule 201 says so
ruleset
ruleset as of 2026-01-03
rule 101
proposal 301
proposals
proposals quorum
case 2
cases secret votes
records
acts east
rolls
weekly
propose enact: be kind
propose amend 201: be kind
propose resolve: be kind
propose repeal 201
propose transmute 105
propose set quorum: 3
propose give east strength 5
propose create currency coins
propose grant 5 points to all members
propose revoke 5 points from east
propose appoint east as Keeper of Rolls and Seals
propose vacate Dealer"""


@pytest.mark.parametrize("command", CANONICAL.splitlines())
def test_a_canonical_command_reads_as_itself(command):
    for lead in ("", "I ", "I hereby "):
        assert commands(lead + command) == [command]
        assert [c.lower() for c in commands((lead + command).upper())] == [command.lower()]


FOR, AGAINST = "vote for 301", "vote against 302"
PHRASES = [
    ("I vote against on Proposal 301", ["vote against 301"]),
    ("I vote FOR on all proposals", [FOR, "vote for 302"]),
    ("I vote FOR on all open proposals but 302.", [FOR]),
    ("I change my vote on 301 to PRESENT", ["vote present 301"]),
    ("Hi all, I vote *FOR* #301.", [FOR]),
    ("Hi all,\r\n\r\n* I\u00a0vote aye on 301\r\n* I vote nay on 302\r\n", [FOR, AGAINST]),
    ("1. I vote FOR 301\n2. I vote AGAINST 302", [FOR, AGAINST]),
    ("I vote FOR proposals 301 and 302", [FOR, "vote for 302"]),
    ("I vote abstain on 301-303", [f"vote present {n}" for n in (301, 302, 303)]),
    ("I vote FOR 301 and AGAINST 302", [FOR, AGAINST]),
    ("vote for 301; vote against 302", [FOR, AGAINST]),
    ("I vote FOR 301 and I transfer 5 points to east", [FOR, "transfer 5 points to east"]),
    ("I vote as follows:\n301 FOR\n302: AGAINST\nPRESENT 303", [FOR, AGAINST, "vote present 303"]),
    ("My votes:\n\n- 301: FOR (neat)\n- 302: ENDORSE east", [FOR, "endorse east on 302"]),
    ("I vote as follows:\nProposal 301\nFOR\nProposal 302\nAGAINST", [FOR, AGAINST]),
    ("I vote: 301 FOR, 302 AGAINST.", [FOR, AGAINST]),
    ("On 301, I vote FOR.", [FOR]),
    ("I vote FOR 301. If it passes, I'll be glad.", [FOR]),
    ("I don't like it\nI vote AGAINST 302", [AGAINST]),
    ("I do the following:\n- I vote FOR 301", [FOR]),
    ("For example:\nI vote FOR 302\n\nI vote FOR 301", [FOR]),
    ("I transfer 5 points\nto east.", ["transfer 5 points to east"]),
    ("I give east five points", ["transfer 5 points to east"]),
    ("I pay 1 point to east.", ["transfer 1 points to east"]),
    ("I transfer all my points to east", ["transfer 12 points to east"]),
    ("I roll 2d6. I roll a d20. I roll a die.", ["roll 2 d 6", "roll 1 d 20", "roll 1 d 6"]),
    ("I roll 3 dice", ["roll 3 d 6"]),
    ("I intend, with two support, to bow.", ["intend with 2 support to bow."]),
    ("I intend, without objection, to bow", ["intend without 1 objections to bow"]),
    (
        "I intend, with support, to bow. I vote FOR 301.",
        ["intend with 1 support to bow.", "vote for 301"],
    ),
    (
        'I call for judgement on whether "Hm. I vote FOR 301" is a vote.',
        ['call for judgement whether "Hm. I vote FOR 301" is a vote.'],
    ),
    ("I intend to bow, with support.", ["intend with 1 support to bow"]),
    ("I support.", ["support 3"]),
    ("I object!", ["object 3"]),
    ("I do so.", ["perform 3"]),
    ("I judge TRUE", ["judge 2 true"]),
    ("I judge CFJ 2 to be FALSE.", ["judge 2 false"]),
    ("I judge TRUE.\n\nArguments:\na\n  b", ["judge 2 true because Arguments:\na\n  b"]),
    ("I judge 2 TRUE because {\n a\n b\n}\nI vote FOR 301", ["judge 2 true because a\nb", FOR]),
    ("I overrule", ["appeal 1"]),
    ("I call for judgment on “It rains.” I vote FOR 301", ["call for judgement It rains.", FOR]),
    ("CFJ: It rains.\n{\nI vote FOR 301\n}", ["call for judgement It rains.\n\nI vote FOR 301"]),
    ("I fine east 1 point for lateness", ["penalise east 1 points because lateness"]),
    ("withdraw 302", ["withdraw proposal 302"]),
    ("I deregister.", ["resign"]),
    ("I leave the game", ["resign"]),
    (
        "post: one\n\nI vote FOR 301\n> quote\nclose 301",
        ["post one\n\nI vote FOR 301", "close 301"],
    ),
    ("post good morning", ["post good morning"]),
    ("I post rarely. I vote FOR 301", [FOR]),
    ("I vote for Proposal 301 (Tea) and against Proposal 302.", [FOR, AGAINST]),
    ("I vote FOR 301 and I propose {Enact: Go if told}", [FOR, "propose enact: Go if told"]),
    ("I propose the following rule: Bow.", ["propose enact: Bow."]),
    ("Judgement:\n\nI judge case 2 FALSE.", ["judge 2 false"]),
    ("search cases for what is a vote", ["cases what is a vote"]),
    ("proposals about the quorum", ["proposals the quorum"]),
    ("I propose {Repeal 201} I vote FOR it", ["propose repeal 201", "vote for 304"]),
    ("> * Proposal 301 by east: A\n> | Proposal 302\nFOR\n> #302\nAgainst.", [FOR, AGAINST]),
    ("> ID: 301\n\nNice.\nENDORSE west", ["endorse west on 301"]),
    ("> 302 east Tidy up\nAGAINST - too long", [AGAINST]),
    ("> Proposal 299\nFOR", ["vote for 299"]),
    ("Proposal 301\nI vote FOR", [FOR]),
    (f"FOR\n\n> * Proposal 301 by east: A\n{FOOTER}", [FOR]),
    (f"> * Proposal 301 by east: A\n{FOOTER}\nFOR", [FOR]),
    ("> * Intent 7 by east\nI support", ["support 7"]),
]


@pytest.mark.parametrize(("message", "meant"), PHRASES)
def test_actions_are_read_as_players_phrase_them(message, meant):
    assert commands(message) == meant
    assert not any(part.fault for part in parts(message))


@pytest.mark.parametrize("tail", [", because it's neat", " — good idea", " (the short one)."])
def test_a_trailing_reason_is_talk_as_well(tail):
    (part,) = parts(f"I vote FOR 301{tail}")
    assert (part.commands, part.remark) == ([FOR], True)


def test_a_second_action_that_is_not_taken_is_reported():
    taken, left = parts("I transfer 5 points to east and 3 points to west.")
    assert taken.commands == ["transfer 5 points to east"]
    assert left.doubt


DOUBTED = [
    "I don't vote FOR 301",
    "If east does, I vote FOR 301",
    "I vote FOR 301 if east does",
    "I vote FOR 301, unless east does",
    "I vote FOR 301 and AGAINST 302, provided that east does",
    "I vote FOR 301\nif east does",
    "I vote FOR 301. But only if east does.",
    "I vote FOR 301.\n\nIf east does.",
    "I vote as follows:\n301 FOR\n302 FOR\nBut only if east does.",
    "If it passes:\n- I vote FOR 301\n\n- I transfer 5 points to east",
    "If it passes\nI vote FOR 301",
    "For example:\n\nI vote FOR 301",
    "east wrote:\nI vote FOR 301",
    "Suppose east is away. I vote FOR 301.",
    "It would be a very strange thing for anybody here to announce today\nI vote FOR 301",
    "I will vote FOR 301",
    "I am going to vote FOR 301",
    "Please vote FOR 301",
    "Let's vote FOR 301",
    "Vote FOR 301, everyone!",
    "Should I vote FOR 301?",
    "I vote FOR 301?",
    "east said I vote FOR 301",
    "I vote FOR 301, said east.",
    'Try "Hello. I vote FOR 301. Bye."',
    "“Hello.\nI vote FOR 301.\nBye.”",
    "`vote for 301`",
    "```\n\nvote for 301\n\n```",
    "(Well. I vote FOR 301. Or so.)",
    "{\nI vote FOR 301\n}",
    "I vote FOR 301. Just kidding.",
    "I vote FOR 301\nscratch that",
    "I judge TRUE if east agrees",
    "I propose that we all relax",
    "I propose a toast",
    "I might propose enact: Be kind.\n\nI vote FOR 301",
    "I propose {Repeal 201}\nJust kidding!",
    "> Proposal 301\nFOR if east is",
    "301 FOR",
    "To vote, type\n\n    vote for 301",
    "You could write something like\nI vote FOR 301",
    "I transfer 5 points to east. Actually, make that 3.",
]


@pytest.mark.parametrize("message", DOUBTED)
def test_doubtful_wording_is_reported_and_not_acted_on(message):
    said = parts(message)
    assert not any(part.commands or part.fault for part in said)
    assert any(part.doubt and not part.plain for part in said)


@pytest.mark.parametrize(
    "message",
    [
        "Support is growing.",
        "Support, as ever, is growing.",
        "Roll on Friday!",
        "Rule 101 is silly",
        "Proposals are piling up",
        "Proposals for the new year are piling up.",
        "For now, nothing.",
        "Present company excepted.",
        "I object to being called slow.",
        "I give it 5 stars.",
        "I intend to win.",
        "I appeal to your good sense.",
        "Close call!",
        "Post early, post often.",
        "If it passes, the game is over.",
        "> I vote FOR 301\n| I vote FOR 302\nHm.",
    ],
)
def test_discussion_is_only_talk(message):
    assert not any(part.commands or part.fault or part.doubt for part in parts(message))


@pytest.mark.parametrize(
    ("message", "named"),
    [
        ("I vote FOR", "301 or 302"),
        ("FOR", "which proposal"),
        (f"> * Proposal 301\n> * Proposal 302\n{FOOTER}\nFOR", "which proposal"),
        ("FOR\n> * Proposal 301\n> * Proposal 302", "which proposal"),
        ("FOR\n> * Proposal 301\n> [cut]", "which proposal"),
        ("> | Proposal 301\nFOR", "which proposal"),
        ("> * Proposal 301\n> * Intent 3\nFOR", "which proposal"),
        ("> * Proposal 301\n302 is better.\nFOR", "which proposal"),
        ("> * Proposal 301\n> * Proposal 302\nFOR\nAGAINST", "which vote"),
        ("I vote FOR 301 or 302", "vote FOR 301"),
        ("I vote FOR 1-999999", "range"),
        ("transfer -5 points to east", "transfer 5 points to NAME"),
        ("I judge 2 maybe", "TRUE"),
        ("I fine east 5 points", "because REASON"),
        ("I propose {\nRepeal 201\n> x\nI vote FOR 301", "never closed"),
        ("I propose {Set qorum to 3}", "Set qorum to 3"),
        ("I propose {Amend rule 2 by shuffling}", "replacing"),
        ('I propose {Amend rule 201 by replacing "vote" with "poll"}', "more than once"),
        ('I propose {Amend rule 201 by replacing "moon" with "sun"}', "is not in rule 201"),
        ("I propose {Make rule 201 mutable}", "already"),
        ("I propose {AI: 12\nRepeal 201}", "adoption index"),
    ],
)
def test_an_unclear_action_is_refused(message, named):
    assert not commands(message)
    assert named in " ".join(part.fault for part in parts(message))


def test_a_lone_candidate_is_meant_unless_the_quote_names_another():
    lone = [proposal(301)]
    assert commands("I vote FOR", proposals=lone) == [FOR]
    assert commands("> What of proposal 299?\nI vote FOR", proposals=lone) == []
    assert commands("FOR", proposals=lone) == []


def test_a_vote_on_a_refused_proposal_falls_to_no_other():
    assert commands("I propose {Set qorum to 3} I vote FOR it", proposals=[proposal(301)]) == []


def test_a_motion_takes_a_vote_only_if_no_proposal_could():
    moved = pooker(motion=Motion("east", {}))
    assert commands("I vote FOR", pooker=moved, proposals=[]) == ["vote for"]
    assert commands("vote against the motion", pooker=moved) == ["vote against"]
    assert commands("> Proposal 301\nI vote FOR", pooker=moved) == [FOR]
    assert parts("I vote FOR", pooker=moved)[0].fault


def test_only_the_mover_outside_a_showdown_passes_the_turn():
    showing = pooker(showdown=SeenShowdown(None, False, {}))
    assert commands("I pass", mover="north") == ["pass turn"]
    assert parts("I pass")[0].plain
    assert parts("I pass", mover="north", pooker=showing)[0].plain


@pytest.mark.parametrize(
    ("message", "typed"),
    [
        ("I resign", "I resign"),
        ("withdraw 2", "withdraw 2"),
        ("say Hello. I vote FOR 301.", "say Hello. I vote FOR 301."),
        ("show AS AH\nKS KH KD", "show AS AH / KS KH KD"),
        ("show:\n- AS AH\n- KS KH", "show: AS AH / KS KH"),
    ],
)
def test_shared_commands_are_passed_on(message, typed):
    assert [(part.typed, part.plain, part.doubt) for part in parts(message)] == [(typed, True, "")]


@pytest.mark.parametrize("message", ["If so:\naccept 2", "I will resign", "accept 2. Just kidding"])
def test_a_shared_command_can_be_in_doubt(message):
    assert any(part.plain and part.doubt for part in parts(message))


def test_talk_keeps_its_shape_around_an_action():
    said = parts("One. Two.\n  Three.\n\nI vote FOR 301. Four.")
    talk = "".join(part.gap + part.typed for part in said if not part.commands)
    assert talk.strip() == "One. Two.\n  Three.\n\nFour."


SECRET, HOLDING = {"proposals": [proposal(301, secret=True)]}, {"pooker": pooker(hand=["AS"])}


@pytest.mark.parametrize(
    ("message", "position", "sensitive"),
    [
        ("I vote FOR 301", SECRET, True),
        ("I might be against it", SECRET, True),
        ("Thanks for the tea", SECRET, False),
        ("I vote FOR 301", {}, False),
        ("I hold the king of hearts", HOLDING, True),
        ("my 10h is spare", HOLDING, True),
        ("As soon as I can, in a club", HOLDING, False),
        ("acept 2", HOLDING, True),
        ("I hold AS", {}, False),
        ("tel east we have a deal", {}, True),
        ("tell esat we have a deal", {}, True),
        ("tell east we have a deal", {}, False),
        ("tell east we have a deal.\nIt is a secret.", {}, True),
        ("Tell me more", {}, False),
    ],
)
def test_what_might_give_away_a_secret_is_marked(message, position, sensitive):
    assert any(part.sensitive for part in parts(message, **position)) == sensitive


def test_a_long_proposal_is_read_change_by_change():
    message = """I submit the following proposal, titled “Tidy” (AI 2):
{{{
  This is overdue.

  Enact a new rule titled "Manners" with the text:
  Be kind.
      > I vote FOR 301 {always}
  Set sail.
  Amend rule 201 by replacing "seven days" with "a week".
  Amend rule 201 by appending "So there."
  Make rule 105 mutable. Set the threshold to two thirds.
  - Switch Pooker on
  Set East's strength to 5
  Create a currency called Coins; grant 1 coin to everyone
  Appoint EAST to be the dealer.
}}}"""
    manners = "Be kind.\n    > I vote FOR 301 {always}\nSet sail."
    changes = (
        Change("resolve", text="This is overdue."),
        Change("enact", title="Manners", text=manners),
        Change("amend", rule=201, text="A vote lasts a week. A vote is public. So there."),
        Change("transmute", rule=105),
        Change("set", name="threshold", value="2/3"),
        Change("set", name="pooker", value="on"),
        Change("weigh", member="east", amount=5),
        Change("create", name="coins"),
        Change("grant", name="coins", member=drafts.ALL, amount=1),
        Change("appoint", member="east", name="Dealer"),
    )
    assert draft(message) == Draft(changes, "Tidy", "2.0")


@pytest.mark.parametrize(
    ("message", "written"),
    [
        ("propose enact: A\n\n  I vote FOR 301\n> quote", "enact: A\n\n  I vote FOR 301"),
        ("propose enact: {A {b}}", "enact: A {b}"),
        ('I propose to enact a rule titled "X": A', '{\nenact "X":\n| A\n}'),
        ("I propose amending rule 201 to read: A", "amend 201: A"),
        ("propose : Title: T\nEnact: A\n> b", "{\ntitle: T\nenact:\n| A\n| > b\n}"),
        ("I propose the following:\nAI: 2\n{\nRepeal rule 201\n}", "{\nindex: 2.0\nrepeal 201\n}"),
        ("propose set voting-period to three days", "set voting period: 3d"),
        (
            "propose set quorum 3; appoint east as Dealer and switch Pooker on",
            "{\nset quorum: 3\nappoint east as Dealer\nset pooker: on\n}",
        ),
        (
            'propose retitle rule 105 to "Force"',
            '{\namend 105 "Force":\n| Rules bind.\n}',
        ),
    ],
)
def test_a_proposal_has_many_forms(message, written):
    assert commands(message) == [f"propose {written}"]


PIECES = [*string.punctuation, "\n", "\n\n", " ", "  ", "\n> ", "\n| ", "é", "“", "```", "301"]
PIECES += ["I vote FOR 301", "FOR", "propose", "enact:", "Repeal 201", "if", "say", "I judge TRUE"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


@given(TEXTS | st.text())
def test_any_text_can_be_read(text):
    parts(text, **SECRET, **HOLDING)


@given(TEXTS)
def test_any_text_in_a_proposal_is_kept_and_is_no_command(text):
    text = "\n".join(line.rstrip() for line in f"{text}.".split("\n")).strip("\n")
    meant = Draft((Change("enact", text=text), Change("repeal", rule=201)), title="T")
    assert draft(f"propose {drafts.write(meant)}") == meant
