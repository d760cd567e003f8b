"""How fast code is indexed, and how well it is searched, on packages that are installed beside Moot.

    python -m tests.bench.code_index [FOLDER]

Speed is measured on a copy of FOLDER, by default SQLAlchemy's source. The right answers come from Python's own parser.

On two cores, SQLAlchemy's 255,000 lines take 6.4 s, and checking them unchanged 0.01 s. The right definition comes
first for 100% of questions that name it, 90 to 97% of those with its name as plain words, and 61 to 89% of those made
of its docstring's first line (worst to best of four packages). These questions were used while writing the ranking and
share their words with the code, so real ones will score lower. Only Python is measured.
"""

import argparse
import ast
import importlib.util
import random
import shutil
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from moot_search.code.index import CodeIndex
from moot_search.code.ranking import search

PACKAGES = ("sqlalchemy", "aiohttp", "rich", "click")
SAMPLE = 300


def installed(package):
    return Path(importlib.util.find_spec(package).origin).parent


def definitions(node, owner=""):
    """Functions and classes with their owners, less what is inside a function."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield owner, child
            if isinstance(child, ast.ClassDef):
                yield from definitions(child, f"{child.name}.")
        elif not isinstance(child, ast.expr):
            yield from definitions(child, owner)


def questions(root):
    """By kind, each question with the places that answer it."""
    kinds = defaultdict(lambda: defaultdict(set))
    found = [(f, *each) for f in sorted(root.rglob("*.py")) for each in definitions(ast.parse(f.read_bytes()))]
    namesakes = defaultdict(set)
    for file, owner, node in found:
        name, place, docstring = node.name, f"{file.relative_to(root)}:{node.lineno}", ast.get_docstring(node) or ""
        kinds["by name"][f"What does `{owner}{name}` do, and is it safe?"].add(place)
        first, *rest = words = name.strip("_").split("_")
        (places := namesakes["".join(words).lower()]).add(place)
        if rest:
            kinds["in another case"][f"where is {first}{''.join(map(str.title, rest))} defined?"] = places
            kinds["in plain words"][f"how does {' '.join(words).lower()} work"] = places
        if len(summary := docstring.partition("\n")[0].split()) >= 6:
            kinds["by description"][" ".join(summary)].add(place)
    return kinds


def report_speed(source, scratch):
    root = Path(shutil.copytree(source, scratch / "copy", symlinks=True))
    time.sleep(2)  # Files younger than this are always read again.

    def timed(what):
        start, cpu = time.perf_counter(), time.process_time()
        with CodeIndex.open(root, scratch / "cache") as index:
            done = index.update()
        seconds, cpu = time.perf_counter() - start, time.process_time() - cpu
        print(f"{what}: {done.changed:,} of {done.files:,} files, {seconds:.2f} s ({cpu:.2f} s of CPU)")
        return seconds, done.lines

    seconds, lines = timed("first index")
    print(f"  {lines:,} lines: {seconds / lines * 100_000:.1f} s per 100,000 (target 15 s)")
    timed("nothing changed")
    (root / "added.py").write_text("def added(): ...\n")
    timed("one file added")


def report_quality(package, scratch):
    with CodeIndex.open(installed(package), scratch / "cache") as index:
        index.update()
        for kind, answers in questions(index.root).items():
            ranks, times = [], []
            for question in random.Random(0).sample(sorted(answers), min(SAMPLE, len(answers))):
                start = time.perf_counter()
                right = [chunk.place in answers[question] for chunk in search(index, question, 3)]
                times.append((time.perf_counter() - start) * 1000)
                ranks.append((any(right[:1]), any(right)))
            first, three = (statistics.mean(column) for column in zip(*ranks, strict=True))
            print(
                f"{package:11} {kind:16} {len(ranks):3} questions  top-1 {first:4.0%}  top-3 {three:4.0%}"
                f"  median {statistics.median(times):.0f} ms"
            )


def main():
    parser = argparse.ArgumentParser(description="Measure the code index.")
    parser.add_argument("folder", nargs="?", type=Path, default=installed("sqlalchemy"))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        report_speed(options.folder, Path(scratch))
        for package in PACKAGES:
            report_quality(package, Path(scratch))


if __name__ == "__main__":
    main()
