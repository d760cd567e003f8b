import pytest

from moot_search.code import definitions
from moot_search.code.chunks import MOST_CHARACTERS, MOST_LINES, cut

PYTHON = '''import os

LIMIT = 3  # of tries
# Keeps things.
@final
class Store:
    """文档"""

    @property
    def size(self):
        def inner(): ...
        return 1

    colour = "red"

async def fetch(url):
    count = 1
'''
JAVASCRIPT = """import a from "a";
/** Keeps things. */
export default class Store {
  onClick = () => 1;
  async size() {}
}
export const fetch = async (url) => {};
const again = function again() {};
Store.prototype.clear = function () {};
module.exports.helpers = function () {};
const routes = {
  home() {},
};
"""
TYPESCRIPT = """export interface Shape {
  area(): number;
}
type Id = string;
enum Colour { Red }
// Keeps things.
export abstract class Store<T> {
  @cached
  size(): number { return <number>1; }
  private onClick = (): void => {};
}
"""
GO = """package store

const (
	Limit = 3
)

// Keeps things.
type Store[T any] struct{}

func (s *Store[T]) Size() int {
	var local = 1
	return local
}

func New() {}
"""
JAVA = """package store;

/** Keeps things. */
@Deprecated
public class Store {
    static final int LIMIT = 3;
    Store() {}
    @Override
    public int size() { return 1; }
    record Item(int id) {}
}
"""
RUST = """const LIMIT: u8 = 3;

/// Keeps things.
#[derive(Debug)]
pub struct Store<T>(T);

impl<T> Sized for Store<T> {
    fn size(&self) -> usize { 1 }
}
trait Shape {
    fn area(&self) -> f64;
}
"""
FILES = {
    "a.py": (PYTHON, {"LIMIT": 3, "Store": 6, "Store.size": 10, "fetch": 16}),
    "a.js": (
        JAVASCRIPT,
        {"Store": 3, "Store.onClick": 4, "Store.size": 5, "fetch": 7, "again": 8, "Store.clear": 9, "helpers": 10}
        | {"routes": 11, "routes.home": 12},
    ),
    "a.ts": (
        TYPESCRIPT,
        {"Shape": 1, "Shape.area": 2, "Id": 4, "Colour": 5, "Store": 7, "Store.size": 9, "Store.onClick": 10},
    ),
    "a.tsx": ("// Keeps things.\nexport const Store = () => <b>1</b>;\nfunction App() {}", {"Store": 2, "App": 3}),
    "a.go": (GO, {"Limit": 4, "Store": 8, "Store.Size": 10, "New": 15}),
    "A.java": (JAVA, {"Store": 5, "Store.LIMIT": 6, "Store.Store": 7, "Store.size": 9, "Store.Item": 10}),
    "a.rs": (RUST, {"LIMIT": 1, "Store": 5, "Store.size": 8, "Shape": 10, "Shape.area": 11}),
}


@pytest.mark.parametrize("path", FILES)
def test_code_is_cut_at_its_definitions_with_their_comments_and_no_line_is_lost(path):
    text, expected = FILES[path]
    chunks, lines = cut(path, text), text.split("\n")
    assert [(chunk.name, chunk.defined_at) for chunk in chunks if chunk.defined_at] == list(expected.items())
    assert "Keeps things" in next(chunk for chunk in chunks if chunk.name == "Store").text.split("\n")[0]
    assert all(chunk.text == "\n".join(lines[chunk.start - 1 : chunk.end]) for chunk in chunks)
    covered = {number for chunk in chunks for number in range(chunk.start, chunk.end + 1)}
    assert covered >= {number for number, line in enumerate(lines, 1) if any(map(str.isalnum, line))}


def test_a_long_function_is_cut_up_and_gives_up_its_inner_ones():
    chunks = cut("a.py", "def outer():\n" + "    work()\n" * 100 + "    def inner(): ...\n")
    assert [(c.name, c.start, c.defined_at) for c in chunks] == [
        ("outer", 1, 1),
        ("outer", 81, 0),
        ("outer.inner", 102, 102),
    ]


def test_other_languages_are_cut_by_lines_within_the_limits():
    chunks = cut("a.rb", "puts 1\n" * 200 + ("x" * 9000 + "\n") * 30)
    assert (chunks[0].start, chunks[0].end, chunks[-1].end) == (1, MOST_LINES, 230)
    assert max(len(chunk.text) for chunk in chunks) <= MOST_CHARACTERS


def test_a_file_that_takes_too_long_to_search_for_definitions_is_cut_by_lines(monkeypatch):
    monkeypatch.setattr(definitions, "_QUERY_CPU_S", -1)
    last = cut("a.js", "work();\n" * 2000 + "function last() {}")[-1]
    assert (last.name, last.end) == ("", 2001)


def test_a_syntax_error_or_deep_nesting_hides_no_other_definition():
    assert {"before", "after"} <= {c.name for c in cut("a.py", "def before(): ...\nx = = 1\ndef after(): ...\n")}
    assert cut("a.js", "function f() {\n" * 2000 + "}\n" * 2000 + "function last() {}")[-1].name == "last"
