"""Read transfers with the time of the entry that caused each."""

from sqlmodel import and_, select
from sqlmodel.sql.expression import Select

from service.store.models import LedgerRow, LogEntry

Dated = tuple[LedgerRow, str]


def dated_rows(table_id: str) -> Select[LedgerRow, str]:
    its_entry = and_(LogEntry.table_id == LedgerRow.table_id, LogEntry.seq == LedgerRow.seq)
    query = select(LedgerRow, LogEntry.at).join(LogEntry, its_entry)
    return query.where(LedgerRow.table_id == table_id)
