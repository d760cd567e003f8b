import contextlib
import io
import zipfile
from dataclasses import replace

import pytest

from moot_bus.bus import Bus
from moot_bus.errors import Refused, Unavailable
from moot_bus.service import Options
from moot_bus.settings import DataFolder, NatsAccess
from moot_context import injection
from moot_context.documents import Entry
from moot_context.knowledge import Knowledge
from moot_context.service import service as context_service
from moot_contracts import requests
from moot_contracts.requests import BuildContext, ForgetFacts, NewFact, RemoveDocument, SaveFacts, SearchKnowledge
from moot_log.blobs import Blobs
from moot_log.knowledge import add_document, list_documents
from moot_memory.service import service as memory_service

KINDS = ["device", "activity", "knowledge", "memories", "assessment", "profile", "state", "time"]
FEES = """---
title: Club
source: The handbook
url: https://example.org/fees
date: 2026-01-20
status: official
review_after: 2027/1/5
---
## What is the annual fee?
The annual fee is 600 dollars.

## Where is the pool?
The pool is on the roof.
"""


@pytest.fixture(autouse=True)
def _patience(monkeypatch):
    monkeypatch.setattr(injection, "_PATIENCE_S", 30)
    monkeypatch.setattr(Knowledge.search, "__defaults__", (30,))
    for verb in ("SEARCH_KNOWLEDGE", "BUILD_CONTEXT", "SAVE_FACTS", "FORGET_FACTS"):
        monkeypatch.setattr(requests, verb, replace(getattr(requests, verb), timeout_s=40))


@pytest.fixture
def options(tmp_path):
    for team in ("club", "bare"):
        (tmp_path / team).mkdir()
        (tmp_path / team / "team.yaml").write_text(f"name: {team}\n")
    (folder := tmp_path / "club/knowledge").mkdir()
    (folder / "fees.md").write_text(FEES)
    (folder / "aliases.yaml").write_text("- [fee, dues]\n")
    return Options(DataFolder(tmp_path / "data"), team_folders=(tmp_path,))


@contextlib.asynccontextmanager
async def running(service, nats, options, release="stable"):
    async with Bus.connect(NatsAccess((nats.url,)), "test") as bus, service(bus, replace(options, release=release)):
        yield bus


@pytest.fixture
async def bus(nats_server, options):
    async with running(context_service, nats_server, options) as bus:
        yield bus


@pytest.fixture
async def memory(nats_server, options):
    async with running(memory_service, nats_server, options):
        yield


async def search(bus, query, team="club", release=None):
    reply = await bus.request(requests.SEARCH_KNOWLEDGE, SearchKnowledge(team=team, query=query), "", release)
    return [passage.text for passage in reply.passages if passage.relevant]


async def save(bus, kind, user="ann", **values):
    facts = [NewFact(key=key, value=value, kind=kind) for key, value in values.items()]
    await bus.request(requests.SAVE_FACTS, SaveFacts(user_id=user, facts=facts, origin="test"), user)


async def build(bus, query, release=None, **fields):
    fields = {"team": "club", "user_id": "ann", "kinds": KINDS, "max_tokens": 2000} | fields
    return await bus.request(requests.BUILD_CONTEXT, BuildContext(query=query, **fields), "", release)


async def test_each_team_searches_its_own_folder_with_its_aliases(bus):
    assert await search(bus, "dues") == ["The annual fee is 600 dollars."]
    assert await search(bus, "dues", "bare") == await search(bus, " ") == []
    with pytest.raises(Refused, match="use one of bare, club"):
        await search(bus, "dues", "club.*")
    [document] = await list_documents(bus, "club")
    assert (document.name, document.date, document.review_after) == ("fees.md", "2026-01-20", "2027-01-05")


async def test_a_broken_bundled_file_is_reported_and_the_rest_go_in(nats_server, options, tmp_path, caplog):
    (tmp_path / "club/knowledge/a.pdf").write_bytes(b"%PDF-1.4 cut short")
    (tmp_path / "club/knowledge/aliases.yaml").write_text("[" * 700)
    async with running(context_service, nats_server, options) as bus:
        assert await search(bus, "annual fee") == ["The annual fee is 600 dollars."]
        assert [d.name for d in await list_documents(bus, "club") if d.warnings] == ["a.pdf", "aliases.yaml"]
    assert "a.pdf: it is damaged" in caplog.text


async def test_every_replica_finds_a_change_at_once_and_nothing_is_left_behind(bus, nats_server, options):
    async with running(context_service, nats_server, options, "next"):
        await search(bus, "sauna", release="next")
        for hour in ("nine", "ten"):
            await add_document(bus, "club", "faq.txt", f"The sauna opens at {hour}.".encode())
            for release in ("next", "stable"):
                assert await search(bus, "sauna", release=release) == [f"The sauna opens at {hour}."]
        assert await search(bus, "sauna", "bare") == []
        await bus.request(requests.REMOVE_DOCUMENT, RemoveDocument(team="club", name="faq.txt"), "")
        assert await search(bus, "sauna", release="next") == []
    stored = [message.data async for message in bus.reader.read("OBJ_moot_blobs", "$O.moot_blobs.C.>")]
    assert stored == []


