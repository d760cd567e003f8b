"""`python -m moot_cli.schemas --write` and `--check`."""

import json
import subprocess
from pathlib import Path

import click

from moot_cli.schemas.additive import breaks
from moot_cli.schemas.documents import generate
from moot_contracts.base import Json


@click.command()
@click.option("--write/--check", default=False, help="Bring the files up to date, or only say whether they are.")
@click.option("--unreleased", is_flag=True, help="With --write: allow a change to what no release has had yet.")
@click.option("--folder", type=click.Path(file_okay=False, path_type=Path), default="contracts/schemas")
def main(write: bool, unreleased: bool, folder: Path) -> None:
    """A change must be additive, against both the files and the latest tag `v*`."""
    if not folder.is_dir():
        raise click.ClickException(f"there is no folder {folder}: run this at the root of the repository")
    documents = generate()
    texts = {name: json.dumps(document, ensure_ascii=False, indent=1) + "\n" for name, document in documents.items()}
    present = {file.name: file.read_text(encoding="utf-8") for file in folder.glob("*.json")}
    faults = _breaks(_released(folder), documents)
    if not (write and unreleased):
        faults += _breaks(present, documents)
    if faults:
        fix = "Put it back. If no release has had it: python -m moot_cli.schemas --write --unreleased"
        raise click.ClickException("\n  ".join(["this change is not additive:", *dict.fromkeys(faults)]) + f"\n{fix}")
    stale = sorted(name for name in texts.keys() | present.keys() if texts.get(name) != present.get(name))
    if stale and not write:
        raise click.ClickException(f"stale in {folder}: {', '.join(stale)}. Run `make schemas` and commit the result.")
    for name in stale:
        if name in texts:
            (folder / name).write_text(texts[name], encoding="utf-8", newline="\n")
        else:
            (folder / name).unlink()


def _breaks(earlier: dict[str, str], documents: dict[str, Json]) -> list[str]:
    faults: list[str] = []
    for name, text in earlier.items():
        try:
            old = json.loads(text)
        except ValueError as error:
            raise click.ClickException(f"{name} is not JSON ({error}): restore it from git") from None
        faults += [f"{name}: {fault}" for fault in (breaks(old, documents[name]) if name in documents else ["is gone"])]
    return faults


def _released(folder: Path) -> dict[str, str]:
    def git(*arguments: str) -> str:
        try:
            return subprocess.run(["git", *arguments], cwd=folder, capture_output=True, encoding="utf-8").stdout
        except FileNotFoundError:
            return ""

    if not (tag := git("describe", "--tags", "--abbrev=0", "--match=v[0-9]*").strip()):
        return {}
    names = git("ls-tree", "--name-only", tag).split()
    return {name: git("show", f"{tag}:./{name}") for name in names if name.endswith(".json")}


if __name__ == "__main__":
    main()
