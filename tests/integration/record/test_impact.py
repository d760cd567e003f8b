"""What turns rested on, and which of them left a question for staff."""

import csv
import io
import json
from datetime import UTC, datetime

import pytest

from moot_audit.index.answering import answer_from
from moot_audit.index.impact import list_sources
from moot_audit.index.listing import list_conversations
from moot_audit.index.questions import list_questions
from moot_context.injection import passage_text
from moot_contracts import events as e
from moot_contracts.requests import Passage
from moot_contracts.search import (
    DOCUMENT_TITLES,
    ConversationQuery,
    DocumentTitles,
    ImpactFilter,
    QuestionQuery,
    SourceQuery,
)
from moot_log.decisions.closing import Ending
from moot_log.forks import fork
from moot_log.impact import as_csv, find_impact
from tests.frozen.test_frozen import frozen, load_streams
from tests.support.record import model_call
from tests.support.record_index import add, ask

FEE = Passage(
    title="Fees: 续签的费用",
    text="A renewal costs HK$1,300.\n## Not a title\n(see below)",
    source="Immigration Department (fees; 2026)",
    document="en/fees.md",
    url="https://example.org/fees",
    applies_to="TTPS",
    score=1,
)
HOURS = Passage(title="", text="We are open from nine to six.", source="hours.txt", document="hours.txt", score=1)


def injected(*passages):
    return e.ContextInjected(kind="knowledge", content="\n".join(map(passage_text, passages)))


def searched(*passages):
    output = json.dumps([each.model_dump(exclude={"document"}) for each in passages])
    return e.ToolComplete(tool_name="search_knowledge", tool_use_id="t", duration_ms=1, output=output)


def noted(*passages, **options):
    return e.PassagesFound(passages=[each.for_the_log(**options) for each in passages])


@pytest.fixture
async def affected(record):
    """By user, how each of their turns was reached."""

    async def titles(query):
        return DocumentTitles(titles=["Fees"] if query.name == "en/fees.md" else [])

    async def find(teams=None, **asked):
        found = await find_impact(record.bus, ImpactFilter(**asked), teams)
        return {each.user_id: [turn.rested_on[0].via for turn in each.turns] for each in found.clients}

    await answer_from(record.copy.index, record.bus, "stable")
    await record.bus.answer(DOCUMENT_TITLES, "stable", titles)
    return find


@pytest.mark.both_databases
async def test_a_passage_counts_however_it_reached_a_model_and_without_one_only_if_it_was_quoted(record, affected):
    quote, reference = e.Text(content=f"**Fees**\n{FEE.text}\n", agent_name="lead"), Ending(source="reference")
    await record.turn(ann := await record.create("ann"), "Fee?", noted(FEE, HOURS), injected(FEE, HOURS), *model_call())
    await record.turn(ann, "And for two?", *model_call())
    await record.turn(ann, "When?", injected(HOURS), *model_call())
    await record.turn(await record.create("old"), "Fee?", searched(FEE), *model_call())
    await record.turn(await record.create("own", "desk"), "Fee?", noted(FEE, with_text=True), *model_call())
    await record.turn(await record.create("quoted"), "Fee?", searched(FEE, HOURS), quote, ending=reference)
    await record.turn(await record.create("declined"), "Fee?", injected(FEE), searched(FEE), ending=reference)

    everybody = {"ann": ["context", "context"], "old": ["search"], "own": ["search"], "quoted": ["quoted"]}
    for words in ("續簽的費用", "costs hk$1300", "see below"):
        assert await affected(passage=words) == everybody, words
    for name in ("en/fees.md", "Fees", FEE.source):
        assert await affected(document=name) == everybody, name
    # As if it had been removed: only the turns that recorded its name can be told.
    assert await affected(document="fees.md") == {"ann": ["context", "context"], "own": ["search"]}
    assert await affected(document="hours.txt") == {"ann": ["context"] * 3}
    assert await affected(passage="renewal", team="desk") == await affected(["desk"], passage="renewal") != {}
    assert await affected(["shop"], passage="renewal", team="desk") == {}
    names = await ask(record, list_sources, SourceQuery(kind="document", q="FEES", teams=["desk"]))
    assert names.names == ["en/fees.md"]


@pytest.mark.both_databases
async def test_tools_forms_models_and_releases_count_once_and_can_be_combined(record, affected, memory):
    def used():
        return e.ToolStart(tool_name="assess", tool_use_id="t", input={}, idempotent=True)

    await record.turn(ann := await record.create("ann"), "One", used(), *model_call(), release="v2")
    await record.turn(await record.create("bob"), "Two", used(), *model_call(status="failed"))
    await add(record, await record.create("cat"), e.ActionComplete(tool_name="assess", input={}))
    last = (await record.events())[ann][-1]["seq"]
    await fork(record.log, ann, last, "op")
    await record.turn(await fork(record.log, ann, last, "op", sandbox=True), "Three", used())

    assert await affected(tool="assess") == {user: ["tool"] for user in ("ann", "bob", "cat")}
    assert await affected(model="M") == {"ann": ["model"]}
    assert [*await affected(tool="assess", release="stable")] == ["bob"]
    assert (await find_impact(record.bus, ImpactFilter(tool="asses", release="v2"))).unknown == ["tool"]


