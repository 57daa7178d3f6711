"""Judgement: call, assign, judge and appeal."""

import json
from collections.abc import Iterator

from service.engine import (
    Ask,
    Choice,
    Command,
    Dealer,
    Givens,
    Move,
    Passage,
    Refusal,
    barred_lines,
    counted,
    excerpt,
)
from service.games.nomic.actions.builders import (
    Handlers,
    Verdict,
    about,
    action,
    announce,
    find,
    member_slot,
    reason_slot,
    since_version_2,
    timer,
)
from service.games.nomic.actions.case_calls import Call, CallSlot
from service.games.nomic.actions.mending.undoing import Fact, Key
from service.games.nomic.actions.office import officers
from service.games.nomic.state import Case, NomicState, Undo

SHELF = "cases"
VERDICTS = ("true", "false", "irrelevant", "insufficient", "dismiss", "paradoxical")
MAX_OPEN_EACH, MAX_ARGUMENT = 10, 20_000
# A case that so many reports have found with no judge is dropped.
_LONGEST_WAIT = 4


def _reasons() -> Passage:
    example = "rule 101 says so"
    return Passage("reasons", lead="because", optional=True, example=example, most=MAX_ARGUMENT)


def _next_judge(state: NomicState, dealer: Dealer, case: Case) -> str | None:
    unfit = {*case.barred, *case.recused, *dealer.books.bots}
    able = [name for name in state.active if name not in unfit]
    if not able:
        return None
    if case.mover:
        return next(seat for seat in dealer.seats_from(case.mover)[::-1] if seat in able)
    if dealer.givens and len(able) > 1:
        return _given_judge(dealer.givens, case, able)
    return dealer.dice("judges").choice(able)


def _given_judge(givens: Givens, case: Case, able: list[str]) -> str:
    why = f"the judge of case {case.number} is drawn from the secret"
    if (judge := givens.need(f"judge {case.number}", str, why)) not in able:
        raise Refusal(f"{judge} can't be drawn to judge case {case.number}.")
    givens.trust("who was drawn as a judge", case.number)
    return judge


def tidy(state: NomicState, dealer: Dealer) -> None:
    for case in (case for case in state.cases if not case.verdict):
        if case.judge and (case.judge not in state.members or not state.members[case.judge].active):
            _note(dealer, case, f"{case.judge} is not active, and no longer judges it.")
            case.judge = None
        if not case.judge and (judge := _next_judge(state, dealer, case)):
            case.judge = judge
            _note(dealer, case, f"It is assigned to {judge}.")


def _note(
    dealer: Dealer, case: Case, text: str, status: str = "OPEN", urgent: bool = False
) -> None:
    announce(dealer, SHELF, case.number, f"Case {case.number}: {text}", status, urgent=urgent)


def review(state: NomicState, dealer: Dealer) -> None:
    """At each report, those who declined a case that still has no judge may be asked again."""
    for case in [case for case in state.cases if not case.judge]:
        case.recused, case.waited = [], case.waited + 1
        if case.waited > _LONGEST_WAIT and case.set_aside:
            _make_final(state, dealer, case, case.set_aside)
        elif case.waited > _LONGEST_WAIT:
            state.cases.remove(case)
            _note(dealer, case, "It is dropped, since nobody could judge it.", "DROPPED")
            for act in (act for act in state.acts if act.number == case.act):
                act.challenged, act.report = False, state.report


def asks(state: NomicState) -> Iterator[Ask]:
    wait = state.period("judging period")
    for case in state.cases:
        if case.verdict:
            yield timer("end appeals", case.number, f"Case {case.number} becomes final", wait)
        elif case.judge:
            prompt = f'You are the judge of case {case.number}: "{case.statement}"'
            default = f"recuse {case.number}"
            yield Ask(case.judge, f"case{case.number}", prompt, _bench(case), default, wait)


def _bench(case: Case) -> Iterator[Command]:
    flags, which = {"final": True, "minor": False}, "before you"
    slots = Choice("verdict", VERDICTS), _reasons()
    help_ = f"Give your verdict: {', '.join(map(str.upper, VERDICTS))}."
    yield about("judge", help_, "case", [case], which, *slots, **flags)
    yield about("recuse", "Leave it to another judge.", "case", [case], which, **flags)


