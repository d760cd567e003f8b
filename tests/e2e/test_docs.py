"""The manual is short, what it names exists, and the examples that no other test runs work."""

import json
import re
import subprocess

import click
import pytest
from click.testing import CliRunner

from infra import reference
from moot_agents import Tool
from moot_cli.main import moot
from tests.support.manual import DOCS, PAGES, ROOT, example, read

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def prose(page):
    return re.sub(r"^```.*?^```", "", read(page), flags=re.DOTALL | re.MULTILINE)


def links(page):
    found = re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose(page))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


def resolves(target, anchor):
    if not (target.exists() and anchor):
        return target.exists()
    headings = re.findall(r"^#+ (.+)", re.sub(r"\]\(.*?\)", "", prose(target)), re.MULTILINE)
    return anchor in {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def unknown_words(line):
    context, command, unknown = click.Context(moot), moot, []
    for word in line.split():
        if word.startswith("--"):
            unknown += [] if any(word in each.opts for each in command.get_params(context)) else [word]
        elif isinstance(command, click.Group) and word.islower():
            found = command.get_command(context, word) or command.get_command(context, "run")  # As in `moot eval DIR`.
            unknown += [] if found else [word]
            command = found or command
    return unknown


def test_the_manual_has_at_most_20000_words():
    words = {str(page.relative_to(ROOT)): len(read(page).split()) for page in PAGES}
    assert sum(words.values()) <= 20_000, words


@each_page
def test_every_link_leads_to_a_file_and_a_heading(page):
    assert [link for link in links(page) if not resolves(*link)] == []


def test_the_index_lists_every_page_and_every_example_is_linked():
    index, examples = DOCS / "README.md", DOCS / "examples"
    guides = {page for page in PAGES[1:] if examples not in page.parents} - {index}
    assert guides - {target for target, _ in links(index)} == set()
    files = {*examples.glob("[!.]*.*"), *examples.glob("modes/*")} - {*examples.glob("package*.json")}
    assert files - {target for page in PAGES for target, _ in links(page)} == set()


def test_every_page_that_the_code_names_exists():
    command = ["git", "grep", "-ohIP", r"(?<![\w/])docs/[\w/-]+\.(md|yaml|py|js)\b(#[\w-]+)?", "--", ":!tests/frozen"]
    named = set(subprocess.check_output(command, cwd=ROOT, text=True).split())
    assert "docs/providers.md" in named
    assert [each for each in named if not resolves(ROOT / each.partition("#")[0], each.partition("#")[2])] == []


@each_page
def test_every_file_of_a_package_that_a_page_names_exists(page):
    homes = [ROOT / "contracts", ROOT / "infra/cli", *ROOT.glob("libs/*"), *ROOT.glob("services/*")]
    named = re.findall(r"`(moot_\w+/[\w/]*(?:/|\.\w+))`", prose(page))
    assert [path for path in named if not any((home / path).exists() for home in homes)] == []


def test_every_command_and_flag_that_is_shown_exists():
    shown = r"(?:^|`|/bin/|--rm |-T )moot ([^`#\n]+)"
    lines = [line for page in PAGES for line in re.findall(shown, read(page), re.MULTILINE)]
    assert len(lines) > 50
    assert unknown_words("route sett --forse") == ["sett", "--forse"]
    assert {line: unknown for line in lines if (unknown := unknown_words(line))} == {}


def test_every_route_that_is_shown_exists():
    paths = json.loads(read(ROOT / "contracts/schemas/openapi.json"))["paths"]
    routes = {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods}
    shown = re.findall(r"`(GET|POST|PUT|PATCH|DELETE) (/[^`?]+)", "".join(map(prose, PAGES)))
    assert len(shown) > 10
    assert [
        (method, path)
        for method, path in shown
        if not {f"{method} {path}", f"{method} /v1/conversations/{{id}}{path}"} & routes
    ] == []


def test_the_pages_name_only_settings_that_the_example_file_has():
    named, known = (set(re.findall(r"MOOT_\w+", "".join(map(read, each)))) for each in (PAGES, [ROOT / ".env.example"]))
    streams = {"MOOT_LOG", "MOOT_LOG_n"}
    assert named - known - streams == {"MOOT_DOMAIN", "MOOT_CHROMIUM"}, "only the proxy and the tests read those"


def test_a_stale_reference_page_fails_the_check_until_it_is_written(tmp_path):
    def run(flag):
        return CliRunner().invoke(reference.main, [flag, "--folder", str(tmp_path)])

    assert run("--write").exit_code == run("--check").exit_code == 0
    (page := tmp_path / "commands.md").write_text(read(page).replace("- `route rollback`: Return", "- `route`:"))
    assert re.search(r"stale in .*: commands.md\. Run `make schemas`", run("--check").stderr)


def test_a_setting_is_given_its_default_and_the_first_sentence_of_its_comment():
    text = "# Intro\n\n## Models: docs/api.md\n# Two\n# things. More.\nA=\n# B=0.5\n"
    assert [*reference.settings(text)][-1] == "- `A`, `B=0.5`: Two things."
    with pytest.raises(click.ClickException, match="`C` has no description"):
        [*reference.settings(text + "\n## Others: docs/crew.md\n# C=\n")]


def test_the_readmes_tool_is_one():
    exec(example(ROOT / "README.md", "python"), names := {})
    assert isinstance(names["refund"], Tool)
    assert (names["refund"].needs_approval, list(names["refund"].input_schema["properties"])) == (
        "operator",
        ["order_id"],
    )


def test_the_contributors_example_passes(stack):
    exec(example("contributing.md", "python"), names := {})
    names["test_a_tool_result_reaches_the_model"](stack)