@pytest.mark.both_databases
async def test_days_are_those_of_a_time_zone_and_a_spreadsheet_has_every_turn_as_text(record, affected, monkeypatch):
    monkeypatch.setattr("moot_audit.index.impact._PAGE", 2)
    times = [datetime(2026, 3, day, hour, tzinfo=UTC) for day, hour in ((1, 15), (1, 16), (2, 15), (2, 16))]
    created = e.ConversationCreated(user_id="ann", team="shop", metadata={"name": "Profile", "phone": "+85291234567"})
    events = [created, e.LeadRecorded(name="=陳小明", email="a@example.com", consent="Yes"), e.ClientChanged(email="")]
    events += (e.ActionComplete(tool_name="assess", input={}, at=at) for at in times)
    await record.publish("conv_1", [each.as_json() | {"seq": seq} for seq, each in enumerate(events, 1)])

    async def rows(**asked):
        asked = ImpactFilter(tool="assess", **asked)
        sheet = as_csv(await find_impact(record.bus, asked), asked.timezone)
        return [*csv.DictReader(io.StringIO(sheet.decode("utf-8-sig")))]

    day = await rows(since="2026-03-02", until="2026-03-02", timezone="Asia/Hong_Kong")
    assert [row["Time (Asia/Hong_Kong)"] for row in day] == ["2026-03-02 00:00:00", "2026-03-02 23:00:00"]
    assert [day[0][column] for column in ("Name", "Phone", "Email")] == ["'=陳小明", "'+85291234567", ""]
    assert [row["Turn"] for row in await rows(since="0001-01-01", until="9999-12-31")] == [
        f"form_{n}" for n in (4, 5, 6, 7)
    ]


async def test_the_people_in_an_applications_own_conversations_are_kept_apart(record, affected):
    for name in ("Zoe", "Amy"):
        await record.turn(await record.create("token:shop", metadata={"name": name}), "Hi")
    found = await find_impact(record.bus, ImpactFilter(release="stable"))
    assert [(each.name, len(each.turns)) for each in found.clients] == [("Amy", 1), ("Zoe", 1)]
    assert len((await ask(record, list_conversations, ConversationQuery(q="zoe"))).conversations) == 1


@pytest.mark.both_databases
async def test_a_question_is_listed_from_when_it_is_doubted_until_staff_have_dealt_with_it(record):
    async def listed(**query):
        return {each.question: each for each in (await ask(record, list_questions, QuestionQuery(**query))).questions}

    key, stray = await record.create(), FEE.model_copy(update={"relevant": False})
    await record.turn(key, "Fine", searched(stray), searched(FEE))
    await record.turn(key, "Unknown", searched(stray))
    await record.turn(key, "From the settings", searched(), e.StateUpdate(state={"unanswered": ""}))
    await record.turn(key, "Declined", searched(FEE), e.StateUpdate(state={"unanswered": "Declined"}))
    await record.turn(key, "Thanks", e.StateUpdate(state={"unanswered": "Declined"}))
    await record.turn(key, "Refused", ending=Ending("error", code="refusal", message="No."))
    await record.turn(key, "Made up", e.AnswerFlagged(guard="figures", found=["9 weeks"], question="Made up"))
    await fork(record.log, key, (await record.events())[key][-1]["seq"], "op")
    open_now = await listed()
    reasons = {"Made up": ["flagged"], "Refused": ["declined"], "Declined": ["declined"], "Unknown": ["not_found"]}
    assert [(question, each.reasons) for question, each in open_now.items()] == [*reasons.items()]
    assert {each.conversation_id for each in open_now.values()} == {key}
    assert (open_now["Made up"].found, open_now["Made up"].answer) == (["9 weeks"], "Re: Made up")
    assert await listed(teams=["desk"]) == {}

    fine = next(each["turnId"] for each in (await record.events())[key] if "turnId" in each)
    for event, comment in (
        (e.TurnRated(turn_id=fine, rating="down"), [None]),
        (e.TurnRated(turn_id=fine, rating="up"), []),
        (e.TurnRated(turn_id=fine, rating="down"), [None]),
        (e.QuestionResolved(asked_in=fine), []),
        (e.TurnRated(turn_id=fine, rating="down", comment="Wrong fee"), ["Wrong fee"]),
        (e.TurnRated(turn_id=fine, rating="down", comment="Too curt", by="amy"), ["amy: Too curt"]),
    ):
        await add(record, key, event)
        assert [each.comment for each in (await listed(reason="rated_down")).values()] == comment
    await add(record, key, *(e.QuestionResolved(asked_in=each.turn_id) for each in open_now.values()))
    assert [*await listed()] == ["Fine"]


async def test_what_release_0_1_0_stored_is_indexed(record, affected):
    await load_streams(record, "0.1.0")
    shown = json.loads(frozen("0.1.0", "shown.json"))
    for key, transcript in shown["transcripts"].items():
        for message in transcript["messages"]:
            found = await ask(
                record, list_conversations, ConversationQuery(q=" ".join(message["content"][:99].split()[:3]))
            )
            assert key in [each.conversation_id for each in found.conversations], message
    logged = [each for events in (await record.events()).values() for each in events]
    for tool in {each["toolName"] for each in logged if each["type"] == "tool_complete"}:
        assert await affected(tool=tool), tool
