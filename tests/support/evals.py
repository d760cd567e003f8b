"""Teams with cases, and what came of them."""

import shutil

from tests.support.stack import TEAMS


def team_with(tmp_path, team="workshop", **files):
    """A copy of a test team, or of any folder. `checks` becomes evals/checks.py, and any other evals/NAME.yaml."""
    folder = shutil.copytree(TEAMS / team, tmp_path / (TEAMS / team).name)
    (folder / "evals").mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / "evals" / f"{name}.{'py' if name == 'checks' else 'yaml'}").write_text(text, encoding="utf-8")
    return folder


def outcomes(side):
    """Of each case's first attempt."""
    return {case.name: (case.attempts[0].status, *case.attempts[0].reasons) for case in side.cases if case.attempts}


def is_judge(request):
    return request.system.startswith("You grade")


def last_message(request):
    texts = (part.block.get("text") for part in reversed(request.prompt) if part.role == "user")
    return next(text for text in texts if text and not text.startswith("<context"))
