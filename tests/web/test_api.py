"""The OpenAPI description against real responses, and the bot in docs/json.md."""

import re
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

from service.games import all_games
from tests.support.browser import served
from tests.support.room import JSON


def conforms(room, response, method):
    described = room.browser.get("/openapi.json").json
    answer = described["paths"]["/s/{token}"][method]["responses"][str(response.status_code)]
    schema = answer["content"]["application/json"]["schema"]
    for shape in described["components"]["schemas"].values():
        shape["additionalProperties"] = False
    jsonschema.validate(response.json, {**schema, "components": described["components"]})
    return response.status_code


@pytest.mark.parametrize("game", all_games(), ids=lambda game: game.name)
def test_a_seats_state_is_as_described(room, game):
    room.start(game.name, names=["north"], bots=game.min_players - 1)
    assert conforms(room, room.browser.get(room.link("north"), headers=JSON), "get") == 200


def test_every_answer_to_a_move_is_as_described(room, turn, no_waiting):
    answers = [
        room.post("north", "help"),
        room.move(room.mover),
        room.post("north", "play 1pu a1", "place-9"),
        room.move(room.mover, "play"),
        room.browser.post(room.link("north"), json=[]),
        room.browser.post("/s/wrong", json={}),
        room.post("north", "x" * 300_000),
    ]
    room.workers_are_up = False
    answers.append(room.post("north", "help"))
    codes = [conforms(room, answer, "post") for answer in answers]
    assert codes == [200, 200, 409, 422, 422, 404, 413, 202]


def test_the_documented_bot_plays_a_game_to_its_end(room):
    page = (Path(__file__).parents[2] / "docs" / "json.md").read_text()
    source = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    room.start(names=["north"], bots=1, options={"hand": "2"})
    with served(room) as url:
        said = subprocess.check_output([sys.executable, "-c", source, url + room.link("north")])
    assert len(source.splitlines()) <= 25
    assert room.match.result.winners[0] in said.decode()
