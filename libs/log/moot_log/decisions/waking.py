"""Ordering runs for sub-agents who have something to do.

A commit holds one order, and one decision can give several agents work. So each order that is claimed, and each run
that ends, orders the next, until nobody is left waiting.
"""

from collections.abc import Callable

from moot_contracts.base import new_id
from moot_contracts.events import TaskStart
from moot_log.decisions.mail import read_mail
from moot_log.decisions.ordering import order_run
from moot_log.draft import Draft
from moot_log.state import TASK

Route = Callable[[str], str]
"""From a role to the release of the specialists service that should run it."""


def has_order(draft: Draft) -> bool:
    return any(event.address() for event in draft.events)


def wake_member(draft: Draft, route: Route | None = None) -> None:
    """Without a route, a sub-agent stays on the release of its last task."""
    state = draft.state
    if (crew := state.crew) is None or has_order(draft):
        return
    for member in crew.members.values():
        if run := state.run(member.run_id):
            if not any(state.approvals[each].decision for each in run.awaits):
                continue
            run_id = run.id
        elif crew.has_work(member.id):
            draft.add(TaskStart(agent_id=member.id), run_id=(run_id := new_id(TASK)))
            # Read now, so that a task which fails before its first model call is not started again for the same mail.
            read_mail(draft, run_id)
        else:
            continue
        order_run(draft, run_id, "specialists", route(member.hired.role_id) if route else member.release)
        return
