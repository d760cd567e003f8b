"""The manual's pages and examples, which tests read so that what is shown is what was run."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(each for each in DOCS.rglob("*.md") if "node_modules" not in each.parts)]


def read(name):
    return (DOCS / name).read_text(encoding="utf-8")


def example(page, holding):
    """The page's only block that holds this text, or is in this language."""
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", read(page), re.DOTALL | re.MULTILINE)
    [block] = [text for language, text in blocks if holding == language] or [
        text for _, text in blocks if holding in text
    ]
    return block
