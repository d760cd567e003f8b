"""Keeps a case's words as they were written. YAML would read `0100` as 100, and `[HK$1,000]` as two items."""

import re

import yaml

from moot_agents.teams.files import TeamError, Yaml

_WORDS = re.compile(
    r"(/cases)?(/messages(/say)?|/history/(user|assistant)|(/messages)?/expect/\w*(says|matches|rubric))"
)
"""The keys that lead to them."""
_CUT_SHORT = {
    re.compile(r"(?<=\d),\d{3}(?!\d)"): "its comma would split it in two",
    re.compile(r" +#\d+"): "its `#` would begin a comment",
}


class CaseYaml(Yaml):
    def before_reading(self, root: yaml.Node) -> None:
        if isinstance(root, yaml.SequenceNode):
            raise TeamError(self.path, "put `cases:` on a line above the list", root.start_mark.line + 1)
        self._keep_words(root, "")

    def _keep_words(self, node: yaml.Node, keys: str) -> None:
        if isinstance(node, yaml.MappingNode):
            for key, value in node.value:
                self._keep_words(value, f"{keys}/{key.value}")
        elif isinstance(node, yaml.SequenceNode):
            for item in node.value:
                self._keep_words(item, keys)
        elif isinstance(node, yaml.ScalarNode) and node.style is None and _WORDS.fullmatch(keys):
            for pattern, cause in _CUT_SHORT.items():
                if rest := pattern.match(node.end_mark.buffer or "", node.end_mark.pointer):
                    line = node.end_mark.line + 1
                    raise TeamError(self.path, f"put quotes around {node.value[-40:] + rest[0]!r}: {cause}", line)
            if node.tag.endswith((":int", ":float", ":bool")):
                node.tag = "tag:yaml.org,2002:str"
