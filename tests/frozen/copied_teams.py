"""Copies of the bundled teams, as `moot team new --from` makes them, and what they answer without a model."""

import io
import shutil
import tarfile

from tests.support.stack import Stack

ORIGINALS = ("consulting", "code-qa", "crew")
# The rest of the knowledge is bulky, and proves nothing more.
KEPT_ARTICLE = "fees.md"
QUESTIONS = ("What are the government fees?", "I am 30 years old and earned HK$3,000,000 last year. Do I qualify?")
REPOSITORY = {"shop.py": 'def total_price(items):\n    """Adds up the prices."""\n    return sum(items)\n'}


def copy_teams(folder):
    """As a tar archive, which also keeps the linters away from code that must not change."""
    stack = Stack(folder)
    for name in ORIGINALS:
        stack.moot("team", "new", f"teams/my-{name}", "--from", name)
    for article in folder.glob("teams/*/knowledge/*/*.md"):
        if article.name != KEPT_ARTICLE:
            article.unlink()
    for figures in folder.glob("teams/*/figures.yaml"):  # It lists what those articles must state.
        figures.unlink()
    for cache in [*folder.glob("teams/**/__pycache__")]:
        shutil.rmtree(cache)
    with tarfile.open(fileobj=(archive := io.BytesIO()), mode="w") as tar:
        tar.add(folder / "teams", "teams")
    return archive.getvalue()


def answers_of(archive, folder):
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extraction_filter = getattr(tarfile, "data_filter", None)
        tar.extractall(folder)
    (repository := folder / "repository").mkdir()
    for name, text in REPOSITORY.items():
        (repository / name).write_text(text)
    stack = Stack(folder, teams=[folder / "teams"], args=["--repo", repository])
    try:
        consulting = stack.start().chat("my-consulting")
        return {
            "teams": stack.moot_json("team", "check", folder / "teams")["teams"],
            "consulting": [consulting.ask(question).text for question in QUESTIONS],
            "code-qa": stack.chat("my-code-qa").ask("Where is total_price defined?").text,
        }
    finally:
        stack.stop()
