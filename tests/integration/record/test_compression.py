"""Moot does not have NATS compress its log. Where an operator does, an erasure can still be proved."""

from nats.js.api import StoreCompression

from moot_audit.erasure import erase_user
from moot_bus import streams
from moot_bus.settings import DataFolder
from tests.support.blocks import COMPRESSED, decompressed, fill_block, full_blocks, wait_until_compressed
from tests.support.record import files_holding, open_record

SECRET, KEPT = "zebra" * 400, "otter" * 400


async def test_an_erased_person_is_in_no_compressed_block_and_their_neighbour_is_whole(
    record, memory, nats_server, tmp_path
):
    configuration = (await record.bus.js.stream_info(streams.LOG)).config
    await record.bus.js.delete_stream(streams.LOG)
    await record.bus.js.add_stream(configuration.evolve(compression=StoreCompression.S2))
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


def test_no_stream_is_compressed_since_a_crash_could_then_ruin_it():
    assert {each.compression for each in streams.configurations(partitions=2)} == {None}
