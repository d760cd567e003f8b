"""Firing the schedules in team.yaml.

Every replica fires every schedule. A firing's ids come from the team, the name and the time, so the log stores it once.
"""

import asyncio
import logging
from datetime import datetime
from zoneinfo import ZoneInfo

from moot_bus.errors import MootError
from moot_bus.team_catalogue import Teams
from moot_contracts.base import now
from moot_contracts.events import ConversationCreated, UserMessage
from moot_contracts.http import ConversationSummary
from moot_contracts.http_console import Firing
from moot_contracts.subjects import key_of
from moot_contracts.workers import ScheduleInfo, TeamInfo
from moot_followup.writing import write
from moot_log.decisions.authors import SCHEDULE
from moot_log.decisions.messages import accept_message
from moot_log.draft import Draft
from moot_log.listing import listed_first, title_of
from moot_log.log import Log
from moot_log.placing import id_for
from moot_log.schedules import Schedules, user_of

logger = logging.getLogger("moot.followup")

_INTERVAL_S = 1


class Scheduler:
    def __init__(self, log: Log) -> None:
        self._log, self._schedules = log, Schedules(log.bus)
        self._done: dict[str, tuple[str, datetime | None]] = {}
        """By team, the definition and the minute that need nothing more."""

    async def run(self, teams: Teams) -> None:
        while True:
            await asyncio.sleep(_INTERVAL_S)
            try:
                await self.fire_due(await teams.running(), now())
            except Exception as error:
                _report(error, "the teams' schedules could not be read")

    async def fire_due(self, teams: list[TeamInfo], at: datetime) -> None:
        for team in teams:
            mark = team.hash, at.replace(second=0, microsecond=0) if team.schedules else None
            if self._done.get(team.name) != mark:
                await self._schedules.forget_removed(team)
                if all(await asyncio.gather(*(self._try(team.name, each, at) for each in team.schedules or ()))):
                    self._done[team.name] = mark

    async def _try(self, team: str, schedule: ScheduleInfo, at: datetime) -> bool:
        try:
            if due := await self._schedules.due(team, schedule, at):
                # Recorded afterwards: a crash between the two only repeats what changes nothing.
                await self._schedules.record(team, schedule, await self._fire(team, schedule, due))
        except Exception as error:
            _report(error, f"the schedule {schedule.name} of {team} could not fire")
            return False
        return True

    async def _fire(self, team: str, schedule: ScheduleInfo, due: datetime) -> Firing:
        key, user_id = key_of(f"schedule {team} {schedule.name} {due:%Y-%m-%dT%H:%M}"), user_of(team, schedule.name)
        firing = Firing(conversation_id=await id_for(self._log, f"conv_{key}"), at=due)

        def begin(draft: Draft, release: str) -> None:
            if not draft.state.seq:
                draft.add(ConversationCreated(user_id=user_id, team=team, by=SCHEDULE))
                message = UserMessage(
                    message_id=f"msg_{key}", content=schedule.message, message_source="schedule", by=SCHEDULE
                )
                accept_message(draft, message, release)

        if not await self._log.last_position(firing.conversation_id):
            title = f"{schedule.name}, {due.astimezone(ZoneInfo(schedule.timezone)):%Y-%m-%d %H:%M}: {schedule.message}"
            summary = ConversationSummary(
                conversation_id=firing.conversation_id,
                user_id=user_id,
                team=team,
                created_at=now(),
                title=title_of(title),
            )
            async with listed_first(self._log, summary), self._log.open_new(firing.conversation_id) as conversation:
                await write(self._log, conversation, begin)
        return firing


def _report(error: Exception, what: str) -> None:
    if isinstance(error, MootError):
        logger.warning("%s (%s); trying again", what, error)
    else:
        logger.error("%s; trying again", what, exc_info=error)
