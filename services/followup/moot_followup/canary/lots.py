"""Which orders take part in a canary, and which release each one's conversation drew."""

from moot_bus.routes import choose, present
from moot_contracts.canaries import Canary
from moot_contracts.events import RunOrdered
from moot_contracts.workers import RouteTable
from moot_followup.canary.measures import Lot


def lot_of(table: RouteTable, target: str, canary: Canary, order: RunOrdered, agent: str | None) -> Lot | None:
    """None unless the canary's draw chose the release of this order."""
    then = {name: [each for each in past if each.at <= order.at][-1:] for name, past in table.routes.items()}
    route = present(RouteTable(routes=then), target)
    if not (route and route.running and route.running.id == canary.id):
        return None

    def release_with(weights: dict[str, int]) -> str:
        changed = RouteTable(routes=then | {target: [route.model_copy(update={"weights": weights})]})
        return choose(changed, order.service, order.conversation_id, order.team, agent)

    # The two are the same for another team's or service's work, and where a more specific route wins.
    own, others = release_with({canary.release: 1}), release_with({canary.incumbent: 1})
    # A flow stays on the release that began it, whatever its conversation draws now.
    if own != canary.release or own == others or order.release != release_with(route.weights):
        return None
    return Lot(order.conversation_id, order.user_id, route.running.share / 100, order.release == own)
