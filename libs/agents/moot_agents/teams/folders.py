"""Finding teams."""

from collections.abc import Iterable
from pathlib import Path

from moot_agents.teams.files import TeamError, Yaml, read_text

DOCUMENTS = ("agent-prompts.md", "agent-orchestration.md")
"""What `moot team docs` writes, perhaps into the team's own folder."""


def spec_file(folder: Path) -> Path | None:
    return next((path for name in ("team.yaml", "team.yml") if (path := folder / name).is_file()), None)


def find_teams(folders: Iterable[Path]) -> dict[str, Path]:
    """Team folders by name. Each folder given is a team or holds teams; a later one replaces an earlier one's."""
    teams: dict[str, Path] = {}
    for folder in folders:
        if not folder.is_dir():
            raise TeamError(folder, "there is no such folder: pass a team's folder, or a folder of teams")
        candidates = [folder] if spec_file(folder) else sorted(folder.glob("[!.]*"))
        if not (files := [file for each in candidates if (file := spec_file(each))]):
            raise TeamError(folder, "neither it nor a folder in it has a team.yaml")
        found: dict[str, Path] = {}
        for file in files:
            name = str(Yaml(file, read_text(file)).value.get("name") or file.resolve().parent.name)
            if name in found:
                raise TeamError(file, f"{found[name]} is also named {name}: rename one of them")
            found[name] = file.resolve().parent
        teams |= found
    return teams
