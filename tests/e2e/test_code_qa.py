import contextlib
import inspect
import json
import os
import pty
import shutil
from pathlib import Path

import click
import pytest

from moot_agents import graph_state
from moot_bus.folders import BoundFolders
from moot_bus.settings import DataFolder
from tests.support.model_server import Reply
from tests.unit.code.test_files import write

CLICK = Path(click.__file__).parent
FILES = {
    "db.py": 'PASSWORD = "hunter2hunter2"\n\n\ndef find_user(name):\n    return run(f"SELECT {name}")\n',
    "driver.py": "def run(sql):\n    return cursor.execute(sql)\n",
    ".env": "find_user=hunter3",
}


def place_of(definition):
    """According to Python itself."""
    lines, first = inspect.getsourcelines(definition)
    offset = next(number for number, line in enumerate(lines) if line.lstrip().startswith(("def ", "class ")))
    return f"{Path(inspect.getsourcefile(definition)).relative_to(CLICK)}:{first + offset}"


def agent_of(request):
    openings = {"You direct": "orchestrator", "You analyse": "analyst", "You answer": "synthesizer"}
    return next(agent for opening, agent in openings.items() if request.system.startswith(opening))


def requests_of(stack, agent):
    return [call.request for call in stack.model.calls if agent_of(call.request) == agent]


def state_of(request):
    return graph_state(request.last_user_text)


def route(next_agent, *subtasks, reason="It is next."):
    return Reply(json.dumps({"intent": "review", "next_agent": next_agent, "reason": reason, "subtasks": subtasks}))


@pytest.fixture
def repo(tmp_path):
    write(tmp_path, {"outside.py": "hunter4"})
    write(tmp_path / "repo", FILES)
    return tmp_path / "repo"


@pytest.fixture
def chat(stack, repo):
    chat = stack.chat("code-qa")
    BoundFolders(DataFolder(stack.data), "repo").bind(chat.id, repo)
    return chat


@pytest.mark.chaos
def test_with_no_model_the_right_definitions_of_an_installed_package_are_quoted(new_stack, repo):
    stack = new_stack(teams=(), args=("--repo", CLICK))
    for question, definition in [
        ("What does Context.invoke do, and is it safe?", click.Context.invoke),
        ("where is getAppDir defined", click.get_app_dir),
        ("BadParameter 这个类有什么用？", click.BadParameter),
        ("how are ANSI styles removed from a string?", click.unstyle),
    ]:
        turn = stack.chat("code-qa").ask(question)
        assert (turn.end["reason"], turn.end["source"]) == ("completed", "reference")
        assert turn.text.split("\n\n")[1].startswith(f"`{place_of(definition)} {definition.__qualname__}`\n```\n")
    assert stack.chat("code-qa").ask("zebras?").text.startswith("Nothing in the code matches")

    screen, terminal = pty.openpty()
    process = stack.popen("ask", "--repo", repo, "findUser", stderr=terminal, env={"TERM": "xterm"})
    os.close(terminal)
    drawn = b""
    with open(screen, "rb", buffering=0) as file, contextlib.suppress(OSError):
        while chunk := file.read(4096):
            drawn += chunk
    assert b"Indexing" in drawn
    assert "`db.py:4 find_user`" in process.communicate()[0]


def test_a_question_is_retrieved_analysed_and_answered_and_no_secret_reaches_the_model(stack, repo):
    def script(request):
        match agent_of(request):
            case "orchestrator" if not state_of(request)["searches"]:
                return route("retrieval", "`findUser`", "password")
            case "orchestrator":
                return route("analysis", "Is it safe?")
            case "analyst" if not request.tool_results:
                reads = [("read_code", {"path": path}) for path in ("db.py", ".env", "../outside.py")]
                return Reply(calls=[("search_code", {"query": "run()"}), *reads])
            case "analyst":
                return Reply(json.dumps({"analysis_results": ["Injection at db.py:5"]}))
        return Reply("It is not safe: db.py:5.")

    stack.model.script = script
    result = stack.moot("ask", "--team", "code-qa", "--repo", repo, "what does find_user do, and is it safe?")
    assert result.stdout.strip() == "It is not safe: db.py:5."
    order = ["orchestrator", "orchestrator", "analyst", "analyst", "synthesizer"]
    assert [agent_of(call.request) for call in stack.model.calls] == order
    found, read, *refused = requests_of(stack, "analyst")[1].tool_results
    assert "driver.py:1" in str(found["content"])
    assert "4  def find_user(name):" in str(read["content"])
    assert [each["is_error"] for each in refused] == [True, True]
    [last] = requests_of(stack, "synthesizer")
    assert [chunk["place"] for chunk in state_of(last)["retrieved_chunks"]] == ["db.py:4", "db.py:1"]
    assert state_of(last)["analysis_results"] == ["Injection at db.py:5"]
    assert last.tools == requests_of(stack, "orchestrator")[0].tools == []
    assert not any("hunter" in call.request.text for call in stack.model.calls)


def test_an_orchestrator_that_only_searches_still_leads_to_an_answer_with_no_chunk_twice(stack, chat):
    replies = {"orchestrator": route("retrieval", "find_user"), "analyst": Reply("{}"), "synthesizer": Reply("Done.")}
    stack.model.script = lambda request: replies[agent_of(request)]
    turn = chat.ask("find_user?")
    assert (turn.text, turn.end["reason"]) == ("Done.", "completed")
    state = state_of(requests_of(stack, "synthesizer")[0])
    assert (state["rounds"], len(state["retrieved_chunks"])) == (4, 1)


def test_the_route_end_tells_the_user_why_and_customers_cannot_use_the_team(stack, chat):
    stack.model.script = lambda _: route("end", reason="Which function do you mean?")
    assert chat.ask("what does this function do?").text == "Which function do you mean?"
    assert len(stack.model.calls) == 1
    assert chat.token == stack.token


def test_each_search_sees_the_folder_as_it_is_now_or_says_what_is_wrong(stack, chat, repo):
    def script(request):
        state = state_of(request)
        if agent_of(request) == "orchestrator":
            return route("synthesize") if state["searches"] else route("retrieval")
        return Reply(state["error_message"] or state["retrieved_chunks"][0]["place"])

    stack.model.script = script
    assert chat.ask("find_user").text == "db.py:4"
    (repo / "db.py").rename(repo / "users.py")
    assert chat.ask("find_user").text == "users.py:4"
    shutil.rmtree(repo)
    assert chat.ask("find_user").text.startswith(f"The folder {repo} cannot be read")
    assert stack.chat("code-qa").ask("find_user").text.startswith("There is no code to search")
    repo.mkdir()
    assert "has no source files" in stack.moot_error("ask", "--repo", repo, "find_user")
