"""The examples of the consultant, its knowledge and the code team, read from the manual."""

import json
import re
import shlex
import subprocess

import yaml
from openpyxl import Workbook

from moot_agents.authoring.documents import check_team
from moot_search.documents import read_folder
from moot_search.passage_index import PassageIndex
from tests.e2e.consulting.tool_calls import result_of
from tests.support.manual import example, read
from tests.support.model_server import Reply
from tests.support.stack import MOOT, wait_until
from tests.unit.code.test_files import write as write_files
from tests.unit.search.test_pdf import lines
from tests.unit.search.test_pdf import write as write_pdf


def commands(page, holding, given=None):
    """The arguments of each `moot` line. `given` has what the reader would put in place of a word."""
    split = (shlex.split(line, comments=True) for line in example(page, holding).splitlines())
    return [[(given or {}).get(word, word) for word in words[1:]] for words in split if words[0] == "moot"]


def test_a_firms_copy_answers_from_its_own_sheet_and_details(new_stack):
    make, up, add, ask = commands("consulting.md", "moot team new")
    stack = new_stack(start=False, teams=(), args=up[1:])
    stack.moot(*make)
    with (stack.folder / "myfirm/team.yaml").open("a", encoding="utf-8") as file:
        file.write(details := example("consulting.md", "booking_url:"))
    book = Workbook()
    for row in [("Question", "Answer"), ("Can I get a refund?", "Yes, until the review starts.")]:
        book.active.append(row)
    book.save(stack.folder / "faq.xlsx")
    write_files(stack.folder / "cases", {"nurse.md": "A nurse was admitted under QMAS."})

    assert up[0] == "up"
    assert stack.start().moot(*add).stdout.startswith("Added 2 of 2 files to myfirm")
    assert "Yes, until the review starts." in stack.moot(*ask).stdout
    firm, chat = yaml.safe_load(details)["firm"], stack.chat("myfirm")
    contact = chat.ask("How can I contact you?").text
    assert all(firm[key] in contact for key in ("wechat", "phone", "email", "hours"))
    assert "Full review costs HKD 1,500" in chat.ask("What do you charge?").text


def test_the_team_is_switched_to_one_agent_and_back(office):
    switch, back = commands("releases.md", "moot route rollback")
    chat = office.chat()
    office.stack.moot(*switch)
    try:
        wait_until(lambda: chat.ask("你好") and office.sent("solo"), "a turn of the release solo")
    finally:
        office.stack.moot(*back)
    chat = office.chat()
    wait_until(lambda: chat.ask("你好") and office.sent("coordinator"), "a turn of the whole team")


def test_leads_are_listed_and_exported(office, tmp_path):
    result_of(office.chat(), "record_lead", consent="Please call me.", wechat="from_the_page")
    listing, export = commands("consulting.md", "moot leads", {"leads.csv": (sheet := tmp_path / "leads.csv")})
    assert "from_the_page" in office.stack.moot(*listing).stdout
    office.stack.moot(*export)
    assert "from_the_page" in sheet.read_text(encoding="utf-8-sig")


def test_a_payment_is_recorded_with_a_link_and_without(office):
    linked, unlinked = office.chat(), office.chat()
    result_of(linked, "create_payment_link")
    ids = {"PAYMENT_ID": linked.events("payment_link_created")[0]["paymentId"], "CONVERSATION_ID": unlinked.id}
    listing, *_ = (office.stack.moot(*each).stdout for each in commands("consulting.md", "moot payments", ids))
    assert ids["PAYMENT_ID"] in listing
    paid = [each["product"] for chat in (linked, unlinked) for each in chat.events("payment_recorded")]
    assert paid == ["深度评估", "Full review"]


def test_the_engine_prints_what_the_page_says(capsys):
    exec(code := read("examples/eligibility.py"), {})
    near_miss, report = capsys.readouterr().out.split("\n", 1)
    assert near_miss.endswith(re.search(r"# \.\.\. (.*)", code)[1])
    assert re.search(r"^1\. \[", report, re.MULTILINE)


def test_the_tool_runs_on_a_file_with_no_stack(tmp_path):
    write_files(tmp_path, {"profile.json": '{"bachelor_university": "浙大", "work_months_last_5y": 32}'})
    command = [*MOOT, "tool", "consulting", "assess_eligibility", "--input", "profile.json", "--data", "data"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    assert [each["scheme"] for each in json.loads(done.stdout)["near_misses"]] == ["TTPS_B"]


def test_documents_are_added_found_listed_and_removed(office, tmp_path):
    handbook = write_pdf(tmp_path, [lines("可以退款吗？", "评估开始前可以退款。")]).rename(tmp_path / "handbook.pdf")
    write_files(faq := tmp_path / "faq", {"parking.txt": "Parking is free."})
    add, search, listing, remove = commands("knowledge.md", "moot kb add", {"handbook.pdf": handbook, "faq/": faq})
    office.stack.moot(*add)
    try:
        assert "评估开始前可以退款。" in office.stack.moot(*search).stdout
        assert "parking.txt" in office.stack.moot(*listing).stdout
    finally:
        office.stack.call("DELETE", "/v1/teams/consulting/knowledge", params={"name": str(faq / "parking.txt")})
        assert office.stack.moot(*remove, input="y\n").stdout.startswith("Removed 1 document")


def test_citations_aliases_and_search_terms_are_read_as_written(tmp_path):
    files = {"animals.md": "markdown", "aliases.yaml": "yaml"}
    write_files(tmp_path, {name: example("knowledge.md", language) for name, language in files.items()})
    shelf = PassageIndex(*read_folder(tmp_path))
    by_alias, by_term = (shelf.search(question)[0].passage for question in ("动物", "puppy"))
    assert (by_alias.source, by_alias.date, by_alias.status) == ("The members' handbook", "2026-01-20", "official")
    assert by_alias.text == by_term.text == "Only on a lead."


def test_a_question_about_a_folder_reaches_the_code_team(stack, tmp_path):
    write_files(tmp_path, {"cart.py": "class Cart:\n    def checkout(self):\n        pass\n"})
    ask, chat = commands("crew.md", "moot ask", {"~/src/shop": tmp_path})
    ending = {"intent": "other", "next_agent": "end", "reason": "Asked of the code team.", "subtasks": []}
    stack.model.script = lambda _: Reply(json.dumps(ending))
    assert ending["reason"] in stack.moot(*ask).stdout
    assert ending["reason"] in stack.moot(*chat, input="What is this?\n").stdout


def test_another_expert_joins_a_copy_of_the_code_team(tmp_path):
    subprocess.run([*MOOT, "team", "new", "my-qa", "--from", "code-qa"], cwd=tmp_path, input=b"", check=True)
    folder = tmp_path / "my-qa"
    analyst = (folder / "agents/analyst.md").read_text()
    (folder / "agents/security.md").write_text(analyst.replace("name: analyst", "name: security"))
    spec = yaml.safe_load((folder / "team.yaml").read_text())
    spec["orchestration"] = merged(spec["orchestration"], yaml.safe_load(read("examples/code-qa-expert.yaml")))
    (folder / "team.yaml").write_text(yaml.safe_dump(spec, sort_keys=False))
    team, findings = check_team(folder)
    assert findings.of("error") + findings.of("warning") == []
    assert "security" in team.orchestration.nodes


def merged(old, new):
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    return old | {key: merged(old.get(key), value) for key, value in new.items()}
