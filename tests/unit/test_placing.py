"""Which partition a conversation goes to, and which server leads each."""

from collections import Counter

import pytest

from moot_bus.errors import MootError
from moot_bus.leaders import Seats, next_move
from moot_bus.service_settings import ServiceSettings
from moot_contracts.subjects import partition_of
from moot_log.placing import homes


@pytest.mark.parametrize(
    ("key", "partition"),
    [("conv_1a_p3", 3), ("conv_sandbox_1a_p15", 15), *((each, 0) for each in ("conv_1a", "p3", "c_p03", "c_p16"))],
)
def test_an_id_says_its_partition(key, partition):
    assert partition_of(key) == partition


def test_names_are_spread_evenly_and_growth_keeps_every_earlier_home():
    names = [f"conv_{number}" for number in range(2000)]
    assert all(200 < count < 300 for count in Counter(homes(name, 8)[-1] for name in names).values())
    assert all(homes(name, count)[-1] in homes(name, 8) for name in names[:200] for count in range(1, 8))


def test_where_a_name_leads_is_part_of_the_stored_format():
    assert [homes(f"conv_{name}", 16) for name in "abc"] == [[0, 1, 7], [0, 4], [0, 1, 2, 8, 10]]


@pytest.mark.parametrize("text", ["0", "17", "2.5", "four", "-1"])
def test_a_wrong_number_of_partitions_is_named(monkeypatch, text):
    monkeypatch.setenv("MOOT_LOG_PARTITIONS", text)
    with pytest.raises(MootError, match="MOOT_LOG_PARTITIONS must be a whole number from 1 to 16"):
        ServiceSettings.read()


def test_leaders_move_until_they_are_even_and_never_to_a_server_that_is_behind():
    def seats(leaders, current="abc"):
        return [Seats(leader, [each for each in current if each != leader]) for leader in leaders]

    leaders = [*"aaaaaaaa"]
    while move := next_move(seats(leaders)):
        leaders[move[0]] = move[1]
    assert sorted(Counter(leaders).values()) == [2, 3, 3]
    assert next_move(seats("aabb", current="ab")) is None
