import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy.exc import DBAPIError

from service.settings import BadSetting
from service.store.models import Table
from service.store.schema import migrate


def test_the_migrations_build_what_the_models_describe(any_room):
    with any_room.site.database.reading() as session:
        context = MigrationContext.configure(session.connection())
        assert compare_metadata(context, Table.metadata) == []


@pytest.mark.parametrize("change", ["UPDATE entry SET move = 'x'", "DELETE FROM transfer"])
def test_history_cannot_be_edited(any_room, change):
    any_room.start()
    with (
        pytest.raises(DBAPIError, match="append-only"),
        any_room.site.database.writing() as session,
    ):
        session.connection().exec_driver_sql(change)


def test_a_database_from_a_later_release_is_left_alone(room):
    with room.site.database.writing() as session:
        session.connection().exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(BadSetting, match="newer Turnpost"):
        migrate(room.site.database)
