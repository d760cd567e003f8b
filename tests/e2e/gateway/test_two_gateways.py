"""A customer's limits hold whichever gateway they reach."""

import asyncio
import json
import signal
from concurrent.futures import ThreadPoolExecutor

from moot_contracts import subjects
from moot_gateway.spending import HEARTBEATS
from tests.support.gateway import problem
from tests.support.ports import free_port
from tests.support.record import files_holding
from tests.support.stack import wait_until
from tests.support.workshop import script


def gateway(stack, **env):
    port = free_port()
    return stack.serve("gateway", env={"MOOT_PORT": port, **env}), f"http://127.0.0.1:{port}"


def send(chat, url):
    return chat.stack.request("POST", f"{url}{chat.path}/messages", token=chat.token, json={"content": "Hi"})


def test_requests_are_counted_once_for_all_gateways_and_a_new_one_learns_the_counts(stack, chat):
    def upload(url, chat=chat):
        """An empty file counts, and is then refused with 422."""
        return stack.request("POST", f"{url}{chat.path}/attachments", token=chat.token).status_code

    first, one = gateway(stack, MOOT_UPLOADS_PER_HOUR=4)
    assert [upload(one), upload(one)] == [422, 422]
    _, two = gateway(stack, MOOT_UPLOADS_PER_HOUR=4)
    assert [upload(url) for url in (two, one, two, one)] == [422, 422, 429, 429]

    other = stack.chat("workshop")
    with ThreadPoolExecutor(10) as pool:
        answers = [*pool.map(lambda url: upload(url, other), [one, two] * 10)]
    # NATS may deliver two that were sent at the same instant in either order.
    assert 3 <= answers.count(422) <= 5

    first.kill()
    assert [upload(two), upload(two, stack.chat("workshop"))] == [429, 422]


async def readers_of_the_log(stack, work):
    """How many processes read across conversations during some work. A gateway that counts nothing reads no more."""
    readers, counters = set(), []

    async def hear_read(message):
        if json.loads(message.data).get("next_by_subj") == f"{subjects.EVENTS}.>" and ".gateway." in message.reply:
            readers.add(message.reply.rpartition(".")[0])

    async def hear_counter(message):
        counters.append(message.data)

    async with stack.bus() as bus:
        await bus.client.subscribe(HEARTBEATS, cb=hear_counter)
        await asyncio.to_thread(wait_until, lambda: len(counters) > 1 and counters[-1] == counters[-2], "one counter")
        reads = await bus.client.subscribe("$JS.API.DIRECT.GET.MOOT_LOG", cb=hear_read)
        await bus.client.flush()
        await asyncio.to_thread(work)
        await reads.drain()
    return len(readers)


def test_one_gateway_counts_spending_for_all_and_another_goes_on_with_nothing_forgotten(stack):
    script(stack.model)
    limit = {"MOOT_DAILY_USD_PER_USER": 1e-9}
    (first, one), (second, two) = gateway(stack, **limit), gateway(stack, **limit)
    deleted, late = stack.chat("workshop"), stack.chat("workshop")
    again = stack.chat("workshop", user=deleted.user)

    def spend():
        deleted.answer(send(deleted, two).json())
        assert [problem(send(again, url)) for url in (one, two)] == [(429, "spending_limit")] * 2

    assert asyncio.run(readers_of_the_log(stack, spend)) == 1

    call = deleted.events("model_complete")[0]["id"]
    assert files_holding(call, stack.data / "nats")
    stack.call("DELETE", f"{two}{deleted.path}", token=deleted.token)
    wait_until(lambda: not files_holding(call, stack.data / "nats"), "the call to leave the log")
    first.send_signal(signal.SIGSTOP)
    late.ask("Hi")
    assert [problem(send(each, two)) for each in (again, late)] == [(429, "spending_limit")] * 2

    first.send_signal(signal.SIGCONT)
    assert asyncio.run(readers_of_the_log(stack, lambda: [send(late, url) for url in (one, two)])) == 1
    second.kill()
    assert [problem(send(each, one)) for each in (again, late)] == [(429, "spending_limit")] * 2
    assert send(stack.chat("workshop"), one).status_code == 202
