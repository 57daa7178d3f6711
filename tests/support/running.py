"""A nomic at a real table, played without mail, whose exports are checked as it runs."""

from contextlib import contextmanager, suppress

from service.commands.table.membership import take_in
from service.engine import CLOCK, Refusal
from service.engine.examples import examples
from service.games import find_game
from service.games.nomic.ruleset.lookups import find_ruleset
from service.lobby.create import Entrant, deal, open_table, seat_at_once
from service.lobby.create import bots as make_bots
from service.notify.table_changes import changing_table, log_of
from service.store.models import Via
from service.tables.archive import StoredArchive
from service.tables.loading import lock_table
from service.tables.schedule import usual_timing
from service.tables.seats import add_seat
from tests.support.room import run

MEMBERS = ("north", "east", "south", "west")


class Running:
    def __init__(self, room, version=None, secret=1, bots=0, anonymous=False, **options):
        self.room, game = room, find_game("nomic", version)
        room.workers_are_up = False
        typed = {name.replace("_", "-"): str(value) for name, value in options.items()}
        people = [Entrant(name, f"{name}@example.org") for name in MEMBERS]
        with room.site.database.writing() as session:
            terms = (game, usual_timing(game), typed, (), f"{secret:064x}")
            table = open_table(room.site, session, *terms, anonymous=anonymous)
            for entrant in (*people, *make_bots(bots)):
                seat_at_once(session, table, entrant)
            deal(room.site, session, table)
        room.table = self.table = table.id

    @contextmanager
    def locked(self):
        site = self.room.site
        with (
            site.database.writing() as session,
            changing_table(site, log_of(session, lock_table(session, self.table))) as locked,
        ):
            yield locked

    def play(self, *moves):
        """Each is "seat: command", and "clock: command" runs a timer out. Returns the last seq."""
        with self.locked() as locked:
            for move in moves:
                play(locked, *move.split(": ", 1))
            return locked.table.last_seq

    def join(self, name):
        with self.locked() as locked:
            take_in(locked, add_seat(locked.session, locked.table, name, f"{name}@example.org"))

    def moderate(self, act):
        self.room.workers_are_up = True
        result = run("moderate", self.table, *act.split(), "--reason", "a test")
        self.room.workers_are_up = False
        assert result.exit_code == 0, result.output

    def export(self, seat=None):
        self.room.table = self.table
        return self.room.export(seat)

    @property
    def fingerprint(self):
        with self.room.site.database.reading() as session:
            return find_ruleset(StoredArchive(session, self.table), "")["fingerprint"]


def play(locked, seat, text):
    match = locked.match
    if seat == CLOCK:
        (question, *_) = [q for q in match.questions if q.ask.default == text]
        locked.play(match.default_move(question), Via.CLOCK)
    else:
        locked.play(match.understand(seat, text, match.open_keys(seat)), Via.LINK)


def play_at_random(locked, dice, moves):
    for _ in range(moves):
        if locked.match.result:
            return
        with suppress(Refusal):
            play(locked, *_a_move(locked.match, dice))


def _a_move(match, dice):
    state, luck = match.state, dice.random()
    people = [name for name in state.members if not match.is_bot(name)]
    # The last of them says little, and so may go inactive.
    seat, other = dice.choice(people[:-1] * 6 + people), dice.choice(people)
    numbers = [proposal.number for proposal in state.proposals] or [0]
    defaults = [q.ask.default for q in match.questions if q.ask.default]
    if luck < 0.14 and defaults:
        return CLOCK, dice.choice(defaults)
    if luck < 0.22:
        return seat, f"propose {_a_change(state, dice)}"
    if luck < 0.42:
        number, side = dice.choice(numbers), dice.choice(["for", "for", "for", "against"])
        hanging = f"vote on {number}: for if {dice.choice(numbers)} is adopted, otherwise against"
        plain = [f"vote {side} {number}"] * 3
        return seat, dice.choice([*plain, hanging, f"endorse {other} on {number}"])
    if luck < 0.46:
        return seat, f"tell {other} a secret"
    if luck < 0.52:
        return seat, dice.choice(["join pooker"] * 3 + ["nominate myself for Clerk"] * 2)
    asked = [q.ask for q in match.questions_for(seat)]
    offered = [command for ask in asked for command in ask.commands if not command.barred]
    if luck < 0.58 and state.pooker and {seat, other} <= set(state.pooker.players):
        yours, theirs = (match.view(name).pooker.hand or ["AS"] for name in (seat, other))
        return seat, f"offer {other} {dice.choice(yours)} for {dice.choice(theirs)}"
    hidden = [c for c in offered if c.verb in ("accept", "elect", "show", "motion", "vote")]
    command = dice.choice(hidden if luck < 0.75 and hidden else offered)
    return seat, dice.choice(examples([command]) or [""])


def _a_change(state, dice):
    rule, word = dice.choice(list(state.rules)[-3:]), f"w{dice.randrange(1000)}"
    changes = [
        *(f"amend {rule}: All {word} is new.", f"enact: One {word} two.", f"repeal {rule}"),
        *("grant 3 points to all members", "upgrade", "set pooker: on"),
        *(f"set secret votes: {switch}" for switch in ("on", "off")),
    ]
    return dice.choice(changes)