def commands(state: NomicState, dealer: Dealer, seat: str) -> Iterator[Command]:
    own = sum(case.caller == seat for case in state.cases)
    busy = {"barred": f"You have {own} cases open."} if own >= MAX_OPEN_EACH else {}
    kind = CallSlot if state.version > 1 else Passage
    statement = kind("statement", example="Rule 101 binds everyone.", most=MAX_ARGUMENT)
    yield action("call for judgement", "Have a statement judged.", [statement], daily=30, **busy)
    words = Passage("arguments", example="Rule 101 says so.", most=MAX_ARGUMENT)
    flags = {"cues": ("argument", "arguments", "evidence", "gratuitous"), "daily": 30}
    help_ = "Add arguments or evidence to a case."
    argue = about("argue", help_, "case", state.cases, "that is open", words, **flags)
    yield since_version_2(state, argue)
    acts = [act for act in state.acts if not act.challenged and act.officer != seat]
    help_, which = "Have an officer's act judged, and undone if it was wrong.", "open to challenge"
    yield about("challenge", help_, "act", acts, which, reason_slot(), **busy)
    judged = [case for case in state.cases if _may_appeal(state, case, seat)]
    help_, which = "Ask for another judge.", "that you can appeal"
    yield about("appeal", help_, "case", judged, which, _reasons(), minor=False)


def assign_command(state: NomicState, dealer: Dealer, seat: str) -> Command:
    def check(case: int, name: str, reason: str) -> str | None:
        found = find(state.cases, case)
        if found.act and any(act.number == found.act and act.officer == seat for act in state.acts):
            return "That case is about an act of yours."
        if name in found.barred or name in dealer.books.bots or name not in state.active:
            return f"{name} is inactive, is a bot, or has a part in that case."
        return f"{name} is its judge already." if name == found.judge else None

    waiting = [case for case in state.cases if not case.verdict]
    slots = member_slot(state, dealer, lead="to"), reason_slot()
    return about(
        "assign", "Choose a case's judge.", "case", waiting, "unjudged", *slots, check=check
    )


def _needed(state: NomicState, case: Case) -> int:
    others = sum(name != case.judge for name in state.active)
    setting = state.settings["appellants"]
    return others if setting == "all" else min(int(setting), others)


def _may_appeal(state: NomicState, case: Case, seat: str) -> bool:
    # Short of everyone together, nobody may try judge after judge.
    spent = () if state.settings["appellants"] == "all" else case.appealed
    parties = {*case.barred, case.judge, *([] if case.mover else [seat, *case.appellants])}
    another_judge = any(name not in parties for name in state.members)
    return (
        bool(case.verdict) and another_judge and seat not in (case.judge, *case.appellants, *spent)
    )


def _headed(text: str, heading: str, words: str | None) -> str:
    return f"{text}\n{barred_lines(f'{heading}:')}\n{barred_lines(words)}" if words else text


def _open(state: NomicState, dealer: Dealer, caller: str, call: Call, *parties: str) -> Case:
    text = call.statement
    mover = state.turn.mover if state.turn else None
    barred = [*parties, *([] if mover else [caller])]
    case = Case(dealer.number("case"), caller, excerpt(text, 300), barred, mover=mover)
    state.cases.append(case)
    head = f"Case {case.number} by {caller}: {excerpt(text, 100)}"
    whole = _headed(head, "Statement", None if excerpt(text, 100) == text else text)
    announce(dealer, SHELF, case.number, _headed(whole, "Arguments", call.arguments), "OPEN")
    return case


def _read_call(state: NomicState, key: Key) -> str | None:
    """Once it has had a verdict, a case is past taking back."""
    if not (case := next((case for case in state.cases if str(case.number) == key[0]), None)):
        return ""
    called = [case.caller, case.statement, case.barred, case.mover]
    return None if case.verdict or case.set_aside else json.dumps(called)


def _write_call(state: NomicState, dealer: Dealer, key: Key, called: str, cause: str) -> None:
    if called:
        caller, statement, barred, mover = json.loads(called)
        state.cases.append(case := Case(int(key[0]), caller, statement, barred, mover=mover))
        _note(dealer, case, f"It is open again, by {cause}.")
    else:
        state.cases.remove(case := find(state.cases, int(key[0])))
        _note(dealer, case, f"Its calling is reversed, by {cause}.", "REVERSED")


