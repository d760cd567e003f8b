"""A model's Markdown as the text of a chat app, which has no headings, tables or named links."""

import re
from collections.abc import Callable

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode as Node

_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_STYLES = {"strong": "*", "em": "_", "s": "~"}
# The parser turns NUL into U+FFFD, so no text holds these marks.
_OPEN, _CLOSE = "\0(", "\0)"
# CommonMark leaves `**注意：**这` as it is, for want of a space.
_UNPARSED_BOLD = re.compile(r"\*\*(\S(?:[^*\n]*\S)?)\*\*")
# WeChat would show it as a link, with its address hidden.
_ANCHOR = re.compile(r"<(?=/?a\b)", re.IGNORECASE)
_BREAKS = [re.compile(each) for each in (r"\n\n", r"\n", r"[。！？；]|[.!?;] ", r"[，、 ]")]


def as_chat_text(markdown: str, has_styles: bool) -> str:
    text = _Renderer(has_styles).blocks(Node(_PARSER.parse(markdown)))
    # WhatsApp applies a style only between word boundaries, which Chinese has none of.
    text = re.sub(r"(?<=[^\W_])\0\(|\0\)(?=[^\W_])", " ", text)
    return without_anchors(text.replace(_OPEN, "").replace(_CLOSE, "")).strip()


def without_anchors(text: str) -> str:
    """For all that a model may have written."""
    return _ANCHOR.sub("＜", text)


def fitting_start(text: str, room: int, size: Callable[[str], int]) -> int:
    """How many characters to send first: up to the best break that leaves little room unused."""
    if size(text) <= room:
        return len(text)
    end = 0
    while (room := room - size(text[end])) >= 0:
        end += 1
    ends = [max((found.end() for found in each.finditer(text, 0, end)), default=0) for each in _BREAKS]
    if good := [each for each in ends if each > 0.8 * end]:
        return good[0]
    # A link that is cut in two cannot be opened.
    link = re.search(r"https?://[!-~]*\Z", text[:end])
    return link.start() if link and link.start() else end


class _Renderer:
    def __init__(self, has_styles: bool) -> None:
        self._has_styles = has_styles

    def blocks(self, node: Node, between: str = "\n\n") -> str:
        return between.join(filter(None, map(self._block, node.children)))

    def _block(self, node: Node) -> str:
        match node.type:
            case "heading":
                return self._styled("*", _Renderer(False)._inlines(node))
            case "bullet_list" | "ordered_list":
                first = int(node.attrs.get("start", 1))
                return "\n".join(
                    (f"{number}. " if node.type == "ordered_list" else "• ")
                    + self.blocks(item, "\n").replace("\n", "\n  ")
                    for number, item in enumerate(node.children, first)
                )
            case "blockquote":
                return "\n".join(f"> {line}" for line in self.blocks(node, "\n").splitlines())
            case "fence" | "code_block":
                return f"```{node.content.rstrip()}```" if self._has_styles else node.content.rstrip()
            case "table":
                head, *rows = [
                    [self._inlines(cell) for cell in row.children] for row in node.walk() if row.type == "tr"
                ]
                return "\n".join(f"• {_row(head, row)}" for row in rows) or ", ".join(head)
        return self._inlines(node)

    def _inlines(self, node: Node) -> str:
        return "".join(map(self._inline, node.children))

    def _inline(self, node: Node) -> str:
        match node.type:
            case "text":
                return _UNPARSED_BOLD.sub(lambda found: self._styled("*", found[1]), node.content)
            case "softbreak" | "hardbreak":
                return "\n"
            case "code_inline":
                return node.content
            case "link" | "image":
                name, url = self._inlines(node), str(node.attrs.get("href") or node.attrs.get("src") or "")
                return url if name in ("", url) else f"{name} ({url})" if url.startswith("http") else name
            case "em" if _follows_a_digit(node):
                return f"{node.markup}{self._inlines(node)}{node.markup}"
            case "s" if not self._has_styles:
                return f"~~{self._inlines(node)}~~"  # Without its marks, it would say the opposite.
            case kind if kind in _STYLES:
                return self._styled(_STYLES[kind], self._inlines(node))
        return self._inlines(node)

    def _styled(self, mark: str, text: str) -> str:
        return f"{_OPEN}{mark}{text}{mark}{_CLOSE}" if self._has_styles and text else text


def _follows_a_digit(node: Node) -> bool:
    """As in `2*1500 or 3*1200`, where the stars multiply."""
    before = node.previous_sibling
    return before is not None and before.type == "text" and before.content[-1:].isdigit()


def _row(head: list[str], row: list[str]) -> str:
    cells = zip(head, row, strict=True)
    return "; ".join(f"{title}: {cell}" if title else cell for title, cell in cells if cell)
