"""How long `moot --help` takes, and `moot up` on a new data folder. Run `python -m tests.bench.startup [RUNS]`."""

import os
import statistics
import subprocess
import sys
import tempfile
import time

from tests.support.model_server import ModelServer
from tests.support.stack import MOOT, Stack


def show_help():
    began = time.monotonic()
    subprocess.run([*MOOT, "--help"], capture_output=True, check=True)
    return time.monotonic() - began


def start(model):
    with tempfile.TemporaryDirectory() as folder:
        stack, began = Stack(folder, model, teams=()), time.monotonic()
        try:
            stack.start()
            return time.monotonic() - began
        finally:
            stack.stop()


def main(runs=5):
    for name in [name for name in os.environ if name.startswith(("ANTHROPIC_", "MOOT_"))]:
        del os.environ[name]
    model = ModelServer().start()
    measures = {"moot --help": show_help, "moot up, no model": lambda: start(None), "moot up": lambda: start(model)}
    for name, measure in measures.items():
        before = sum(os.times()[2:4])
        seconds = statistics.median(measure() for _ in range(runs))
        cpu = (sum(os.times()[2:4]) - before) / runs
        print(f"{name}: {seconds:.2f} s (median of {runs}); {cpu:.2f} s of CPU, stop included")
    model.stop()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
