"""The examples in the manual's pages."""

import re

from infra.build.packages import ROOT


def example(page, language):
    """The page's only block in this language."""
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    [block] = re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    return block
