import re

import pytest

from service.mail.outbound.send import send_due
from service.play.advance import process_inbox
from service.store.fast import statements
from service.tables import shown_match

pytestmark = pytest.mark.slow


def move_at_new_tables(room, count):
    """Each move leaves two mails owed."""
    room.workers_are_up, turns = True, []
    for _ in range(count):
        room.start()
        turns.append(room.latest(room.mover))
    room.workers_are_up = False
    for turn in turns:
        room.deliver(turn.answer(turn.example), turn.reply_to)
    while process_inbox(room.site):
        pass
    room.mails.clear()


def test_the_mail_of_five_moves_takes_the_queries_of_one_and_loads_no_game(time, room, monkeypatch):
    def queries_for(moves):
        move_at_new_tables(room, moves)
        with monkeypatch.context() as patch:
            ran, run = [], statements.run
            patch.setattr(statements, "run", lambda *given: ran.append(given[2]) or run(*given))
            patch.delattr(shown_match, "load_match")
            send_due(room.site, room)
        assert len(room.mails) == 2 * moves
        return sum(statement.is_select for statement in ran)

    assert queries_for(5) == queries_for(1)


def test_each_mail_of_a_batch_has_its_own_readers_cards_and_news(time, any_room):
    room = any_room
    room.workers_are_up = False
    tables = [room.start() for _ in range(2)]
    send_due(room.site, room)
    assert len(room.mails) == 6
    for mail in room.mails:
        room.table = mail.message["X-Turnpost-Table"]
        hand = [card.title() for card in room.match.view(mail.to.partition("@")[0]).hand]
        assert re.findall(r'class="card [^>]+>(\w+)', mail.html) == hand
        (dealt,) = re.findall(r"You are dealt (.+)\.", mail.text)
        assert set(re.findall(r"\d+[A-Z]\w*", dealt)) == set(hand)
    assert {mail.message["X-Turnpost-Table"] for mail in room.mails} == set(tables)
