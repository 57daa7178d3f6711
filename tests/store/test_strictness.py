"""A slip in a name is an error, and never someone else's value."""

import pytest
from sqlalchemy import bindparam, select

from service.store.fast.bulk_writes import write
from service.store.fast.statements import fetch
from service.store.models import Seat, SiteValue

NAMED = select(Seat.name).where(Seat.id == bindparam("seat"), Seat.standing == "seated")


@pytest.mark.parametrize("values", [{}, {"saet": 2}, {"seat": 2, "standing_1": "moderator"}])
def test_a_statement_takes_exactly_its_own_parameters(any_room, values):
    any_room.start()
    with any_room.site.database.reading() as session:
        assert [name for (name,) in fetch(session, NAMED, seat=1)] == ["north"]
        with pytest.raises(TypeError, match="takes"):
            fetch(session, NAMED, **values)


def test_a_row_has_no_field_but_its_own():
    with pytest.raises(TypeError, match="no field nonse"):
        Seat(table_id="t", name="north", nonse="new")
    with pytest.raises(AttributeError, match="no field nonse"):
        Seat(table_id="t", name="north", nonce="old").nonse = "new"


def test_rows_that_are_written_together_name_the_same_columns(any_room):
    rows = [{"name": "a", "value": "1"}, {"name": "b", "valeu": "2"}]
    with (
        pytest.raises(TypeError, match="same columns"),
        any_room.site.database.writing() as session,
    ):
        write(session, "insert", SiteValue, rows)
