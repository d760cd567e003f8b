"""What of a folder may be searched: not what Git would ignore, and no secrets, as far as rules of thumb can tell.

Git's global ignore file is not read. Links are never followed. The masking of secrets is by heuristics, and can miss
one.
"""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

from moot_search.decoding import Unreadable, decode

LARGEST_BYTES = 1 << 20
FOLDERS = frozenset({".ssh", ".aws", ".gnupg", ".kube", ".docker", ".secrets"})
"""Those that keep secrets."""
_FOLDERS = {".git", ".hg", ".svn", "node_modules", "__pycache__", *FOLDERS}
_GENERATED = (".lock", "-lock.json", "-lock.yaml", "go.sum", ".min.js", ".min.css", ".map", ".svg", ".pdf")
_MINIFIED_LINE = 500

_SECRET_FILE = re.compile(
    r"""\.env(?:rc|[._-].*)? | .*\.(?:env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|gpg|token|secret|ovpn)
    | .*\.tf(?:state|vars)(?:\..*)? | id_(?:rsa|dsa|ecdsa|ed25519).* | [._](?:netrc|npmrc|pypirc|pgpass|htpasswd)
    | \.git-credentials | \.dockercfg | kubeconfig | \.\w+_history
    | \.?(?:(?:.*[._-])?(?:secrets?|credentials?)|(?:client_secret|service[-_]?account).*)
      (?:\.(?:json|ya?ml|toml|ini|cfg|conf|txt|xml|properties|csv))
    | \.?(?:secrets?|credentials?)""",
    re.VERBOSE | re.IGNORECASE,
)

_NAME = r"(?:password|passwd|pwd|secret|token|(?:api|access|secret|private)[_-]?key)"
# In each, the group `secret` is what is hidden.
_IN_ANY_FILE = [
    re.compile(pattern)
    for pattern in (
        r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?P<secret>(?:[^-]|-(?!----)){40,8000}+)(?=-----END)",
        r"\b(?P<secret>(?:sk-|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|AIza)"
        r"(?=[\w-]{0,60}\d)[\w-]{20,}|(?:AKIA|ASIA)[0-9A-Z]{16}\b|eyJ[\w-]{10,500}\.eyJ[\w-]{10,4000}\.[\w-]{10,})",
        r"://[^\s/:@\"']{0,100}:(?P<secret>[^\s/@\"'{}$<>]{3,200})@",
        rf"""(?i){_NAME}["']?(?:: ?\w+)?[ \t]*(?::=|=>|[=:])[ \t]*b?(["'`])(?P<secret>[^\s"'`{{}}$<>]{{6,500}})\1""",
    )
]
# Outside source code, a value needs no quotes.
_IN_SETTINGS = re.compile(rf"(?i){_NAME}[ \t]*[=:][ \t]*(?P<secret>[^\s\"'`{{$<][^\s]{{5,500}})")
_SETTINGS = (".yaml", ".yml", ".ini", ".cfg", ".conf", ".properties", ".sh", "dockerfile")


def walk(root: Path, without: Path | None = None) -> Iterator[tuple[str, os.stat_result]]:
    """Each file's path from the root. Links are not followed, so nothing outside the root is read."""
    waiting = [(root, inherited_rules(root))]
    while waiting:
        folder, rules = waiting.pop()
        rules = [*rules, *own_rules(folder)]
        try:
            entries = list(os.scandir(folder))
        except OSError:
            continue
        for entry in entries:
            try:
                if is_ignored(rules, entry.path, is_folder=(is_folder := entry.is_dir(follow_symlinks=False))):
                    continue
                if is_folder and not _is_foreign(entry) and Path(entry.path) != without:
                    waiting.append((Path(entry.path), rules))
                elif entry.is_file(follow_symlinks=False) and _is_wanted(entry):
                    yield os.path.relpath(entry.path, root), entry.stat(follow_symlinks=False)
            except OSError:
                continue


def read_source(file: Path) -> str | None:
    """With its secrets hidden. None for a file that is binary, minified or unreadable."""
    try:
        with file.open("rb") as stream:
            text = decode(stream.read(LARGEST_BYTES))
    except (OSError, Unreadable):
        return None
    if "\0" in text or len(text) > _MINIFIED_LINE * (text.count("\n") + 10):
        return None
    return mask(file.name, text)


def _is_foreign(folder: os.DirEntry[str]) -> bool:
    return folder.name in _FOLDERS or os.path.exists(os.path.join(folder.path, "pyvenv.cfg"))


def _is_wanted(file: os.DirEntry[str]) -> bool:
    unwanted = file.name == ".git" or file.name.endswith(_GENERATED) or is_secret_file(file.name)
    return not unwanted and file.stat(follow_symlinks=False).st_size <= LARGEST_BYTES


class Rule(NamedTuple):
    folder: str
    """Where it was written, with a slash at the end."""
    pattern: re.Pattern[str]
    ignores: bool
    folders_only: bool


def is_ignored(rules: Sequence[Rule], path: str, *, is_folder: bool) -> bool:
    for rule in reversed(rules):
        if (is_folder or not rule.folders_only) and rule.pattern.fullmatch(path.removeprefix(rule.folder)):
            return rule.ignores
    return False


def inherited_rules(root: Path) -> list[Rule]:
    """Those of the repository around the root, unless it ignores the root itself, as it does an installed package."""
    line = [root, *root.parents]
    top = next((number for number, folder in enumerate(line) if os.path.exists(folder / ".git")), 0)
    rules: list[Rule] = []
    for number in range(top, 0, -1):
        rules += own_rules(line[number])
        if is_ignored(rules, str(line[number - 1]), is_folder=True):
            return []
    return rules


def own_rules(folder: Path) -> Iterator[Rule]:
    for line in (*_lines(folder / ".git/info/exclude"), *_lines(folder / ".gitignore")):
        line = line if line.endswith("\\ ") else line.rstrip(" ")
        # pathspec lets a pattern match whatever is below a match, so that `!src/` would bring back `src/a.log`. Git
        # does not. Hence `fullmatch`, and closing stars spelled so that they give a pattern for a whole name.
        glob = re.sub(r"(^!?|/)(\*\*?)$", lambda m: m[1] + "**/" * (m[2] == "**") + "?*", line.removesuffix("/"))
        try:
            pattern = GitIgnoreSpecPattern(glob)
        except (ValueError, re.error):
            continue
        if pattern.regex and pattern.include is not None:
            yield Rule(os.path.join(folder, ""), pattern.regex, pattern.include, line.endswith("/"))


def _lines(file: Path) -> list[str]:
    try:
        return decode(file.read_bytes()).split("\n") if file.is_file() and not file.is_symlink() else []
    except (OSError, Unreadable):
        return []


def is_secret_file(name: str) -> bool:
    return _SECRET_FILE.fullmatch(name) is not None


def mask(path: str, text: str) -> str:
    """The text with keys and passwords hidden, and every line where it was."""
    for pattern in (*_IN_ANY_FILE, *[_IN_SETTINGS] * path.lower().endswith(_SETTINGS)):
        text = pattern.sub(_hide, text)
    return text


def _hide(match: re.Match[str]) -> str:
    start, end = match.span("secret")
    hidden = "[secret]" + "\n" * match["secret"].count("\n")
    return match.string[match.start() : start] + hidden + match.string[end : match.end()]
