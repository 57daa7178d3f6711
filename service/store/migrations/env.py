"""Alembic's entry point. The caller supplies the connection, and commits."""

from alembic import context

from service.store.models import Table

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=Table.metadata,
    render_as_batch=True,
)
context.run_migrations()
