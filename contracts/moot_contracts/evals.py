"""Cases for `moot eval`."""

from moot_contracts.base import Contract


class TurnCase(Contract):
    """A real turn as a file for a team's `evals/` folder. It holds personal data, and says so."""

    team: str
    file_name: str
    text: str
    """YAML."""
