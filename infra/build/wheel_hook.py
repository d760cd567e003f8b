"""Puts the page into the wheel."""

import subprocess
import sys
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class PageHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An editable install serves the page from the checkout, where `make run` builds it.
        if version != "editable":
            subprocess.run([sys.executable, "-m", "infra.build"], cwd=self.root, check=True)
            build_data["artifacts"].append("/services/gateway/moot_gateway/page")
