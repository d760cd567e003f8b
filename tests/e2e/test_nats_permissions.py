"""What each NATS user may do. A local stack has the same users as a deployment, so every other test runs under them."""

import asyncio
import contextlib
import json
from pathlib import Path

import nats
import pytest

from moot_bus.settings import DataFolder
from moot_cli.nats_accounts import deployed_accounts
from tests.support.workshop import script


@contextlib.asynccontextmanager
async def connected(stack, user, password=None):
    """A client, and the errors that the server sends it."""
    data, errors = DataFolder(stack.data), asyncio.Queue()
    client = await nats.connect(
        data.stack()["natsUrl"],
        user=user,
        password=password or data.nats_password(user),
        inbox_prefix=f"_INBOX.{user}",
        error_cb=errors.put,
        allow_reconnect=False,
    )
    try:
        yield client, errors
    finally:
        await client.close()


async def refusal(errors):
    async with asyncio.timeout(20):
        return str(await errors.get())


def test_the_committed_accounts_are_the_generated_ones():
    assert (Path(__file__).parents[2] / "infra/deploy/nats-accounts.conf").read_text() == deployed_accounts()


@pytest.mark.parametrize(
    ("user", "subject"),
    [
        ("memory", "moot.events.conv_0.log"),
        ("memory", "$JS.API.DIRECT.GET.MOOT_LOG"),
        ("memory", "moot.events-1.conv_0_p1.log"),
        ("gateway", "$JS.API.STREAM.MSG.DELETE.MOOT_LOG_1"),
        ("context", "$KV.moot_memory.someone.fact"),
        ("specialists", "$JS.API.DIRECT.GET.KV_moot_tokens"),
        ("specialists", "$KV.moot_routes.other"),
        ("coordinator", "$KV.moot_tokens.forged"),
        ("gateway", "$JS.API.STREAM.MSG.DELETE.MOOT_LOG"),
        ("audit", "$JS.API.STREAM.DELETE.NO_SUCH_STREAM"),
        ("reader", "moot.events.conv_0.log"),
        ("reader", "$JS.API.DIRECT.GET.KV_moot_tokens"),
        ("reader", "moot.v1.memory.stable.recall"),
    ],
)
async def test_a_user_cannot_reach_what_it_has_no_need_of(stack, user, subject):
    async with connected(stack, user) as (client, errors):
        await client.publish(subject, b"{}")
        assert f'permissions violation for publish to "{subject.lower()}"' in await refusal(errors)


@pytest.mark.parametrize(("user", "subject"), [("memory", "moot.live.>"), ("specialists", "_INBOX.gateway.>")])
async def test_a_service_cannot_listen_to_what_is_meant_for_another(stack, user, subject):
    async with connected(stack, user) as (client, errors):
        await client.subscribe(subject)
        assert "permissions violation for subscription" in await refusal(errors)


async def test_one_users_password_is_no_other_users(stack):
    with pytest.raises(nats.errors.Error, match="Authorization"):
        async with connected(stack, "operator", DataFolder(stack.data).nats_password("reader")):
            pass


async def test_the_read_only_credentials_follow_and_replay_a_conversation(stack):
    script(stack.model)
    given, chat = stack.moot_json("credentials"), stack.chat("workshop")
    async with connected(stack, given["user"], given["password"]) as (client, errors):
        live = await client.subscribe(f"moot.live.{chat.id}.>")
        await client.flush()
        await asyncio.to_thread(chat.ask, "Hello")
        stored, followed, replayed = chat.events(), [], []
        while len(followed) < len(stored) - 1:
            followed += json.loads((await live.next_msg(20)).data)

        inbox = await client.subscribe(client.new_inbox())
        request = {"seq": 1, "next_by_subj": f"moot.events.{chat.id}.>", "batch": 100}
        await client.publish("$JS.API.DIRECT.GET.MOOT_LOG", json.dumps(request).encode(), reply=inbox.subject)
        while commit := (await inbox.next_msg(20)).data:
            replayed += json.loads(commit)

        assert (followed, replayed) == (stored[1:], stored)
        assert errors.empty()
