import zipfile
from pathlib import Path

import pytest

from moot_search.documents import DocumentError, read_document

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def write(folder: Path, body: str) -> Path:
    # Word in Chinese numbers its styles, and only their names say that they are headings.
    styles = "".join(
        f'<w:style w:type="paragraph" w:styleId="{key}"><w:name w:val="{name}"/></w:style>'
        for key, name in (("a3", "Title"), ("1", "heading 1"))
    )
    with zipfile.ZipFile(path := folder / "guide.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", f"<w:document {W}><w:body>{body}</w:body></w:document>")
        archive.writestr("word/styles.xml", f"<w:styles {W}>{styles}</w:styles>")
    return path


def paragraph(text: str, style: str = "") -> str:
    properties = f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>' if style else ""
    return f"<w:p>{properties}<w:r><w:t>{text}</w:t></w:r></w:p>"


def table(*rows: list[str]) -> str:
    cells = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"


def test_headings_tables_and_tracked_changes_are_read_in_order(tmp_path: Path) -> None:
    changed = (
        "<w:p><w:del><w:r><w:delText>旧价</w:delText></w:r></w:del><w:ins><w:r><w:t>新价</w:t></w:r></w:ins></w:p>"
    )
    body = [
        paragraph("手册", "a3"),
        paragraph("收费", "1"),
        changed,
        table(["类别", "年费", "期限"], ["学生", "300", "一年"]),
        paragraph("问答", "1"),
        table(["问题", "答案"], ["可以退款吗？", "不可以"]),
    ]
    assert [(p.title, p.text) for p in read_document(write(tmp_path, "".join(body)))] == [
        ("手册: 收费", "新价"),
        ("手册: 收费", "类别: 学生; 年费: 300; 期限: 一年"),
        ("手册: 问答: 可以退款吗？", "不可以"),
    ]


@pytest.mark.parametrize(("body", "cause"), [("", "empty"), ("<w:p>", "damaged")])
def test_a_bad_document_names_the_cause(tmp_path: Path, body: str, cause: str) -> None:
    with pytest.raises(DocumentError, match=cause):
        read_document(write(tmp_path, body))


def test_an_archive_bomb_is_refused(tmp_path: Path) -> None:
    with pytest.raises(DocumentError, match="archive bomb"):
        read_document(write(tmp_path, " " * 51 * 2**20))
