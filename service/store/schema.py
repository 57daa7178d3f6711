"""Bring a database up to this release's schema."""

from functools import cache
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, MetaData, create_engine, inspect

from service.settings import BadSetting
from service.store.database import Database

_MIGRATION_LOCK = 0x7475726E
VERSION_TABLE = "alembic_version"


def alembic_config() -> Config:
    config = Config()
    folder = Path(__file__).with_name("migrations")
    config.set_main_option("script_location", str(folder).replace("%", "%%"))
    return config


@cache
def revisions() -> tuple[str, ...]:
    """Those that this release knows, newest first."""
    scripts = ScriptDirectory.from_config(alembic_config())
    return tuple(script.revision for script in scripts.walk_revisions())


def revision_of(connection: Connection) -> str | None:
    return MigrationContext.configure(connection).get_current_revision()


def known_revision_of(connection: Connection) -> str | None:
    revision = revision_of(connection)
    if revision and revision not in revisions():
        raise BadSetting("The database was written by a newer Turnpost. Upgrade this one.")
    return revision


def is_current(database: Database) -> bool:
    with database.reading() as session:
        return known_revision_of(session.connection()) == revisions()[0]


def lock(connection: Connection) -> None:
    """Until the transaction ends, no other changes the schema. On SQLite every writer is alone."""
    if connection.dialect.name != "sqlite":
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")


def upgrade(connection: Connection, revision: str = "head") -> None:
    config = alembic_config()
    config.attributes["connection"] = connection
    command.upgrade(config, revision)


def migrate(database: Database) -> None:
    """Safe to run from several processes at once."""
    if is_current(database):
        return
    with database.writing() as session:
        lock(session.connection())
        upgrade(session.connection())


def reflect(connection: Connection, revision: str) -> MetaData:
    """Turnpost's tables as they are at that revision, without any that an operator has added."""
    scratch = create_engine("sqlite://")
    with scratch.begin() as model:
        upgrade(model, revision)
        ours = [name for name in inspect(model).get_table_names() if name != VERSION_TABLE]
    scratch.dispose()
    tables = MetaData()
    tables.reflect(connection, only=ours)
    return tables
