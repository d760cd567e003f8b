"""The log is compressed on disk, and an erasure can still be proved."""

from moot_audit.erasure import erase_user
from moot_bus import streams
from moot_bus.settings import DataFolder
from tests.support.blocks import COMPRESSED, decompressed, fill_block, full_blocks, wait_until_compressed
from tests.support.record import files_holding, open_record

SECRET, KEPT = "zebra" * 400, "otter" * 400


async def test_an_erased_person_is_in_no_compressed_block_and_their_neighbour_is_whole(
    record, memory, nats_server, tmp_path
):
    erased, kept = await record.create("ann"), await record.create("bob")
    for key, text in [(erased, SECRET), (kept, KEPT)] * 2:
        await record.turn(key, text)
    before, folder = (await record.events())[kept], nats_server.folder
    await fill_block(record.bus, folder)
    wait_until_compressed(folder)
    [block] = full_blocks(folder)
    # A search of the bytes as they are would pass with no erasure at all.
    assert SECRET.encode() not in block.read_bytes()
    assert files_holding(SECRET, folder) == [str(block)]
    stored = [each.data async for each in record.bus.reader.read(streams.LOG, f"moot.events.{kept}.>")]
    assert [each in decompressed(block.read_bytes()) for each in stored] == [True] * 7

    await erase_user(record.copy, "ann", "olive")
    assert block.read_bytes().startswith(COMPRESSED)
    assert (files_holding("zebra", folder), files_holding(KEPT, folder)) == ([], [str(block)])
    nats_server.kill()
    nats_server.start()
    async with open_record(nats_server, DataFolder(tmp_path / "another")) as restarted:
        after = await restarted.events()
    assert (after[kept], [each["type"] for each in after[erased]]) == (before, ["conversation_erased"])


async def test_a_log_that_was_made_without_compression_is_used_as_it_is(record, memory, nats_server):
    configuration = (await record.bus.js.stream_info(streams.LOG)).config
    await record.bus.js.delete_stream(streams.LOG)
    await record.bus.js.add_stream(configuration.evolve(compression=None))
    await streams.create_missing(record.bus.js)
    await record.turn(await record.create("ann"), SECRET)
    await fill_block(record.bus, nats_server.folder)
    [block] = full_blocks(nats_server.folder)
    assert (await record.bus.js.stream_info(streams.LOG)).config.compression == "none"
    assert SECRET.encode() in block.read_bytes()
    await erase_user(record.copy, "ann", "olive")
    assert files_holding("zebra", nats_server.folder) == []


def test_a_log_with_replicas_is_not_compressed(monkeypatch):
    """The storm shows why: a replica that was killed can ruin its compressed copy."""
    monkeypatch.setenv("MOOT_NATS_REPLICAS", "3")
    assert [each.name for each in streams.configurations(4) if each.compression] == []
