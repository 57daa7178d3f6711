"""Alembic revisions. `service.store.schema` runs them."""
