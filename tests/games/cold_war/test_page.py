"""What the drawn forms post, and what the drawings keep to themselves."""

import re

import pytest

from service.engine.match import plain
from service.rendering import render
from tests.support.cold_war import position, seat_at, side


def choices(room, verb, slot):
    page = room.browser.get(room.link("north")).text
    form = re.search(rf'data-verb="{verb}".*?</form>', page, re.DOTALL)[0]
    return re.findall(rf'name="slot{slot}" value="([^"]*)"', form)


def test_each_form_offers_only_the_projects_that_it_can_take(room, monkeypatch):
    mine = "summit:2 victory-monument:1 moon-landing:1 sabotage:2 sabotage:3"
    theirs = "summit:0 bomber-wing:1:up nuclear-power:0:up"
    seat_at(room, monkeypatch, side(board=mine), side(board=theirs))
    assert choices(room, "complete", 0) == ["1", "2"]
    assert choices(room, "sabotage", 0) == ["1", "3"]
    assert choices(room, "sabotage", 1) == ["4", "5"]


@pytest.mark.parametrize(
    ("east", "targets"),
    [(side(board="summit:0 bomber-wing:1:up"), ["points", "1"]), (side(points=""), [])],
)
def test_a_missile_is_offered_the_targets_there_are(room, monkeypatch, east, targets):
    seat_at(room, monkeypatch, side(board="bomber-wing:2:up"), east, war=True)
    assert choices(room, "fire", 0) == targets


def test_secrets_are_drawn_in_the_hand_and_for_nobody_else():
    match = position(side("overtime", "moon-landing:3"))
    hand = render("games/cold-war/hand.html", view=plain(match.view("north")))
    for secret in ("Overtime", "Moon Landing"):
        assert secret in hand
        for viewer in ("east", None):
            view = plain(match.view(viewer))
            assert secret not in render("games/cold-war/position.html", view=view)


@pytest.mark.parametrize(
    ("ready", "first"), [("victory-monument:3", "complete"), ("summit:2", "fire")]
)
def test_the_first_strike_opens_on_a_project_only_if_it_is_of_use(room, monkeypatch, ready, first):
    seat_at(room, monkeypatch, side(board=f"bomber-wing:2:up {ready}"))
    room.move("north", "declare war")
    assert re.search(r'data-verb="(.+?)"', room.browser.get(room.link("north")).text)[1] == first