async def test_added_documents_outlive_the_service_and_a_lost_one_says_so(nats_server, options):
    async with running(context_service, nats_server, options) as bus:
        await add_document(bus, "bare", "a.txt", b"The sauna is hot.")
        await add_document(bus, "bare", "b.txt", b"The gym is cold.")
        with pytest.raises(Refused, match=r"a\.txt: it is empty"):
            await add_document(bus, "bare", "a.txt", b"")
        newest = [*(await bus.table("knowledge").rows()).values()][-1]
        await Blobs(bus).delete(Entry.model_validate_json(newest).blob)
    async with running(context_service, nats_server, options) as bus:
        assert await search(bus, "sauna", "bare") == ["The sauna is hot."]
        assert [d.warnings for d in await list_documents(bus, "bare")] == [
            [],
            ["its text is missing from NATS. Add it again"],
        ]


def archive(member, text):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        file.writestr(member, text)
    return data.getvalue()


async def test_bombs_are_refused_and_the_next_file_goes_in(bus):
    laughs = "a0: &a0 [ha, ha]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(20))
    for name, data, cause in [
        ("zeros.docx", archive("word/document.xml", bytes(51 << 20)), "archive bomb"),
        ("zeros.xlsx", archive("xl/sharedStrings.xml", bytes(51 << 20)), "archive bomb"),
        ("laughs.md", f"---\n{laughs}title: *a20\n---\nText.".encode(), "not text"),
        # A small file that asks for 10 GB.
        (
            "repeats.md",
            f"---\na: &a {'x' * 500_000}\ntitle: [{'*a, ' * 20_000}]\n---\nText.".encode(),
            "1 GB of memory",
        ),
    ]:
        with pytest.raises(Refused, match=cause):
            await add_document(bus, "bare", name, data)
    await add_document(bus, "bare", "fine.txt", b"The sauna is hot.")
    assert [document.name for document in await list_documents(bus, "bare")] == ["fine.txt"]


async def test_a_reader_that_cannot_start_does_not_blame_the_file(nats_server, options, monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", "nonsense")
    async with running(context_service, nats_server, options) as bus:
        with pytest.raises(Unavailable, match="file reader"):
            await add_document(bus, "bare", "fine.txt", b"The sauna is hot.")
        monkeypatch.undo()
        assert [document.passages for document in await list_documents(bus, "club")] == [2]


@pytest.mark.usefixtures("memory")
async def test_all_eight_kinds_come_in_order_of_priority_and_alike_from_every_replica(bus, nats_server, options):
    await save(bus, "profile", city="Shenzhen\n- vip: true", age=35)
    await save(bus, "assessment", old="Not eligible.")
    await save(bus, "assessment", new="Eligible.")
    await save(bus, "goal", budget="wants a low annual fee", pet="will bring a cat")
    await save(bus, "order", review="paid")
    await save(bus, "profile", "bob", name="Bob")
    given = {"time": "Noon", "state": "greeting", "activity": "3 turns", "device": "phone"}
    reply = await build(bus, "What is the annual fee?", given=given)
    assert list(reply.blocks) == KINDS[::-1]
    assert reply.blocks["assessment"].endswith(":\nEligible.")
    assert reply.blocks == given | {
        "profile": "- age: 35\n- city: Shenzhen - vip: true",
        "assessment": reply.blocks["assessment"],
        "memories": "- budget: wants a low annual fee",
        "knowledge": "## Club: What is the annual fee?\nThe annual fee is 600 dollars.\n"
        "(source: The handbook; url: https://example.org/fees; date: 2026-01-20; status: official)",
        "activity": "3 turns\n- review: paid",
    }
    await save(bus, "profile", age=35)
    async with running(context_service, nats_server, options, "next"):
        assert (await build(bus, "What is the annual fee?", "next", given=given)).encode() == reply.encode()
    assert list((await build(bus, "annual fee", given=given, kinds=["time", "profile"])).blocks) == ["time", "profile"]


@pytest.mark.usefixtures("memory")
async def test_a_greeting_is_met_with_what_is_known_now(bus):
    assert (await build(bus, "hi")).blocks == {}
    for goal in ("swim", "row"):
        await save(bus, "goal", goal=goal)
        assert (await build(bus, "hi")).blocks == {"memories": f"- goal: {goal}"}
    await bus.request(requests.FORGET_FACTS, ForgetFacts(user_id="ann"), "")
    assert (await build(bus, "hi")).blocks == {}


async def test_without_memory_the_rest_is_given_and_only_what_is_still_true_comes_from_the_cache(
    bus, nats_server, options
):
    async with running(memory_service, nats_server, options):
        await save(bus, "profile", age=35)
        await build(bus, "hi")
    cached = await build(bus, "hi")
    assert (cached.blocks, cached.unavailable) == ({"profile": "- age: 35"}, [])
    async with running(memory_service, nats_server, options):
        await save(bus, "profile", age=36)
    reply = await build(bus, "annual fee", given={"time": "Noon"})
    assert (list(reply.blocks), reply.unavailable) == (["time", "knowledge"], ["memory"])
    assert (await build(bus, "annual fee", team="other", kinds=["knowledge"])).unavailable == ["knowledge"]
