"""Chooses recorded turns and the teams under test, replays each turn in the sandbox, and compares the outcomes."""

import asyncio
import contextlib
import json
import logging
import tempfile
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from moot_agents.loading import load_team
from moot_agents.models.client import ModelClient
from moot_agents.teams.files import find_teams
from moot_agents.teams.team import Team
from moot_backtest.changed_code import Coverage, coverage_of
from moot_backtest.playback import Playback, Tape
from moot_backtest.recording import Recording, recordings
from moot_backtest.report import ASPECTS, Comparison, Outcome, Report
from moot_backtest.sandbox import sandbox
from moot_bus.bus import Bus
from moot_bus.errors import MootError, Refused
from moot_bus.roster import roll_call
from moot_bus.team_catalogue import team_definition
from moot_contracts import events as e
from moot_contracts.base import new_id
from moot_contracts.http import ConversationSummary
from moot_contracts.subjects import DEFAULT_RELEASE, token
from moot_log.copying import adopt, copy_files, write_copies
from moot_log.decisions.closing import Ending, end_turn
from moot_log.decisions.ordering import order_run
from moot_log.decisions.people import decide_approval
from moot_log.decisions.waits import end_wait
from moot_log.draft import Draft, Rule
from moot_log.fold import fingerprint
from moot_log.listing import all_conversations
from moot_log.log import Log
from moot_log.store import Store
from moot_teams import bundled_teams

_AT_ONCE = 4

logger = logging.getLogger("moot.backtest")


@dataclass(frozen=True)
class Plan:
    release: str
    folders: Sequence[Path] = ()
    """The teams under test. By default, those that the release's live workers have."""
    team: str | None = None
    conversation_ids: Sequence[str] = ()
    since: date | None = None
    limit: int = 50
    may_run: Collection[str] = ()
    """Tools, functions, context blocks and flows' steps that really run. Results are compared with those recorded."""
    max_usd: float = 5
    allow_not_run: Collection[str] = ()
    """Changed code that may pass although it was not run."""


async def backtest(
    bus: Bus, plan: Plan, scratch: Path | None = None, progress: Callable[[int, int], None] = lambda done, total: None
) -> Report:
    """Only reads from `bus`. Any change fails the report; `Report.judge` narrows that. Needs asyncio's own loop."""
    with tempfile.TemporaryDirectory(prefix="moot-candidate-", dir=scratch) as folder:
        report = await _replay_all(bus, plan, Path(folder), progress)
    report.judge(ASPECTS)
    return report


async def _replay_all(bus: Bus, plan: Plan, scratch: Path, progress: Callable[[int, int], None]) -> Report:
    record, report = Store(bus), Report(release=plan.release)
    listed = await _listed(bus, plan)
    teams = await find_candidates(bus, plan.release, plan.folders, {each.team for each in listed}, scratch)
    if missing := [each for each in listed if each.team not in teams and plan.conversation_ids]:
        raise MootError(f"the candidate lacks {missing[0].team}, the team of {missing[0].conversation_id}")
    waiting = [each.conversation_id for each in listed if each.team in teams][
        -max(plan.limit, len(plan.conversation_ids)) :
    ]
    total, covered = len(waiting), {}
    for name, team in teams.items():
        own = [each.conversation_id for each in listed if each.team == name]
        # A team that busier ones have crowded out is compared with its newest conversation, so a change is still named.
        chosen = [each for each in waiting if each in own] or own[-1:]
        covered[name] = await coverage_of(record, team, chosen, scratch / ".marks" / token(name))
    async with ModelClient.configured() as models:
        playback = Playback(record, models, plan.may_run, plan.max_usd)
        async with sandbox(bus, [each.team_to_run() for each in covered.values()], playback) as log:

            async def work() -> None:
                while waiting:
                    async for turn in recordings(record, waiting.pop()):
                        if turn.start.at.date() >= (plan.since or date.min):
                            await _compare(record, log, playback, turn, report, covered[turn.team])
                    progress(total - len(waiting), total)

            workers = [asyncio.create_task(work()) for _ in range(_AT_ONCE)]
            try:
                await asyncio.gather(*workers)
            finally:
                for worker in workers:
                    worker.cancel()
    if not report.turns:
        causes = f" ({'; '.join(report.skipped)})" if report.skipped else ""
        raise MootError(f"no recorded turn of these teams can be replayed{causes}: widen the choice of conversations")
    report.spent_usd = round(playback.spending.spent_usd, 9)
    for coverage in covered.values():
        report.not_run += [
            each.model_copy(update={"allowed": each.name in plan.allow_not_run}) for each in coverage.not_run()
        ]
    report.differences.sort(key=lambda turn: (turn.conversation_id, turn.seq))
    return report


async def _listed(bus: Bus, plan: Plan) -> list[ConversationSummary]:
    """Oldest first."""
    # One that has no title has had no message. A sandbox is an experiment, and is replayed only by its id.
    chosen = (
        each
        for each in await all_conversations(bus)
        if (each.conversation_id in plan.conversation_ids if plan.conversation_ids else each.title and not each.sandbox)
    )
    listed = sorted((each for each in chosen if plan.team in (None, each.team)), key=lambda each: each.created_at)
    of_team = f" of {plan.team}" if plan.team else ""
    if missing := set(plan.conversation_ids) - {each.conversation_id for each in listed}:
        raise MootError(f"there is no conversation {min(missing)!r}{of_team}: check the id")
    if not listed:
        raise MootError(f"there is no conversation{of_team} to replay: check --data and --team")
    return listed


