"""Check data from outside against a model. A misfit raises ValueError with one short sentence."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from pydantic import BaseModel, ValidationError

Model = TypeVar("Model", bound=BaseModel)


def validate(model: type[Model], fields: object) -> Model:
    with _briefly():
        return model.model_validate(fields)


def validate_json(model: type[Model], text: bytes) -> Model:
    with _briefly():
        return model.model_validate_json(text)


@contextmanager
def _briefly() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        first = error.errors()[0]
        name = ".".join(map(str, first["loc"]))
        raise ValueError(f'"{name or "the text"}" is wrong ({first["msg"]}).') from error
