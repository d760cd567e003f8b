import os

import pytest

from moot_search.code import index as indexing
from moot_search.code.index import CodeIndex
from moot_search.code.ranking import search
from tests.bench.code_index import installed, questions
from tests.unit.code.test_files import write

FILES = {
    "net/urls.py": "def parse_http_url(text):\n    return text\n\n\nclass Client:\n    def send(self): ...\n",
    "net/mail.go": "package net\n\n// 计算订单的运费\nfunc (m *Mailer) Send() {}\n",
    "app.js": "function start() {\n" + "  parse_http_url(parse_http_url(send()));\n" * 5 + "}\n",
    "tests/test_urls.py": "def parse_http_url(): ...\n",
    "deploy.sh": "# Retries the upload\nupload || upload\n",
}


@pytest.fixture
def index(tmp_path):
    write(tmp_path / "repo", FILES)
    with CodeIndex.open(tmp_path / "repo", tmp_path / "cache") as index:
        index.update()
        yield index


def best(index, question):
    return next((chunk.place for chunk in search(index, question)), None)


@pytest.mark.parametrize(
    "name", ["parse_http_url", "parseHttpUrl", "ParseHTTPURL", "PARSE_HTTP_URL", "parse-http-url", "parse http url"]
)
def test_a_definition_comes_before_its_callers_and_tests_in_any_case_style(index, name):
    assert best(index, f"What does {name} do?") == best(index, f"{name}这个函数安全吗？") == "net/urls.py:1"


def test_a_question_may_name_an_owner_a_file_a_line_or_only_the_subject(index):
    assert best(index, "explain Client.send") == best(index, "send() in urls.py") == "net/urls.py:6"
    assert best(index, "explain Mailer::send") == best(index, "運費怎麼計算") == "net/mail.go:4"
    assert best(index, f"is {index.root}/app.js:3 safe, given parse_http_url?") == "app.js:1"
    assert best(index, "where are uploads retried") == "deploy.sh:1"


@pytest.mark.parametrize("question", ["", "what does this function do?", "zebra", '" OR * NEAR( ^ -', "\0 _ 😀"])
def test_a_question_that_shares_nothing_with_the_code_finds_nothing(index, question):
    assert search(index, question) == []


def test_this_function_is_the_only_one_there_or_else_none(index, tmp_path):
    question = "what does this function do, and is it safe?"
    write(index.root, {"links.js": "const SAFE = 1;"})
    index.update()
    assert best(index, question) is None
    write(tmp_path / "small", {"a.py": "import os\n\ndef clean(path): ..."})
    with CodeIndex.open(tmp_path / "small", tmp_path / "cache") as small:
        small.update()
        assert best(small, question) == best(small, "这个函数是做什么的，安全吗？") == "a.py:3"


def test_only_changed_files_are_read_and_what_is_gone_or_ignored_leaves(index, monkeypatch):
    monkeypatch.setattr(indexing, "_SETTLED_NS", -(10**10))
    assert index.update().changed == 0
    write(index.root, {"app.js": "\nfunction begin() {}", ".gitignore": "*.sh"})
    (index.root / "net/mail.go").unlink()
    seen = []
    assert index.update(lambda *step: seen.append(step))[:3] == (2, 2, 4)
    assert seen == [(1, 2), (2, 2)]
    assert [best(index, word) for word in ("begin", "start", "Mailer", "upload")] == ["app.js:2", None, None, None]


def test_an_edit_that_keeps_the_size_and_the_time_is_noticed(index):
    before = (file := index.root / "app.js").stat()
    file.write_text(FILES["app.js"].replace("start", "begin"))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (index.update().changed, best(index, "begin")) == (1, "app.js:1")


def test_a_damaged_index_is_rebuilt_and_a_name_need_not_be_utf8(tmp_path):
    write(tmp_path / "repo", {os.fsdecode(b"\xb6\xa9.py"): "def order(): ..."})
    for _ in range(2):
        with CodeIndex.open(tmp_path / "repo", tmp_path / "cache") as index:
            assert (index.update().changed, best(index, "order")) == (1, r"\xb6\xa9.py:1")
        next((tmp_path / "cache").glob("*.sqlite")).write_text("damaged" * 999)


def test_a_body_comes_before_its_overloads_and_the_data_folder_is_not_code(tmp_path):
    body = "@overload\ndef load(a: int): ...\ndef load(a):\n" + "    work(a)\n" * 30
    write(tmp_path, {"a.py": body, "data/stack.log": "load"})
    with CodeIndex.open(tmp_path, tmp_path / "data/cache") as index:
        assert (index.update().files, best(index, "load")) == (1, "a.py:3")


def test_every_definition_of_an_installed_package_is_found_where_python_says_it_is(tmp_path):
    with CodeIndex.open(installed("click"), tmp_path) as index:
        index.update()
        asked = questions(index.root)
        for kind in ("by name", "in another case"):
            assert len(asked[kind]) > 100
            assert [q for q, places in asked[kind].items() if best(index, q) not in places] == []
