"""Bring a database up to this release's schema."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

from service.settings import BadSetting
from service.store.database import Database

_MIGRATION_LOCK = 0x7475726E


def alembic_config() -> Config:
    config = Config()
    folder = Path(__file__).with_name("migrations")
    config.set_main_option("script_location", str(folder).replace("%", "%%"))
    return config


def is_current(database: Database) -> bool:
    scripts = ScriptDirectory.from_config(alembic_config())
    with database.reading() as session:
        revision = MigrationContext.configure(session.connection()).get_current_revision()
    if revision and revision not in [script.revision for script in scripts.walk_revisions()]:
        raise BadSetting("The database was written by a newer Turnpost. Upgrade this one.")
    return revision == scripts.get_current_head()


def migrate(database: Database) -> None:
    """Safe to run from several processes at once."""
    if is_current(database):
        return
    with database.writing() as session:
        config = alembic_config()
        connection = config.attributes["connection"] = session.connection()
        if not database.is_sqlite:
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
        command.upgrade(config, "head")
