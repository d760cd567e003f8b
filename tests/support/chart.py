"""Runs helm on the chart, and installs helm on a machine that has none."""

import functools
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from filelock import FileLock
from platformdirs import user_cache_dir

CHART = Path(__file__).parents[2] / "infra/helm/moot"
PREFIX = {"image": {"prefix": "registry.example.com/moot"}}


class HelmError(Exception):
    pass


@functools.cache
def helm_program():
    if found := shutil.which("helm"):
        return found
    prefix = Path(user_cache_dir("moot")) / "helm"
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(prefix.with_suffix(".lock")):
        if not (prefix / "bin/helm").exists():
            if not (conda := next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)):
                pytest.skip("the chart's tests need helm, or micromamba to install it")
            channel = ["--override-channels", "--channel", "conda-forge"]
            subprocess.run([conda, "create", "--yes", "--prefix", prefix, *channel, "kubernetes-helm"], check=True)
    return prefix / "bin/helm"


def has_nats_chart():
    """`helm dependency update` fetches it. The tests never do, so that they need no network."""
    return any(CHART.glob("charts/nats-*.tgz"))


def without_nats_chart(folder):
    """A copy that renders Moot's own resources alone."""
    copy = shutil.copytree(CHART, folder / "moot", ignore=shutil.ignore_patterns("charts", "Chart.lock"))
    described = yaml.safe_load((copy / "Chart.yaml").read_text())
    del described["dependencies"]
    (copy / "Chart.yaml").write_text(yaml.safe_dump(described))
    return copy


def helm(*arguments, values):
    command = [helm_program(), *arguments, "--values", "-"]
    done = subprocess.run(command, input=json.dumps(PREFIX | values), capture_output=True, encoding="utf-8")
    if done.returncode:
        raise HelmError(done.stdout + done.stderr)
    return done.stdout


def render(chart, values, name="moot"):
    """The resources, by kind and name."""
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    found = [each for each in yaml.load_all(helm("template", name, chart, values=values), loader) if each]
    resources = {(each["kind"], each["metadata"]["name"]): each for each in found}
    assert len(resources) == len(found), "two resources have one name"
    return resources


def container_of(workload):
    return workload["spec"]["template"]["spec"]["containers"][0]


if __name__ == "__main__":
    # For CI, where the chart's tests must not be skipped.
    try:
        helm_program()
    except pytest.skip.Exception as missing:
        sys.exit(f"error: {missing}")
