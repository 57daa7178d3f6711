import re

from service.tables.events import SeenEvent
from service.web.news import news_of
from tests.support import plugins


def event(text, weight=None):
    return SeenEvent("2027-01-01T12:00:00Z", text, private=False, weight=weight)


def shown(*events):
    return [item.event.text for item in news_of(events, events).items if not item.folded]


def top_of(room, name):
    return room.browser.get(room.link(name)).text.partition('id="move"')[0].partition("<main")[2]


def test_a_loss_comes_first_and_a_resolution_outlasts_any_number_of_small_events():
    small = [event(f"Step {number}.") for number in range(40)]
    texts = shown(event("A strike.", "resolution"), event("You lose 3.", "loss"), *small)
    assert texts[:2] == ["You lose 3.", "A strike."]
    assert texts[-1] == "Step 39."
    assert len(texts) <= 8


def test_many_losses_leave_room_for_the_latest_resolution():
    losses = [event(f"You lose {number}.", "loss") for number in range(40)]
    texts = shown(event("A strike.", "resolution"), *losses)
    assert texts[-2:] == ["You lose 39.", "A strike."]
    assert len(texts) <= 15


def test_no_event_is_dropped_or_shown_twice():
    events = [event(f"Step {number}.") for number in range(30)]
    news = news_of(events[10:], events)
    assert [*news.earlier, *(item.event for item in news.items)] == events


class Blows(plugins.Relay):
    """East is struck at north's go, and then a great deal happens."""

    def score(self, dealer, seat):
        if seat == "north":
            dealer.tell("North strikes <b>east</b>.", to="*", weight="resolution")
            dealer.tell("You lose a tower.", to="east", weight="loss")
            for number in range(100):
                dealer.tell(f"Dust settles, {number}.", to="*")


def test_a_resolution_stays_on_top_until_its_reader_has_moved(room, monkeypatch):
    plugins.register(monkeypatch, Blows)
    room.start("relay")
    room.move("north")
    room.post("east", "say Ouch")
    strike = "North strikes &lt;b&gt;east&lt;/b&gt;."
    assert strike in top_of(room, "east")
    assert re.search('class="loss.*</a>You lose a tower', top_of(room, "east"))
    room.move("east")
    assert strike not in top_of(room, "east")
    assert strike in top_of(room, "south")
    assert "tower" not in room.browser.get(room.link("south")).text


def test_a_move_that_the_clock_made_does_not_clear_the_news(room, monkeypatch, time):
    plugins.register(monkeypatch, Blows)
    room.start("relay")
    room.move("north")
    time.tick(3 * 86400)
    room.sweep()
    assert ("east", "clock", "go") in room.moves()
    assert "You lose a tower." in top_of(room, "east")


def test_the_object_of_the_game_is_on_top_until_the_first_move(room):
    room.start()
    mover = room.mover
    assert "hold the fewest cards" in top_of(room, mover)
    assert "Criticality" in top_of(room, mover)
    room.move(mover)
    assert "hold the fewest cards" not in top_of(room, mover)


def test_someone_who_resigns_reads_that_and_not_their_older_losses(room, monkeypatch):
    plugins.register(monkeypatch, Blows)
    room.start("relay")
    room.move("north")
    room.post("east", "resign")
    assert "east resigns." in top_of(room, "east")
    assert "tower" not in top_of(room, "east")