_CALLED = Fact("case", _read_call, _write_call)


def _call(state: NomicState, dealer: Dealer, move: Move) -> list[Undo]:
    call = move["statement"] if state.version > 1 else Call(move["statement"])
    return [_CALLED.changed(state, "", _open(state, dealer, move.seat, call).number)]


def _argue(state: NomicState, dealer: Dealer, move: Move) -> None:
    case = find(state.cases, move["case"])
    heading = "Reasons" if case.verdict and case.judge == move.seat else "Arguments"
    heading = "Grounds of appeal" if move.seat in case.appellants else heading
    text = _headed(f"{move.seat} adds to it.", heading, move["arguments"])
    _note(dealer, case, text, f"{case.verdict}, OPEN TO APPEAL" if case.verdict else "OPEN")


def _challenge(state: NomicState, dealer: Dealer, move: Move) -> None:
    act = find(state.acts, move["act"])
    text = f"Act {act.number} of {act.officer} should be undone, because {move['reason']}"
    case = _open(state, dealer, move.seat, Call(text), act.officer, move.seat)
    act.challenged, case.act = True, act.number
    dealer.file(officers.SHELF, act.number, text=f"Case {case.number}: {text}", status="CHALLENGED")


def _assign(state: NomicState, dealer: Dealer, move: Move) -> None:
    case = find(state.cases, move["case"])
    case.judge = move["name"]
    officers.minute(state, dealer, move, f"assigns case {case.number} to {case.judge}")
    dealer.file(SHELF, case.number, text=f"{move.seat} assigns it to {case.judge}.", status="OPEN")


def _with_reasons(state: NomicState, text: str, move: Move) -> str:
    if state.version == 1 and move["reasons"]:
        return f"{text}\n{barred_lines(move['reasons'])}"
    heading = "Reasons" if move.verb == "judge" else "Grounds of appeal"
    return _headed(text, heading, move["reasons"])


def _judge(state: NomicState, dealer: Dealer, move: Move) -> None:
    case = find(state.cases, move["case"])
    verdict = case.verdict = move["verdict"].upper()
    text = _with_reasons(
        state, f'{move.seat} judges {verdict} on "{excerpt(case.statement, 100)}"', move
    )
    status, result = f"{verdict}, OPEN TO APPEAL", Verdict(excerpt(move["reasons"] or "", 160))
    announce(dealer, SHELF, case.number, f"Case {case.number}: {text}", status, verdict=result)


def _recuse(state: NomicState, dealer: Dealer, move: Move) -> None:
    case = find(state.cases, move["case"])
    case.judge, case.recused = None, [*case.recused, move.seat]
    _note(dealer, case, f"{move.seat} is recused.")


def _appeal(state: NomicState, dealer: Dealer, move: Move) -> None:
    case = find(state.cases, move["case"])
    case.appellants.append(move.seat)
    lacking = _needed(state, case) - sum(name in state.active for name in case.appellants)
    if lacking > 0:
        text = f"{move.seat} appeals, and needs {counted(lacking, 'other')} to do so too."
        _note(
            dealer, case, _with_reasons(state, text, move), f"{case.verdict}, OPEN TO APPEAL", True
        )
        return
    text = f"{move.seat} appeals, and the judgement of {case.judge} is set aside."
    _note(dealer, case, _with_reasons(state, text, move), urgent=True)
    case.barred += [case.judge or "", *([] if case.mover else case.appellants)]
    case.appealed, case.set_aside = case.appealed + case.appellants, case.verdict
    case.judge, case.verdict, case.appellants, case.waited = None, None, [], 0


def _end_appeals(state: NomicState, dealer: Dealer, move: Move) -> None:
    case = find(state.cases, move["number"])
    _make_final(state, dealer, case, case.verdict or "")


def _make_final(state: NomicState, dealer: Dealer, case: Case, verdict: str) -> None:
    state.cases.remove(case)
    _note(dealer, case, f"The judgement of {verdict} is final.", verdict)
    if case.act:
        officers.settle_challenge(state, dealer, case.act, case.number, verdict == "TRUE")


HANDLERS: Handlers = {
    "call for judgement": _call,
    "argue": _argue,
    "challenge": _challenge,
    "assign": _assign,
    "judge": _judge,
    "recuse": _recuse,
    "appeal": _appeal,
    "end appeals": _end_appeals,
}
