"""What loading has to say about a team: its mistakes, its oddities, and how its prose was understood."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from moot_agents.teams.files import TeamError, Yaml

Level = Literal["error", "warning", "reading"]


@dataclass(frozen=True)
class Finding:
    level: Level
    path: Path
    line: int | None
    message: str

    def __str__(self) -> str:
        return f"{self.path}{f':{self.line}' if self.line else ''}: {self.message}"


@dataclass
class Findings:
    all: list[Finding] = field(default_factory=list)

    def add(self, level: Level, source: Yaml, message: str, *location: str | int) -> None:
        self.all.append(Finding(level, source.path, source.line(*location), message))

    def add_error(self, error: TeamError) -> None:
        self.all += [Finding("error", each.path, each.line, each.cause) for each in (error, *error.others)]

    def of(self, level: Level) -> list[Finding]:
        return [finding for finding in self.all if finding.level == level]
