"""How often the consulting team, with no model, answers a client's question rightly, declines, or answers wrongly.

    python -m tests.bench.advice [--misses] [QUESTIONS.yaml]

Right: the first passage quoted is one of the question's labels, or it has none and nothing is quoted.
Declined: an article answers it, and nothing is quoted. Wrong: another passage is quoted first.

docs/performance.md has the figure for advice-held-out.yaml, the only unseen set. Its wrong share could be up to 11%,
and its 25 situations retold from public pages did worse: 18 right, 3 declined and 4 wrong. To keep it held out, do not
read it or list its misses. On advice-development.yaml, 149 long and indirect questions that chose the method, 66% are
right and 3% wrong. On the default 521, which search was tuned on, 87% and 2%. None is in a client's own words.
"""

import argparse
import re
from collections import Counter
from functools import cache
from pathlib import Path

import yaml

from moot_search.documents import read_document
from moot_search.language import detect_language, to_simplified
from tests.bench.retrieval import HERE, KNOWLEDGE
from tests.unit.consulting.desk import Visitor, bundled_shelf

TUNING = HERE / "advice-tuning.yaml"


@cache
def names() -> dict[str, str]:
    """For each heading in either language, its article and English heading."""
    return {
        to_simplified(each.title.partition(": ")[2]): f"{path.stem}/{english.title.partition(': ')[2]}"
        for path in sorted(KNOWLEDGE.glob("en/*.md"))
        for english, chinese in zip(read_document(path), read_document(KNOWLEDGE / "zh" / path.name), strict=True)
        for each in (english, chinese)
    }


def is_labelled(heading: str, labels: list[str]) -> bool:
    return names()[to_simplified(heading)].startswith(tuple(labels))


def judge(question: str, labels: list[str]) -> tuple[str, str]:
    """The outcome, and the heading that was quoted first."""
    bold = re.findall(r"^\*\*(.*)\*\*$", Visitor().ask(question), re.MULTILINE)
    quoted = [each for each in bold if to_simplified(each) in names()]
    if not quoted:
        return "declined" if labels else "right", ""
    return "right" if is_labelled(quoted[0], labels) else "wrong", quoted[0]


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the consulting team's answers with no model.")
    parser.add_argument("questions", nargs="?", type=Path, default=TUNING)
    parser.add_argument("--misses", action="store_true", help="show each question that was not answered rightly")
    options = parser.parse_args()
    counts: dict[str, Counter[str]] = {}
    given = []
    for origin, questions in yaml.safe_load(options.questions.read_bytes()).items():
        for question, labels in questions.items():
            outcome, quoted = judge(question, labels)
            for group in ("all", origin, detect_language(question)[:2], "covered" if labels else "uncovered"):
                counts.setdefault(group, Counter())[outcome] += 1
            if labels:
                hits = [hit for hit in bundled_shelf().search(question, 3) if hit.relevant]
                given.append(any(is_labelled(hit.passage.title.partition(": ")[2], labels) for hit in hits))
            if options.misses and outcome != "right":
                print(f"{outcome}: {question}\n    {quoted} {labels}")
    for group, count in sorted(counts.items()):
        shares = (
            f"{each} {count[each]:3} ({count[each] / count.total():3.0%})" for each in ("right", "declined", "wrong")
        )
        print(f"{group:9} {count.total():3} questions", *shares, sep="  ")
    print(f"A right passage is among the 3 that a model is given: {sum(given)} of {len(given)}")


if __name__ == "__main__":
    main()
