"""What a page of the staff's list and a search cost, as the index grows.

    python -m tests.bench.search [--conversations 20000 200000] [--postgres]

The rows are synthetic and short, and are written straight into the index: each conversation has real ids, one of 1,000
messages whose words are as unevenly common as a language's, and a phone number. A time is the best of 15 queries for 50
rows, without NATS and HTTP.
"""

import argparse
import asyncio
import contextlib
import random
import string
import tempfile
import time
from datetime import UTC, datetime

from moot_audit.index import tables, words
from moot_audit.index.conversations import Listed
from moot_audit.index.listing import list_conversations
from moot_audit.index.postings import SHELF_CONVERSATIONS, Entry, postings
from moot_audit.projection import _MIGRATIONS
from moot_contracts.http import ConversationSummary
from moot_contracts.search import ConversationQuery
from moot_sql.database import Database
from tests.support.postgres import PostgresServer

_AT_ONCE = 2000
chance = random.Random(1)
ENGLISH = ["".join(chance.choices(string.ascii_lowercase, k=6)) for _ in range(2000)]
CHINESE = [chr(0x4E00 + chance.randrange(3000)) + chr(0x4E00 + chance.randrange(3000)) for _ in range(2000)]
WEIGHTS = [1 / rank for rank in range(1, 2001)]
MESSAGES = [
    "".join(chance.choices(CHINESE, WEIGHTS, k=8)) + " " + " ".join(chance.choices(ENGLISH, WEIGHTS, k=8))
    for _ in range(1000)
]
TERMS = [words.prose_terms(each) | words.label_terms(each[:16]) for each in MESSAGES]


def phone(number):
    return str(50_000_000 + number * 7919 % 49_999_991)


def word_in(share, among):
    return min(among, key=lambda word: abs(sum(word in each for each in MESSAGES) / len(MESSAGES) - share))


async def grow(database, start, end):
    for first in range(start, end, _AT_ONCE):
        listing, texts, entries, shelf = [], [], {}, first // SHELF_CONVERSATIONS
        for number in range(first, min(first + _AT_ONCE, end)):
            key, user = (f"{kind}_{chance.getrandbits(80):020x}" for kind in ("conv", "user"))
            said, team, place = chance.randrange(len(MESSAGES)), "desk" if number % 20 else "shop", number * 10**8
            at, owned = (
                datetime.fromtimestamp(place / 1e6, UTC),
                {"conversation_id": key, "user_id": user, "team": team},
            )
            listed = Listed(summary=ConversationSummary(**owned, created_at=at, title=MESSAGES[said][:16]))
            listing.append(owned | {"place": place, "data": listed.encode().decode()})
            text = f"{MESSAGES[said]} {phone(number)}"
            texts.append({"conversation_id": key, "seq": 2, "source": "user", "text": text})
            own = words.label_terms(f"{key} {user} {team}") | words.prose_terms(phone(number))
            entries[key] = Entry(place, frozenset({*TERMS[said], *own, words.term("team", team)}), shelf)
        async with database.transaction() as connection:
            await connection.execute(tables.listing.insert(), listing)
            await connection.execute(tables.texts.insert(), texts)
            await postings(connection).put(entries)


async def best_ms(database, query):
    times = []
    for _ in range(15):
        began = time.perf_counter()
        async with database.transaction() as connection:
            page = await list_conversations(connection, query)
        times.append(time.perf_counter() - began)
    return f"{min(times) * 1000:7.1f} ms, {len(page.conversations):2} rows"


async def measure(url, sizes):
    queries = {
        "the list": {},
        "the list of a team with 5%": {"teams": ["shop"]},
        "a word in 50%": {"q": word_in(0.5, ENGLISH[:20])},
        "a Chinese word in 5%": {"q": word_in(0.05, CHINESE[:100])},
        "a word in 0.5%": {"q": word_in(0.005, ENGLISH[:400])},
        "the oldest phone number": {"q": f"+852 {phone(1)[:4]} {phone(1)[4:]}"},
        "a word in none": {"q": "unheard"},
    }
    async with Database.open(url, "audit", _MIGRATIONS) as database:
        for start, end in zip([0, *sizes], sizes, strict=False):
            await grow(database, start, end)
            if database.engine.name == "postgresql":  # As autovacuum would have done by then.
                async with database.engine.execution_options(isolation_level="AUTOCOMMIT").connect() as connection:
                    await connection.exec_driver_sql("VACUUM ANALYZE")
            for name, query in queries.items():
                print(f"{end:8,} {name:28} {await best_ms(database, ConversationQuery(limit=50, **query))}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--conversations", type=int, nargs="+", default=[20_000, 200_000])
    parser.add_argument("--postgres", action="store_true")
    options = parser.parse_args()
    with contextlib.ExitStack() as stack:
        url = f"sqlite+aiosqlite:///{stack.enter_context(tempfile.TemporaryDirectory())}/audit.db"
        if options.postgres:
            stack.callback((server := PostgresServer().start()).stop)
            url = stack.enter_context(server.database()).replace("postgresql://", "postgresql+asyncpg://")
        asyncio.run(measure(url, options.conversations))


if __name__ == "__main__":
    main()
