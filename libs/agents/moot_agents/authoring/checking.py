"""Everything that there is to say about a team's folder."""

import contextlib
from pathlib import Path

from moot_agents.authoring.sign_off import RECORD, stale_documents
from moot_agents.teams.files import TeamError
from moot_agents.teams.findings import Finding, Findings
from moot_agents.teams.loading import load_team
from moot_agents.teams.team import Team


def check_team(folder: Path) -> tuple[Team | None, Findings]:
    """The team is None if it has an error, under any of its releases."""
    findings, team = Findings(), None
    with contextlib.suppress(TeamError):
        team = load_team(folder, None, findings)
        for release in team.spec.releases:
            load_team(folder, release, findings)
    if team and (stale := stale_documents(team)):
        message = f"the team has changed since {' and '.join(stale)} had approval: run `moot team docs --confirm` again"
        findings.all.append(Finding("warning", team.folder / RECORD, None, message))
    findings.all = sorted(set(findings.all), key=lambda each: (each.path, each.line or 0, each.message))
    return None if findings.of("error") else team, findings
