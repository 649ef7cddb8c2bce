"""A stored answer quotes documents, so its text goes when one of them does."""

from dataclasses import replace

from hereof.answering.queries import answer_key, list_queries, update_query, work_key
from hereof.domain.matters import MatterId
from hereof.domain.snapshots import Snapshot
from hereof.ports.store import Store

WITHDRAWN = "The answer was erased, because a document that it drew on was replaced or removed."


def withdraw_answers(store: Store, matter: MatterId, current: Snapshot) -> None:
    """The question, who asked it and when all stay on record."""
    held = current.digests
    for filed in list_queries(store, matter):
        query = filed.query
        if not held.issuperset(filed.drew_on):
            store.delete_blobs(matter, [answer_key(query.id)])
            update_query(store, matter, replace(query, status="withdrawn", error=WITHDRAWN))
        elif query.status == "pending" and query.snapshot != current.id:
            # Its work holds an extract, which its recorded replies can rebuild.
            store.delete_blobs(matter, [work_key(query.id)])
            update_query(store, matter, replace(query, step="choose"))
