"""Having the model cache a lead's prompt before the first user waits for it."""

import logging

from moot_agents.models.catalogue import find_model
from moot_agents.models.client import ModelClient
from moot_agents.models.prefix import Prefix
from moot_agents.teams.team import Team
from moot_bus.settings import setting, switch

logger = logging.getLogger("moot.models")


def wants_warming(team: Team) -> bool:
    # Unless asked, not for a compatible provider, which may charge for a call that caches nothing.
    chosen = switch("MOOT_WARM_CACHE")
    return team.spec.warm_cache and (not setting("ANTHROPIC_BASE_URL") if chosen is None else chosen)


async def warm(models: ModelClient, team: Team) -> None:
    prefix = Prefix.of(find_model(team.lead.model).id, team.lead, team.toolbox(team.lead))
    try:
        await models.warm(prefix.fields | {"max_tokens": 0, "messages": [{"role": "user", "content": "."}]})
    except Exception as error:
        logger.warning("the prompt of %s could not be cached: %s", team.name, error)
