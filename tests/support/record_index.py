"""Asking the audit service's index, in the test's own process."""


async def ask(record, find, query):
    await record.copy.index.catch_up()
    async with record.copy.database.transaction() as connection:
        return await find(connection, query)


async def add(record, conversation_id, *events):
    """Events that are in no turn."""
    return await record.write(conversation_id, lambda draft: draft.add(*events))
