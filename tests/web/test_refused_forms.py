"""A refused form keeps its input and marks its field in plain words, whichever form it is."""

import pytest
from sqlmodel import select

from service.engine import Ask, Choice, Command, Many, Number, Text, Worded, ask
from service.games import all_games
from service.store.models import Inbox
from tests.support.pages import words
from tests.support.plugins import Relay, register
from tests.support.refusals import (
    SYNTAX,
    fields_of,
    given_back,
    inputs_of,
    marks,
    page_of,
    send,
    soup_of,
)
from tests.support.scenes import SCENES, played, sit

pytestmark = pytest.mark.slow

NAMES = ("north", "east", "south", "west")
PROSE = 'Some <b>words</b> & "more"'


class Market(Relay):
    """Two of its forms have one verb."""

    name, title, verbs = "market", "Market", ("sell",)

    def turn(self, state, dealer):
        def check(goods, price, cry):
            too_dear = Worded('Too dear. Send "sell figs at 1".', field="price")
            return too_dear if price > len(goods) * 2 else "No pears." if "pears" in goods else None

        goods = Many("goods", ["figs", "figs", "pears"], label="Your stall", if_empty="Pick fruit.")
        slots = [
            goods,
            Number("price", 1, 9, lead="for"),
            Text("cry", lead="crying", optional=True),
        ]
        sell = Command("sell", "Sell fruit.", slots, check=check)
        stall = Command(
            "sell", "Sell up.", [Choice("what", ["stall", "cart"])], warning="It is gone for good."
        )
        yield from ask(lambda: Ask("north", "sell", "Sell.", [sell, stall], "sell figs for 1"))
        state.turns += 1


@pytest.fixture
def market(room, monkeypatch):
    register(monkeypatch, Market)
    room.start("market")
    return room.link("north")


def form_for(room, link, verb, index=0):
    return page_of(room, link).select(f'form[data-verb="{verb}"]')[index]


def some_value(controls):
    first = controls[-1]
    if first.name == "select":
        return [control.select("option")[-1].get("value", "") for control in controls]
    is_ticked = first.get("type") in ("radio", "checkbox")
    return first["value"] if is_ticked else first.get("min", PROSE)


def optional_fields(room):
    """A game may draw one with a choice that is already made, and can't be unmade."""
    match = room.match
    questions = [question for seat in match.dealer.seats for question in match.answerable(seat)]
    return {
        (command.verb, f"slot{index}")
        for question in questions
        for command in question.ask.commands
        for index, slot in enumerate(command.slots)
        if slot.optional
    }


def check_every_form(room, link, within="main"):
    """Each field in turn is given nonsense or left empty, and the others are filled in."""
    checked, optional = 0, optional_fields(room)
    for form in page_of(room, link).select(f"{within} form[data-verb]"):
        inputs = inputs_of(form)
        if form.select("[name=draft], [name=first]"):
            continue
        for name, controls in inputs.items():
            is_text = controls[0].name == "textarea" or controls[0].get("type") == "text"
            if (is_text and not controls[0].has_attr("required")) or name in ("subject", "forum"):
                continue
            if not name.startswith(("slot", "because", "verbatim")):
                continue
            is_needed = (
                controls[0].has_attr("required") and (form["data-verb"], name) not in optional
            )
            wrong = ([""] if is_text else []) if is_needed else ["zzz"]
            others = {other: some_value(inputs[other]) for other in inputs if other != name}
            page = send(room, link, form, **others, **{name: wrong}, sure="yes")
            case = (form["data-verb"], name, [words(one) for one in page.select("[role=alert]")])
            assert name in marks(page), case
            assert not SYNTAX.search(" ".join(case[2])), case
            kept = fields_of(given_back(page))
            for other, value in others.items():
                assert (other, value if isinstance(value, str) else value[0]) in kept, case
            checked += 1
    return checked


@pytest.mark.parametrize("game", all_games(), ids=lambda game: game.name)
def test_every_form_of_every_game_marks_a_wrong_field_and_keeps_the_others(room, game):
    room.start(game.name, NAMES[: max(game.min_players, min(game.max_players, 3))])
    mover = next(iter(room.match.awaited()), "north")
    before = room.export()
    assert check_every_form(room, room.link(mover)) > 5
    assert room.export()[1:] == before[1:]


@pytest.mark.parametrize("scene", SCENES)
def test_so_does_each_form_that_a_game_draws_later_on(room, monkeypatch, scene):
    sit(room, monkeypatch, scene)
    check_every_form(room, room.link("north"), "#move")
    assert played(room) == []


