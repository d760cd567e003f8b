"""Who may touch each table and the log's stream. Other code sends its owner a request.

Audit is the one exception: backup and erasure must reach every table while its owner is down, so it copies rows unread.
The NATS permissions are wider than this list, because services of 0.1.0 may run beside today's.
"""

import re
from pathlib import Path

from moot_bus import streams

ROOT = Path(__file__).parents[2]
SOURCES = {
    str(file)[str(file).rindex("moot_") :]: file.read_text()
    for folder in ("contracts", "infra/cli", "libs/*", "services/*")
    for file in ROOT.glob(f"{folder}/moot_*/**/*.py")
}
OWNERS = {
    "channels": ("moot_channels/",),
    "conversations": ("moot_gateway/directory", "moot_log/listing"),
    "knowledge": ("moot_context/",),
    "memory": ("moot_memory/",),
    "records": ("moot_business/records", "moot_business/reservations"),
    "routes": ("moot_bus/",),
    "schedules": ("moot_log/schedules",),
    "snapshots": ("moot_log/",),
    "teams": ("moot_agents/", "moot_bus/team_catalogue"),
    "tokens": ("moot_gateway/tokens",),
}
BACKUP_AND_ERASURE = "moot_audit/"


def tables_named(source):
    constants = dict(re.findall(r'^(_?[A-Z_]+) = "(\w+)"', source, re.MULTILINE))
    return {constants.get(name, name) for name in re.findall(r'\.table\("?(\w+)', source)} & set(streams.TABLES)


def test_only_its_owner_opens_a_table():
    opened = {(table, path) for path, source in SOURCES.items() for table in tables_named(source)}
    assert {table for table, _ in opened} == set(OWNERS) == set(streams.TABLES)
    assert {
        (table, path) for table, path in opened if not path.startswith((*OWNERS[table], BACKUP_AND_ERASURE))
    } == set()


def test_only_the_log_and_the_bus_name_the_stream():
    naming = {path for path, source in SOURCES.items() if re.search(r"streams\.(LOG|log)|\bMOOT_LOG\b", source)}
    assert "moot_log/store.py" in naming
    assert {path for path in naming if not path.startswith(("moot_log/", "moot_bus/"))} <= {"moot_cli/nats_accounts.py"}
