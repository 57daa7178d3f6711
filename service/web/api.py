"""The shapes of the seat's JSON, and their OpenAPI description."""

import json
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any, Literal

from flask import Response
from pydantic import BaseModel, Field, TypeAdapter

from service.tables.events import SeenEvent
from service.tables.position import Position
from service.web.limits import MULTIPART


@dataclass(frozen=True)
class SeatState(Position):
    """What one seat may know. The shape of `view` is the game's."""

    events: list[SeenEvent]
    mail_trouble: str | None


_SEAT_STATE = TypeAdapter(SeatState)


def seat_state(position: Position, events: list[SeenEvent], trouble: str | None) -> Response:
    state = SeatState(**vars(position), events=events, mail_trouble=trouble)
    body = _SEAT_STATE.dump_json(state, exclude={"events": {"__all__": {"entry"}}})
    return Response(body, mimetype="application/json")


class PostedFile(BaseModel, strict=True):
    """Its name is made safe for any disk, so an event may show it a little changed."""

    name: str
    content: str = Field(json_schema_extra={"contentEncoding": "base64"})


class MoveRequest(BaseModel, strict=True):
    """`key` names the question being answered. Commands that all games share need none."""

    move: str
    key: str | None = None
    files: list[PostedFile] = []


class Applied(BaseModel):
    """`move` is the canonical form. An inquiry, such as "help", adds its `answer`.

    `left_out` names any files that nobody was given, because the command carries none.
    A command about the table, such as "away", says in `done` what it has done, and in `waiting`
    what has yet to happen, if anything.
    """

    result: Literal["applied"]
    move: str
    receipt: str
    answer: str | None = None
    left_out: str | None = None
    done: str | None = None
    waiting: str | None = None


class Received(BaseModel):
    """Stored, but no worker answered within two seconds."""

    result: Literal["received"]


class Stale(BaseModel):
    """That question is closed."""

    result: Literal["stale"]
    reason: str


class Refused(BaseModel):
    """Nothing was played."""

    result: Literal["refused"]
    reason: str
    nearest: list[str] = []


class Failed(BaseModel):
    """The link opens no seat, a post is too large or one too many, or the database is down."""

    result: Literal["error"]
    reason: str


_FORM = {
    "type": "object",
    "required": ["move"],
    "properties": {
        "move": {"type": "string"},
        "key": {"type": "string"},
        "files": {"type": "array", "items": {"type": "string", "format": "binary"}},
    },
}


def description() -> dict[str, Any]:
    shapes: list[type] = [SeatState, MoveRequest, Applied, Received, Stale, Refused, Failed]
    references, schemas = TypeAdapter.json_schemas(
        [(shape, "validation", TypeAdapter(shape)) for shape in shapes],
        ref_template="#/components/schemas/{model}",
    )

    def body(shape: type) -> dict[str, Any]:
        content = {"application/json": {"schema": references[shape, "validation"]}}
        return {"description": shape.__doc__, "content": content}

    def parameter(name: str, place: str, text: str) -> dict[str, Any]:
        fields = {"name": name, "in": place, "description": text, "required": place == "path"}
        return {**fields, "schema": {"type": "string"}}

    answers = {
        200: Applied,
        202: Received,
        409: Stale,
        422: Refused,
        404: Failed,
        413: Failed,
        429: Failed,
        503: Failed,
    }
    token = parameter("token", "path", "From the link in the seat's mail.")
    move = body(MoveRequest)
    move["content"][MULTIPART] = {"schema": _FORM}
    download = {
        "summary": "Download a file that one of the seat's events lists.",
        "parameters": [
            token,
            parameter("commitment", "path", "The file's, from the event."),
            parameter("name", "path", "The file's, percent-encoded."),
        ],
        "responses": {
            "200": {"description": "Its content.", "content": {"application/octet-stream": {}}},
            "404": {"description": "The seat has been given no such file."},
            "410": {"description": "It has been taken down."},
        },
    }
    seat = {
        "parameters": [token],
        "get": {
            "summary": "Look at the table. Send Accept: application/json.",
            "responses": {"200": body(SeatState), "404": body(Failed), "503": body(Failed)},
        },
        "post": {
            "summary": "Send one command.",
            "parameters": [parameter("Idempotency-Key", "header", "Makes a retry safe.")],
            "requestBody": {**move, "required": True},
            "responses": {str(status): body(shape) for status, shape in answers.items()},
        },
    }
    document = {
        "openapi": "3.1.0",
        "info": {"title": "A seat at Turnpost", "version": version("turnpost")},
        "paths": {"/s/{token}": seat, "/s/{token}/files/{commitment}/{name}": {"get": download}},
        "components": {"schemas": schemas["$defs"]},
    }
    # Generated clients know an event by the name that it was first published under.
    published: dict[str, Any] = json.loads(json.dumps(document).replace(SeenEvent.__name__, "Told"))
    return published
