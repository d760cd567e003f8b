"""Asking the context service about documents, which like their list may be too large for one message."""

import contextlib

from moot_bus.bus import Bus
from moot_bus.errors import Unavailable
from moot_contracts.base import new_id
from moot_contracts.requests import ADD_DOCUMENT, LIST_DOCUMENTS, AddDocument, Document, ListDocuments
from moot_log.blobs import Blobs


async def add_document(bus: Bus, team: str, name: str, data: bytes) -> Document:
    """Raises Refused with the code `unreadable` when the fault is the file's."""
    blobs = Blobs(bus)
    blob = await blobs.put(new_id("upload"), data)
    try:
        return await bus.request(ADD_DOCUMENT, AddDocument(team=team, name=name, blob=blob), sticky=team)
    finally:
        with contextlib.suppress(Unavailable):
            await blobs.delete(blob)


async def list_documents(bus: Bus, team: str) -> list[Document]:
    """Returns once they can all be searched."""
    documents: list[Document] = []
    offset: int | None = 0
    while offset is not None:
        page = await bus.request(LIST_DOCUMENTS, ListDocuments(team=team, offset=offset), sticky=team)
        documents += page.documents
        offset = page.next
    return documents