def test_so_does_each_form_of_the_moderators_console(room):
    room.start(moderators=["mod@example.org"])
    assert check_every_form(room, room.moderators_mail.link_to("s")) > 20


def test_so_does_each_form_of_a_plug_in(room, market):
    assert check_every_form(room, market, "#move") == 3


@pytest.mark.parametrize("game", all_games(), ids=lambda game: game.name)
def test_no_caption_or_help_on_a_page_is_meant_for_typing(room, game):
    room.start(game.name, NAMES[: max(game.min_players, min(game.max_players, 3))])
    page = page_of(room, room.link(next(iter(room.match.awaited()), "north")))
    shown = map(words, page.select("#move p, summary, .one-tap > span"))
    assert [text for text in shown if SYNTAX.search(text) or '" between' in text] == []
    captions = {words(tag) for tag in page.select("legend, .label")}
    assert captions.isdisjoint({"Theirs", "Yours", "Slot", "Whom", "Volume"})


def test_an_offer_that_asks_for_nothing_marks_what_is_wanted(room, monkeypatch):
    sit(room, monkeypatch, "market")
    link = room.link("north")
    page = send(room, link, form_for(room, link, "offer"), slot0="east", slot1=["7S", "2D"])
    assert list(marks(page)) == ["slot2"]
    assert marks(page)["slot2"].startswith("Choose at least one")
    ticked = {value for name, value in fields_of(given_back(page)) if name.startswith("slot")}
    assert ticked == {"east", "7S", "2D"}


def test_a_message_with_nobody_ticked_does_not_go_to_its_first_word(room):
    room.start()
    link = room.link("north")
    page = send(room, link, form_for(room, link, "tell"), slot1="east is lying")
    assert (list(marks(page)), room.moves()) == (["slot0"], [])
    assert ("slot1", "east is lying") in fields_of(given_back(page))


def test_a_complaint_that_starts_with_a_number_does_not_dispute_that_entry(room):
    room.start()
    link, entries = room.link("north"), len(room.export())
    page = send(room, link, form_for(room, link, "dispute"), slot1="3 trades in a row")
    assert (list(marks(page)), len(room.export())) == (["slot0"], entries)


def test_every_empty_field_is_marked_at_once_in_the_words_that_the_game_declares(room, market):
    form = form_for(room, market, "sell")
    assert words(form.legend) == "Your stall"
    assert marks(send(room, market, form)) == {
        "slot0": "Pick fruit.",
        "slot1": "Give a whole number from 1 to 9.",
    }


def test_a_check_may_name_its_field_and_loses_its_advice_on_typing(room, market):
    page = send(room, market, form_for(room, market, "sell"), slot0="figs", slot1="9")
    assert marks(page) == {"slot1": "Too dear."}
    assert fields_of(given_back(page)).count(("slot0", "figs")) == 1


def test_a_reason_that_names_no_field_is_at_the_top_of_its_own_form(room, market):
    typed = {"slot0": ["figs", "figs", "pears"], "slot1": "2", "slot2": PROSE}
    page = send(room, market, form_for(room, market, "sell"), **typed)
    form = given_back(page)
    assert (marks(page), words(form.find(True))) == ({}, "Not done. No pears.")
    assert fields_of(form).count(("slot0", "figs")) == 2
    assert ("slot2", PROSE) in fields_of(form)
    assert not page.select('form[data-verb="sell"]')[1].select("[checked]")


def test_the_typing_box_and_json_keep_the_reasons_of_a_mail(room, market):
    page = send(room, market, page_of(room, market).select_one(".typing form"), move="sell figs")
    reason = room.move("north", "sell figs").json["reason"]
    assert 'The form is "sell GOODS for PRICE [crying CRY]"' in reason
    assert reason in marks(page)["move"]
    assert ("move", "sell figs") in fields_of(given_back(page))


def test_a_form_that_is_gone_still_gives_its_reason_and_its_text(room, market):
    form = form_for(room, market, "sell")
    room.move("north")
    page = send(room, market, form, slot0="figs", slot1="1", slot2=PROSE)
    assert "closed" in words(page.find(id="refused"))
    assert page.select_one("#unsent textarea").get_text().strip() == PROSE
    assert not page.select("[data-refused], #move [checked]")


def test_a_form_that_is_refused_late_comes_back_all_the_same(room, market, monkeypatch):
    monkeypatch.setattr("service.web.seats.PATIENCE", 0)
    room.workers_are_up = False
    data = dict(fields_of(form_for(room, market, "sell"))) | {"slot0": "pears"}
    location = room.browser.post(market, data=data).location
    room.sweep()
    assert ("slot0", "pears") in fields_of(given_back(soup_of(room.browser.get(location))))


