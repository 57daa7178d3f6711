"""What every SQL model is made from."""

from functools import cache
from typing import Any

from sqlalchemy import BigInteger, Integer
from sqlmodel import SQLModel

SQLModel.metadata.naming_convention = {
    "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "pk": "pk_%(table_name)s",
}

# SQLite counts up only in a column of type INTEGER, which has 64 bits there anyway.
SERIAL = BigInteger().with_variant(Integer, "sqlite")


class Row(SQLModel):
    """SQLModel hands each value to pydantic as well, at a cost, though a table validates none."""

    def __init__(self, **values: Any) -> None:
        if unknown := values.keys() - _fields(type(self)):
            raise TypeError(f"{type(self).__name__} has no field {min(unknown)}")
        vars(self).update(_defaults(type(self)), **values)

    def __setattr__(self, name: str, value: Any) -> None:
        # SQLAlchemy and pydantic keep their own state under names with an underscore.
        if name not in _fields(type(self)) and not name.startswith("_"):
            raise AttributeError(f"{type(self).__name__} has no field {name}")
        object.__setattr__(self, name, value)


@cache
def _fields(model: type[SQLModel]) -> frozenset[str]:
    return frozenset(model.model_fields)


@cache
def _defaults(model: type[SQLModel]) -> dict[str, Any]:
    fields = model.model_fields.items()
    return {name: field.default for name, field in fields if not field.is_required()}