async def _compare(
    record: Store, log: Log, playback: Playback, turn: Recording, report: Report, coverage: Coverage
) -> None:
    key = new_id("conv")
    try:
        await copy_files([] if turn.obstacle else turn.before, record, turn.conversation_id, log, key)
    except Refused:
        turn.obstacle = "one of its files is lost"
    if turn.obstacle:
        report.skipped[turn.obstacle] = report.skipped.get(turn.obstacle, 0) + 1
        return
    tape = playback.tapes[key] = Tape(turn)
    before, after = Outcome.of(turn.events), Outcome.of(replayed := await _replay(log, key, turn))
    coverage.add(tape, replayed)
    del playback.tapes[key]
    report.turns += 1
    report.reused_calls += tape.reused_calls
    report.new_calls += tape.new_calls
    report.cost_before_usd = round(report.cost_before_usd + before.cost, 9)
    report.cost_after_usd = round(report.cost_after_usd + after.cost, 9)
    tape.unfinished = tape.unfinished or next(iter(tape.model_failures.values()), None)
    changed = [
        each
        for each in ASPECTS
        if (tape.reruns if each == "results" else getattr(before, each) != getattr(after, each))
    ]
    if changed or tape.unfinished:
        comparison = Comparison(
            conversation_id=turn.conversation_id,
            seq=turn.start.seq,
            message=turn.message,
            before=before,
            after=after,
            changed=changed,
            stand_ins=tape.stand_ins,
            reruns=tape.reruns,
            unfinished=tape.unfinished,
        )
        report.differences.append(comparison)


async def _replay(log: Log, key: str, turn: Recording) -> list[e.Event]:
    """The events of the turn, as the release under test runs it."""
    position = await write_copies(log, key, (adopt(each, turn.conversation_id, key) for each in turn.before), 0, {})
    async with log.watch(key, position) as conversation:
        await conversation.write(lambda draft: order_run(draft, draft.turn.id, "coordinator", DEFAULT_RELEASE))
        turn_id = turn.start.turn_id
        while conversation.state.run(turn_id):
            await conversation.until(lambda state: not (run := state.run(turn_id)) or run.awaits)
            await conversation.write(_recorded_approvals(turn))
    async with contextlib.aclosing(log.read(key, turn.start.seq - 1)) as records:
        return [e.parse_event(each) async for each in records if each.get("turnId") == turn.start.turn_id]


def _recorded_approvals(turn: Recording) -> Rule:
    """Give each open approval or question its recorded outcome. A new approval is given, and its tool is not run."""
    decided = {each.decision_id: each for each in turn.of(e.ApprovalDecided)}
    outcomes = {
        fingerprint(each.tool_name, each.input): decided.get(each.decision_id) for each in turn.of(e.ApprovalRequested)
    }

    ends = {each.wait_id: each for each in turn.of(e.WaitEnded) if each.outcome != "cancelled"}
    answers = {each.question: ends.get(each.wait_id) for each in turn.of(e.QuestionAsked)}

    def rule(draft: Draft) -> None:
        state = draft.state
        if not (state.turn and state.turn.own_run.awaits):
            return
        for key in state.turn.own_run.awaits:
            if wait := state.waits.get(key):
                if isinstance(wait.start, e.QuestionAsked) and (end := answers.get(wait.start.question)):
                    end_wait(draft, e.WaitEnded(wait_id=key, outcome=end.outcome, answer=end.answer), DEFAULT_RELEASE)
                    return
                continue
            request = state.approvals[key].request
            approved = e.ApprovalDecided(decision_id=key, verdict="approved")
            if outcome := outcomes.get(fingerprint(request.tool_name, request.input), approved):
                decision = e.ApprovalDecided(decision_id=key, verdict=outcome.verdict, comment=outcome.comment)
                decide_approval(draft, decision, DEFAULT_RELEASE)
                return
        end_turn(draft, Ending(keep_approvals=True), DEFAULT_RELEASE)

    return rule


async def find_candidates(
    bus: Bus, release: str, given: Sequence[Path], wanted: Collection[str], scratch: Path
) -> dict[str, Team]:
    """Loads the wanted teams from the given folders or, with none given, as the release's live workers have them."""
    folders = find_teams(given or bundled_teams(None))
    if given:
        teams = [load_team(folder, release) for name, folder in folders.items() if name in wanted]
    else:
        workers = (await roll_call(bus)).workers(release=release)
        live = {name: mark for worker in workers for name, mark in worker.teams.items() if name in wanted}
        teams = []
        for name, team_hash in live.items():
            team = load_team(folders[name], release) if name in folders else None
            if team is None or team.hash != team_hash:
                stored = await team_definition(bus, team_hash)
                team = load_team(_unpack(stored, scratch / token(name)), release)
            if team.hash != team_hash:
                logger.warning("%s is not as its workers have it: run this with their version and settings", name)
            teams.append(team)
    if not teams:
        where = "in those folders" if given else f"served by the release {release}"
        raise MootError(f"no team of these conversations is {where}: see `moot status`, or name a folder with --teams")
    return {team.name: team for team in teams}


def _unpack(stored: bytes | None, folder: Path) -> Path:
    """A team's files, as its coordinator stored them when it started."""
    if stored is None:
        raise MootError(f"the stack has no copy of the team {folder.name}: name its folder with --teams")
    # Knowledge is no part of a definition, but only a team with this folder is given any.
    (folder / "knowledge").mkdir(parents=True)
    for name, text in json.loads(stored).items():
        if not (path := (folder / name).resolve()).is_relative_to(folder.resolve()):
            raise MootError(f"the stored copy of the team {folder.name} is damaged: name its folder with --teams")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
    return folder