def test_a_message_that_is_too_long_comes_back_whole(room, market):
    page = send(room, market, form_for(room, market, "say"), slot0="long " * 3000)
    assert "the most is 10000" in marks(page)["slot0"]
    assert ("slot0", "long " * 3000) in fields_of(given_back(page))


def kept_forms(room):
    with room.site.database.reading() as session:
        return list(session.exec(select(Inbox.form)))


def test_the_fields_are_kept_only_for_a_refusal_and_go_with_the_account(room, market):
    send(room, market, form_for(room, market, "say"), slot0="hello")
    send(room, market, form_for(room, market, "tell"), slot1=f"my link is {market}")
    said, told = kept_forms(room)
    assert (said, "my link is" in told, market in told) == (None, True, False)
    room.sign_in("north")
    room.submit("/me/delete", "/me/settings", value="north@example.org")
    assert not any(kept_forms(room))


def test_a_tap_is_done_with_no_syntax_and_its_deadline_has_none(room, market):
    assert "this is chosen for you: Sell figs, 1." in words(page_of(room, market).main)
    page = send(room, market, form_for(room, market, "sell"), slot0="figs", slot1="2")
    assert words(page.select_one(".done")) == "Done. Your last move is played."
    assert page.select(".notice.good") == []


def test_an_older_question_is_not_shown_above_a_newer_refusal(room):
    room.start()
    mover, link = room.mover, room.link(room.mover)
    room.reply(mover, f"maybe {room.look(mover)['asks'][0]['default']}")
    assert page_of(room, link).select("#suggestion")
    assert not send(room, link, form_for(room, link, "say")).select("#suggestion")


@pytest.mark.parametrize(
    ("verb", "typed", "cost"),
    [("resign", {}, "can't"), ("sell", {"slot0": "cart"}, "It is gone for good.")],
)
def test_what_cannot_be_undone_is_done_only_by_the_button_below_its_warning(
    room, market, verb, typed, cost
):
    form = form_for(room, market, verb, -1)
    assert cost in words(form.select_one("details:not([open]):has([name=sure])"))
    asking = send(room, market, form, **typed).find(id="asking")
    assert (cost in words(asking), room.moves()) == (True, [])
    send(room, market, asking, sure="yes")
    assert room.moves()[0][2].startswith(verb)


def test_the_typing_box_does_not_ask(room, market):
    send(room, market, page_of(room, market).select_one(".typing form"), move="resign")
    assert room.moves()[0] == ("north", "link", "resign")


@pytest.mark.parametrize(
    "verb", ["end", "remove", "replace", "move", "unseal hands", "unseal messages"]
)
def test_a_moderator_is_asked_first_too(room, verb):
    room.start(moderators=["mod@example.org"])
    link, entries = room.moderators_mail.link_to("s"), len(room.export())
    form = form_for(room, link, verb)
    typed = {name: some_value(controls) for name, controls in inputs_of(form).items()}
    assert form.select("details [name=sure]")
    assert send(room, link, form, **typed).find(id="asking")
    assert len(room.export()) == entries


@pytest.mark.parametrize(
    ("path", "typed", "field"),
    [
        ("/signin", {"email": "north at example"}, "email"),
        ("/new/mad", {"name": "north", "bots": "1", "grace": "soon"}, "grace"),
        ("/new/pooker", {"name": "north", "bots": "3", "option-packs": "many"}, "option-packs"),
        ("/new/mad", {"name": "north", "bots": "1", "title": "t" * 200}, "title"),
        ("/me/settings", {"do": "add", "value": "north at example"}, "value"),
        ("/me/settings", {"do": "away", "value": "whenever"}, "value"),
        ("/me/delete", {"value": "east@example.org"}, "value"),
    ],
)
def test_the_sites_own_forms_come_back_in_the_same_way(room, path, typed, field):
    room.start()
    room.sign_in("north")
    page = soup_of(room.submit(path, "/me/settings", **typed))
    assert list(marks(page)) == [field]
    assert set(typed.items()) <= set(fields_of(given_back(page)))
    assert len(page.select("[role=alert]")) == 1


def test_a_refusal_that_has_been_mended_is_not_shown_again_on_going_back(room, market):
    fields = dict(fields_of(form_for(room, market, "sell"))) | {"slot0": "figs"}
    refusal = room.browser.post(market, data=fields | {"slot1": "9"}).location
    assert "Too dear" in room.browser.get(refusal).text
    room.browser.post(market, data=fields | {"slot1": "1"})
    assert room.moves()[-1][2] == "sell figs for 1"
    assert "Too dear" not in room.browser.get(refusal).text
