from datetime import timedelta

from moot_audit.erasure import prune_tokens
from moot_contracts.base import now
from moot_gateway.tokens import Caller


async def test_a_customers_token_leaves_no_row_a_month_after_it_expired(record):
    table = record.bus.table("tokens")
    days_left = {"customer.old": -31, "customer.lapsed": -29, "customer.older": -400, "customer.live": 1}
    for key, days in (days_left | {"named.old": -400}).items():
        caller = Caller(role="customer", user_id="ann", expires_at=now() + timedelta(days=days))
        await table.put(key, caller.encode())
    await table.put("spending", b"{}")
    await prune_tokens(record.copy)
    assert [row.key async for row in table.changes()] == ["customer.lapsed", "customer.live", "named.old", "spending"]
