"""What a match in memory has marked as weighty, and what its commands warn of."""


def weighty(match, seat, *weights):
    events = match.dealer.effects.events
    return [e.text for e in events if e.weight in weights and {seat, "*"} & set(e.audience)]


def warnings(match, seat):
    commands = [c for question in match.questions_for(seat) for c in question.ask.commands]
    return {c.verb: c.warning for c in commands if c.warning and not c.barred}
