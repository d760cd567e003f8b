"""Leads and payments are folded from the log, whatever has happened to it or to their table."""

import asyncio
import itertools
from datetime import timedelta

import pytest

from moot_audit import erasure
from moot_audit.exporting import Selection, as_json_lines
from moot_audit.importing import import_export
from moot_audit.restoring import forget_positions, restore
from moot_bus import streams
from moot_bus.errors import Unavailable
from moot_business import records
from moot_business.contracts import Contact, Payment, Payments
from moot_business.fold import fold_row
from moot_business.leads import read_leads
from moot_business.payments import record_payment, standing
from moot_business.records import read_contacts, read_payments
from moot_business.reservations import reserve_link
from moot_business.stripe_checkout import stripe_id
from moot_contracts import events as e
from moot_contracts.base import now
from moot_contracts.subjects import key_of
from moot_log.cursor import START
from moot_log.forks import fork
from tests.support.record import open_record, wipe

SALE = {"product": "Review", "amount": 100, "currency": "hkd"}


def link(name, **fields):
    url, expires_at = f"https://pay.example/c/pay/cs_{name}#secret", now() + timedelta(days=1)
    return (
        {"payment_id": f"pay_{name}", "url": url, "session_id": f"cs_{name}", "expires_at": expires_at} | SALE | fields
    )


async def add(record, key, *events):
    for event in events:
        await record.write(key, lambda draft, event=event: draft.add(event))


async def store_rows(record):
    """As the follow-up service does, at the latest when it stops."""
    await records._Rows(record.log).catch_up()


async def shown(record):
    return await read_contacts(record.bus), await read_payments(record.bus)


async def test_a_reader_sees_the_same_before_and_after_the_rows_are_stored_and_when_they_are_folded_again(record):
    key = await record.create()
    await add(record, key, e.LeadRecorded(consent="Yes", phone="91234567"), e.PaymentLinkCreated(**link("a")))
    await store_rows(record)
    await add(record, key, e.LeadRecorded(consent="Sure", name="Ann"))
    await add(record, key, e.PaymentRecorded(payment_id="pay_a", by="stripe", **SALE))
    [contact], [payment] = before = await shown(record)
    assert (contact.phone, contact.name, contact.consent) == ("91234567", "Ann", "Sure")
    assert (payment.status, payment.by, payment.user_id) == ("paid", "stripe", "ann")

    await store_rows(record)
    assert len(await record.bus.table("records").rows()) == 2
    assert await shown(record) == before
    await fork(record.log, key, 5, "olive")
    await forget_positions(record.bus)
    await store_rows(record)
    assert await shown(record) == before


async def test_they_come_back_with_a_restored_log(record, nats_server, data):
    # A restore takes conversations in the order of their ids, so the later lead comes first.
    other, winner = sorted([await record.create(), await record.create()])
    await add(record, winner, e.LeadRecorded(consent="Old", name="A", phone="91234567"))
    await add(record, other, e.LeadRecorded(consent="New", name="Ann"))
    await add(record, winner, e.PaymentLinkCreated(**link("won")))
    contacts, payments = await shown(record)
    assert [each.payment_id for each in payments] == ["pay_won"]
    await record.copy.catch_up()

    wipe(nats_server)
    async with open_record(nats_server, data) as later:
        await store_rows(later)
        await restore(later.copy)
        assert await read_contacts(later.bus) == contacts
        [payment] = await read_payments(later.bus)
        assert (stripe_id(payment), payment.status, payment.conversation_id) == ("cs_won", "open", winner)
        with pytest.raises(Unavailable, match="memory"):  # Stripe is told to try again, for the fact in memory.
            await record_payment(later.log, payment, "stripe")
        assert standing(await read_payments(later.bus, "ann"), "Review").status == "paid"


async def test_a_link_from_0_1_0_is_known_by_its_path_and_a_row_from_it_stays_as_it_was(record):
    key = await record.create()
    row = Contact(user_id="ann", team="shop", conversation_id=key, recorded_at=now(), consent="Yes", phone="91234567")
    await record.bus.table("records").put(f"{key_of('ann')}.lead.shop", row.encode())
    await add(record, key, e.LeadRecorded(consent="Yes", phone="91234567"))
    await add(record, key, e.PaymentLinkCreated(**link("old", session_id=None)))
    contacts, [payment] = await shown(record)
    assert (contacts, stripe_id(payment)) == ([row], "cs_old")


async def test_a_payment_outlives_a_conversation_that_retention_erases(record):
    await add(record, key := await record.create(), e.PaymentRecorded(payment_id="pay_a", by="olive", **SALE))
    await store_rows(record)
    await add(record, key, e.ConversationErased(cause="retention"))
    await erasure.finish_erasures(record.copy)
    await forget_positions(record.bus)
    await store_rows(record)
    assert [each.status for each in await read_payments(record.bus)] == ["paid"]


