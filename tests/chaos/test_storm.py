"""Random faults under a load of turns, flows, guards, a chat app and tools that crash.

STORM_FAULTS, STORM_TURNS and STORM_SEED change the run. It lasts until both counts and every kind of fault are met.
"""

import asyncio
import contextlib
import itertools
import json
import os
import random
import time
from collections import Counter
from datetime import datetime

import pytest

from moot_client import Client
from moot_contracts.subjects import partition_of
from tests.chaos.faults import Faults
from tests.chaos.fleet import TOKEN, Fleet
from tests.chaos.storm_checks import BAD_TOOLS, rules_that_miss_a_planted_fault, storm_violations
from tests.chaos.storm_load import PATIENCE_S, CarelessUser, ChatAppUser, FlowUser, User, script_the_teams, team_folders
from tests.support.whatsapp_server import WhatsAppServer

SEED, TURNS = int(os.environ.get("STORM_SEED", 1)), int(os.environ.get("STORM_TURNS", 1000))
USERS = {"workshop": (User, 8), "guarded": (CarelessUser, 4), "errands": (FlowUser, 4), "hazards": (User, 2)}
CHAT_APP_USERS = 3

pytestmark = [pytest.mark.chaos, pytest.mark.timeout(3600)]


@pytest.mark.parametrize(("nodes", "partitions", "count"), [(1, 1, 100), (3, 4, 300)], ids=["server", "cluster"])
async def test_nothing_is_lost_or_done_twice_in_a_storm(nodes, partitions, count, tmp_path, model, postgres_url):
    dice, count = random.Random(SEED), int(os.environ.get("STORM_FAULTS", count))
    script_the_teams(model)
    async with contextlib.AsyncExitStack() as stack:
        whatsapp = stack.enter_context(WhatsAppServer())
        settings = whatsapp.settings | {"MOOT_WHATSAPP_TEAM": "workshop"}
        fleet = Fleet(tmp_path, nodes, team_folders(tmp_path), model, postgres_url, partitions, settings)
        whatsapp.gateways = fleet.gateway_urls
        await stack.enter_async_context(fleet.running())
        operator = await stack.enter_async_context(Client(fleet.gateway_urls[0], TOKEN, patience_s=PATIENCE_S))
        users = [
            kind(f"{team}{index}", operator, await join(stack, fleet, operator, team, index), dice.random())
            for team, (kind, many) in USERS.items()
            for index in range(many)
        ]
        users += [ChatAppUser(f"phone{index}", operator, whatsapp, dice.random()) for index in range(CHAT_APP_USERS)]
        faults, began = Faults(fleet, model, whatsapp, dice), time.monotonic()

        def is_over():
            has_had_all = len(faults.struck) == len(faults.kinds) and min(user.turns for user in users) > 2
            return has_had_all and sum(user.turns for user in users) >= TURNS and faults.struck.total() >= count

        async with asyncio.TaskGroup() as group:
            background = [group.create_task(user.follow(index)) for user in users for index in range(len(user.handles))]
            background.append(group.create_task(fleet.supervise()))
            await asyncio.gather(*map(group.create_task, [faults.strike(is_over), *(u.talk(is_over) for u in users)]))
            seconds = round(time.monotonic() - began)
            await fleet.until_whole(len(fleet.services))
            records = [await user.witnessed(tmp_path) for user in users]
            for task in background:
                task.cancel()
        verified = await fleet.moot("audit", "verify")

    (tmp_path / "records.json").write_text(json.dumps([vars(record) for record in records]))
    found = storm_violations(records, model) + [f"channels: WhatsApp refused {each}" for each in whatsapp.refusals]
    figures = report(records, faults) | {"seconds": seconds, "violations": len(found)}
    print(json.dumps(figures, indent=1), *found[:50], sep="\n")
    assert found == []
    assert verified[0] == 0, verified[1]
    assert list(rules_that_miss_a_planted_fault(records)) == []
    # That the load and the faults were what they are said to be.
    assert figures["turns"]["completed"] > figures["turns"].total() / 2, "a failed turn's answer is not checked"
    assert model.rate_limited
    assert set(figures["bad_calls"]) == set(BAD_TOOLS)
    assert {"input replaced", "input blocked", "output replaced", "tool blocked"} <= set(figures["guard_verdicts"])
    assert len(figures["ends_by_partition"]) == partitions
    assert len(faults.leaders_killed) == min(partitions, faults.struck["kill_a_leader"])


async def join(stack, fleet, operator, team, index):
    """A new user's conversation, through each gateway. A team's users are in one partition after another."""
    token = (await operator.request("POST", "/v1/tokens", json={"userId": f"{team}{index}"}))["token"]
    clients = [await stack.enter_async_context(Client(url, token, patience_s=PATIENCE_S)) for url in fleet.gateway_urls]
    for _ in range(100):
        if partition_of(key := (await clients[0].create(team)).id) == index % fleet.partitions:
            return [client.conversation(key) for client in clients]
    raise AssertionError(f"no new conversation is put in partition {index % fleet.partitions}")


def report(records, faults):
    """`killed_to_moving_s` runs from a worker's kill to the takeover of each run that had gone silent by then."""
    events = [event | {"at": datetime.fromisoformat(event["at"]).timestamp()} for r in records for event in r.events]
    recoveries, last_heard = [], {}
    for event in events:
        if event["type"] == "run_claimed" and event["delivery"] > 1:
            recoveries += [event["at"] - at for at in faults.kills if last_heard[event["runId"]] <= at <= event["at"]][
                :1
            ]
        last_heard[event.get("runId")] = event["at"]
    silences = [b["at"] - a["at"] for a, b in itertools.pairwise(events) if a.get("turnId", 0) == b.get("turnId")]
    return {
        "turns": Counter(event["reason"] for event in events if event["type"] == "end"),
        "events": len(events),
        "faults": dict(faults.struck, total=faults.struck.total()),
        "leaders_killed_by_partition": faults.leaders_killed,
        "ends_by_partition": Counter(partition_of(each["conversationId"]) for each in events if each["type"] == "end"),
        "flows": sum(each["type"] == "flow_ended" for each in events),
        "guard_verdicts": Counter(f"{e['kind']} {e['verdict']}" for e in events if e["type"] == "guard_checked"),
        "chat_app_messages": sum(each["type"] == "delivery_started" and "text" in each for each in events),
        "chat_app_shown": sum(len(record.phone or ()) for record in records),
        "rate_limited_calls": sum(each.get("failure") == "rate_limited" for each in events),
        "bad_calls": Counter(
            each["toolName"] for each in events if each["type"] == "tool_start" and each["toolName"] in BAD_TOOLS
        ),
        "takeovers": sum(event["type"] == "run_claimed" and event["delivery"] > 1 for event in events),
        "killed_to_moving_s": spread(recoveries),
        "longest_silence_in_a_turn_s": round(max(silences), 1),
    }


def spread(values):
    values = sorted(values)
    return values and {"count": len(values), "median": round(values[len(values) // 2], 1), "max": round(values[-1], 1)}
