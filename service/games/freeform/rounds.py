"""A round: what its seats are asked, what they answer, and who is shown it when it closes."""

from collections.abc import Iterator, Sequence
from datetime import timedelta

from service.engine import CLOCK, EVERYONE, Ask, Command, Dealer, Move, Verbatim, Weight, listing
from service.games.freeform.state import (
    Round,
    State,
    Submission,
    is_in_order,
    players,
    referee,
)

SUBMISSION = Verbatim("text", verb="submit", usual=True, example="Hold the bridge")
_SUBMISSIONS_A_DAY = 100
_CLOSE = Command("close", "End the round at its deadline.", public=True)


def open_round(
    state: State, dealer: Dealer, asked: Sequence[str] = (), time: timedelta | None = None
) -> None:
    everyone = players(dealer)
    seats = [seat for seat in everyone if seat in asked or not asked]
    state.round = Round(dealer.number("round"), seats, time, is_open=True)
    for_whom = "" if seats == everyone else f", for {listing(seats)} only"
    dealer.tell(f"Round {state.round.number} is open{for_whom}.", to=EVERYONE)
    if referee(dealer):
        # With no referee, everyone has just been shown it with the rest of its round.
        _hand_on(state, dealer)


def asks(state: State, dealer: Dealer) -> Iterator[Ask]:
    round_, name = state.round, f"round-{state.round.number}"
    if not round_.is_open:
        return
    owing = round_.owing
    for seat in owing[:1] if is_in_order(dealer) else round_.asked:
        yield Ask(
            seat,
            name,
            _prompt(round_, dealer, seat, seat in owing),
            _commands(round_, dealer, seat),
            default="pass" if seat in owing else None,
            wait=round_.time,
            timer=name,
        )
    # It comes last, so that late seats are marked before it runs out.
    if not round_.expired and (_is_deserted(dealer) or not is_in_order(dealer)):
        prompt = f"Round {round_.number} closes"
        yield Ask(CLOCK, name, prompt, [_CLOSE], default="close", wait=round_.time)


def _prompt(round_: Round, dealer: Dealer, seat: str, owes: bool) -> str:
    if is_in_order(dealer):
        return f"Take your turn in round {round_.number}. It passes on as soon as you submit."
    if seat in round_.submissions:
        return f"Your submission for round {round_.number} is in. You may still replace it."
    if owes:
        return f"Send your submission for round {round_.number}."
    return f"You are sending nothing in round {round_.number}, unless you submit before it closes."


def _commands(round_: Round, dealer: Dealer, seat: str) -> Iterator[Command]:
    has_submitted = seat in round_.submissions
    yield Command(
        "submit",
        'Send all that follows, exactly, with any attachments. A line "end submit" ends it early.',
        [SUBMISSION],
        final=is_in_order(dealer),
        takes_files=True,
        topic="submission",
        daily=_SUBMISSIONS_A_DAY,
    )
    is_settled = 'You have submitted. To send nothing instead, first "withdraw" that.'
    yield Command(
        "pass",
        "Send nothing this round.",
        final=False,
        minor=True,
        topic="submission",
        barred=is_settled
        if has_submitted
        else _unless(seat not in round_.passed, "You have passed."),
    )
    if is_in_order(dealer):
        return
    in_time = _unless(not round_.expired, "The round's deadline has passed.")
    yield Command(
        "withdraw",
        "Take your submission back.",
        cues=("undo", "take back", "retract"),
        final=False,
        topic="submission",
        barred=_unless(has_submitted, "You have submitted nothing in this round.") or in_time,
    )
    is_waiting = seat in round_.waiting
    yield Command(
        "wait",
        "Hold the round open until its deadline, even once all have submitted.",
        final=False,
        revocable=True,
        topic="wait",
        daily=_SUBMISSIONS_A_DAY,
        # People repeat it with each submission, so it is no fault to be waiting already.
        minor=is_waiting,
        barred=in_time,
    )
    yield Command(
        "ready",
        "Stop holding the round open.",
        aliases=("nowait", "no wait"),
        final=False,
        topic="wait",
        barred=_unless(is_waiting, "You are not holding the round open."),
    )


def _unless(is_allowed: bool, reason: str) -> str | None:
    return None if is_allowed else reason


def play(state: State, dealer: Dealer, move: Move) -> None:
    round_, seat = state.round, move.seat
    if seat == CLOCK:
        round_.expired = True
    elif move.verb == "wait":
        round_.waiting = list(dict.fromkeys([*round_.waiting, seat]))
    elif move.verb == "ready":
        round_.waiting.remove(seat)
    else:
        _replace_answer(state, dealer, move)


def _replace_answer(state: State, dealer: Dealer, move: Move) -> None:
    round_, seat = state.round, move.seat
    earlier = round_.submissions.pop(seat, None)
    for seats in (round_.passed, round_.late):
        seats[:] = [other for other in seats if other != seat]
    checker = referee(dealer) if dealer.options["checked"] else None
    if move.verb == "withdraw":
        dealer.tell(f"{seat} withdraws their submission.", to=filter(None, [seat, checker]))
    elif move.verb == "pass":
        (round_.late if move.defaulted or dealer.is_bot(seat) else round_.passed).append(seat)
    else:
        assert move.note
        sent = round_.submissions[seat] = Submission(dealer.number("submission"), seat, move.note)
        instead = ", in place of the earlier one" if earlier else ""
        dealer.show(f"Your submission for round {round_.number}{instead}:", sent.note, to=seat)
        if checker:
            heading = f"Submission {sent.number}, from {seat}{instead}:"
            dealer.show(heading, sent.note, to=checker, urgent=True)
        if is_in_order(dealer):
            state.latest = sent
    _hand_on(state, dealer)


def _hand_on(state: State, dealer: Dealer) -> None:
    """A seat that sends nothing passes on what it was handed."""
    if state.latest and (following := state.round.owing[:1]):
        dealer.show(
            f"You are handed what {state.latest.seat} submitted:", state.latest.note, to=following
        )


def _is_deserted(dealer: Dealer) -> bool:
    """A host program would race through rounds for good if only bots answered them."""
    return bool(referee(dealer)) and all(map(dealer.is_bot, players(dealer)))


def close_if_complete(state: State, dealer: Dealer) -> None:
    round_ = state.round
    is_held = _is_deserted(dealer) or not all(map(dealer.is_bot, round_.waiting))
    if not round_.is_open or round_.owing or (is_held and not round_.expired):
        return
    round_.is_open, audience = False, referee(dealer) or EVERYONE
    dealer.tell(f"Round {round_.number} is closed.", to=EVERYONE)
    for seat in round_.asked:
        if sent := round_.submissions.get(seat):
            weight: Weight | None = None if referee(dealer) else "resolution"
            dealer.show(f"{seat} submitted:", sent.note, to=audience, urgent=True, weight=weight)
        else:
            dealer.tell(f"{seat} {_why_not(round_, dealer, seat)}, and sent nothing.", to=audience)
    if not referee(dealer):
        state.shown = round_
        open_round(state, dealer)


def _why_not(round_: Round, dealer: Dealer, seat: str) -> str:
    if seat not in dealer.contenders:
        return "has resigned"
    return "was late" if seat in round_.late and seat not in dealer.books.bots else "passed"
