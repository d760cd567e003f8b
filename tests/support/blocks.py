"""The files in which nats-server keeps a stream's messages. With S2, it compresses one when it is full."""

from moot_bus import streams
from moot_bus.bus import Bus
from moot_contracts import subjects
from tests.support.stack_waiting import wait_until

COMPRESSED = b"cmp\x01"
_BLOCK_BYTES, _FILLER_BYTES = 8 << 20, 700_000
_CHECKSUM_BYTES = 8


def full_blocks(folder):
    """Of the log's first partition: all but the one that is being written."""
    return sorted(folder.rglob(f"{streams.LOG}/msgs/*.blk"), key=lambda path: int(path.stem))[:-1]


async def fill_block(bus: Bus, folder):
    """With empty commits of spaces, which compress to almost nothing."""
    before = len(full_blocks(folder))
    for _ in range(_BLOCK_BYTES // _FILLER_BYTES + 2):
        await bus.js.publish(subjects.commit("filler", None), b"[" + b" " * _FILLER_BYTES + b"]")
        if len(full_blocks(folder)) > before:
            return
    raise AssertionError("the server began no new block")


def wait_until_compressed(folder):
    wait_until(lambda: all(each.read_bytes().startswith(COMPRESSED) for each in full_blocks(folder)), "compression")


def decompressed(block):
    """A header, an S2 stream and a checksum. S2 is Snappy with one more kind of copy, so its libraries fail."""
    size, at = _varint(block, len(COMPRESSED))
    whole = bytearray()
    while at < len(block) - _CHECKSUM_BYTES:
        kind, end = block[at], at + 4 + _number(block, at + 1, 3)
        if kind in (0, 1):
            body = block[at + 8 : end]
            whole += body if kind else _expand(body)
        at = end
    assert len(whole) + _CHECKSUM_BYTES == size, "the block was not read whole"
    return bytes(whole)


def _expand(data):
    size, at = _varint(data, 0)
    out, offset = bytearray(), 0
    while at < len(data):
        kind, length, at = data[at] & 3, data[at] >> 2, at + 1
        if kind == 0:
            if (more := length - 59) > 0:
                length, at = _number(data, at, more), at + more
            out += data[at : (at := at + length + 1)]
            continue
        if kind == 1:
            given, length, at = (length >> 3) << 8 | data[at], length & 7, at + 1
            if not given and (more := length - 4) > 0:  # An offset of 0 repeats the last, and may be longer.
                length, at = _number(data, at, more) + (4, 1 << 8, 1 << 16)[more - 1], at + more
            offset, length = given or offset, length + 4
        else:
            more = 2 if kind == 2 else 4
            offset, length, at = _number(data, at, more), length + 1, at + more
        source = out[len(out) - offset : len(out) - offset + length]
        out += (source * (length // offset + 1))[:length]
    assert len(out) == size, "a chunk was not read whole"
    return out


def _number(data, at, size):
    return int.from_bytes(data[at : at + size], "little")


def _varint(data, at):
    value = shift = 0
    while True:
        value, shift, at = value | (data[at] & 127) << shift, shift + 7, at + 1
        if data[at - 1] < 128:
            return value, at