@pytest.mark.parametrize("cause", ["request", "retention"])
async def test_an_erasure_that_overtakes_the_fold_leaves_no_row(record, monkeypatch, cause):
    await add(record, key := await record.create(), e.LeadRecorded(consent="Yes", phone="91234567"))
    read = records._changes

    async def read_and_then_erase(*arguments):
        found = await read(*arguments)
        await add(record, key, e.ConversationErased(cause=cause))
        return found

    with monkeypatch.context() as patch:
        patch.setattr(records, "_changes", read_and_then_erase)
        await store_rows(record)
    assert (await record.bus.table("records").rows(), await shown(record)) == ({}, ([], []))


async def test_while_memory_is_down_a_list_is_refused_and_a_notification_goes_without_the_profile(record):
    await add(record, await record.create(), e.LeadRecorded(consent="Yes", phone="91234567"))
    with pytest.raises(Unavailable, match="memory"):
        await read_leads(record.bus)
    assert [(each.phone, each.profile) for each in await read_leads(record.bus, needs_memory=False)] == [
        ("91234567", {})
    ]


async def test_a_correction_survives_conversations_that_are_folded_out_of_order(record):
    first, second = await record.create(), await record.create()
    await add(
        record, first, e.LeadRecorded(consent="Yes", phone="11111111"), e.LeadRecorded(consent="Yes", phone="22222222")
    )
    await add(record, second, e.LeadRecorded(consent="Sure", email="ann@example.com"))
    [right] = await read_contacts(record.bus)
    [(key, changes)] = (await records._changes(record.log, START))[0].items()
    # As when the follow-up service reads a log that is half restored.
    await record.bus.table("records").put(key, fold_row([changes[2], changes[0]], None))
    await store_rows(record)
    assert (await read_contacts(record.bus), right.phone) == ([right], "22222222")


async def test_a_link_that_was_shown_is_kept_beside_one_that_a_worker_of_0_1_0_stored_meanwhile(record):
    await store_rows(record)
    await add(record, key := await record.create(), e.PaymentLinkCreated(**link("new")))
    old = Payment(**link("old"), user_id="ann", team="shop", conversation_id=key, created_at=now())
    await record.bus.table("records").put(
        f"{key_of('ann')}.payments.{key_of('Review')}", Payments(payments=[old]).encode()
    )
    await store_rows(record)
    assert {stripe_id(each) for each in await read_payments(record.bus)} == {"cs_new", "cs_old"}


async def test_a_reader_waits_for_a_replica_that_lacks_its_write(record, monkeypatch):
    await store_rows(record)
    await add(record, await record.create(), e.PaymentLinkCreated(**link("a")))
    page, answers = record.bus.reader.page, itertools.cycle([False, False, True])

    async def lagging(stream, *arguments, **options):
        return await page(stream, *arguments, **options) if stream != streams.LOG or next(answers) else ([], False)

    monkeypatch.setattr(record.bus.reader, "page", lagging)
    assert [each.payment_id for each in await read_payments(record.bus)] == ["pay_a"]


async def test_a_restore_and_then_an_import_bring_back_what_only_the_rows_had(record, nats_server, data, tmp_path):
    old, _, _, recent = sorted([await record.create() for _ in range(4)])
    await add(record, recent, e.PaymentLinkCreated(**link("a")))
    await add(record, old, e.LeadRecorded(consent="Yes", phone="91234567"))
    await add(record, old, e.PaymentRecorded(payment_id="pay_b", by="olive", **SALE))
    await add(record, recent, e.LeadRecorded(consent="Sure", email="ann@example.com"))
    while await fork(record.log, recent, 3, "olive") > recent:  # Until one will be restored before its source.
        pass
    await store_rows(record)
    await add(record, old, e.ConversationErased(cause="retention"))
    await erasure.finish_erasures(record.copy)
    before = await shown(record)
    (backup := tmp_path / "backup").write_bytes(
        b"".join([line async for line in as_json_lines(record.log, Selection())])
    )

    wipe(nats_server)
    async with open_record(nats_server, data) as later:
        await restore(later.copy)
        await store_rows(later)
        assert [(each.status, each.conversation_id) for each in await read_payments(later.bus)] == [("open", recent)]
        await import_export(later.log, backup, merge=True)
        await store_rows(later)
        assert await shown(later) == before
        assert len(await later.bus.table("records").rows()) == 2


async def test_of_links_that_are_opened_at_once_all_get_the_same_until_it_is_closed_or_expires(record):
    async def reserve(name, closed=(), **fields):
        ours = Payment(**link(name, **fields), user_id="ann", team="shop", conversation_id=name, created_at=now())
        return (await reserve_link(record.bus, ours, closed)).payment_id

    [first] = set(await asyncio.gather(*map(reserve, "abcdef")))
    assert await reserve("g", [first], expires_at=now()) == "pay_g"
    assert await reserve("h") == "pay_h"
