"""A guard of each kind. The storm adds these to a copy of the team `workshop`."""

import re

from moot_agents import Blocked, guard


@guard("input")
def no_cards(ctx, text):
    if "hunter2" in text:
        raise Blocked("Never send that.")
    return re.sub(r"\d{16}", "[card]", text)


@guard("output", holds="sentence")
def no_codes(ctx, text):
    return text.replace("swordfish", "[code]")


@guard("tool")
def no_forbidden_acts(ctx, name, input):
    if input.get("label") == "forbidden":
        raise Blocked("Not that.")
