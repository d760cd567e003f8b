import datetime
from pathlib import Path

import pytest
from openpyxl import Workbook

from moot_search.documents import DocumentError, read_document

EXPECTED = [("年費多少？", "600 元, 學生半價"), ("可以退款嗎？", "不可以")]


def pairs(path: Path) -> list[tuple[str, str]]:
    return [(passage.title, passage.text) for passage in read_document(path)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "big5", "gb18030", "utf-16-le"])
@pytest.mark.parametrize(
    "text",
    [
        '問題,答案\n年費多少？,"600 元, 學生半價"\n可以退款嗎？,不可以',
        "常見問題;;\r\n\r\nNo.;Question;ANSWER\r\n1;年費多少？;600 元, 學生半價\r\n;;\r\n2;可以退款嗎？;不可以\r\n",
        "sep=|\n答案 Answer|問題（必填）|內部備註\n600 元, 學生半價|年費多少？|秘密\n不可以|可以退款嗎？\n|未答？",
        "年費多少？\t600 元, 學生半價\n可以退款嗎？\t不可以\n",
        'Q, A\n年費多少？, "600 元, 學生半價"\nQ, A\n可以退款嗎？, 不可以',
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(tmp_path: Path, text: str, encoding: str) -> None:
    (path := tmp_path / "faq.CSV").write_bytes(text.encode(encoding))
    assert pairs(path) == EXPECTED


def test_a_bilingual_sheet_gives_a_passage_in_each_language(tmp_path: Path) -> None:
    (path := tmp_path / "faq.csv").write_bytes(
        "问题,答案,Question,Answer,日期\n年费,免费,Fee,It is free,2026/1/2".encode()
    )
    assert [(p.title, p.text, p.language, p.date) for p in read_document(path)] == [
        ("年费", "免费", "zh-Hans", "2026-01-02"),
        ("Fee", "It is free", "en", "2026-01-02"),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Q,A\nFee?,600\n,a year\nRefund?,\n,No", [("Fee?", "600\na year"), ("Refund?", "No")]),
        ("问题,答案,Question,Answer\n年费,免费,,It is free", [("年费", "免费"), ("", "It is free")]),
    ],
)
def test_an_answer_with_no_question_beside_it_belongs_to_the_one_above_in_its_column(tmp_path, text, expected):
    (path := tmp_path / "faq.csv").write_bytes(text.encode())
    assert pairs(path) == expected


def test_a_help_desks_export_loses_its_tags_and_gets_its_date_back(tmp_path: Path) -> None:
    (path := tmp_path / "faq.csv").write_text("Q,A,Date\nAge?,<p><b>Age</b> &lt; 18</p><p>or a<b</p>,46042")
    assert [(p.text, p.date) for p in read_document(path)] == [("Age < 18\nor a<b", "2026-01-20")]


def test_any_other_table_keeps_its_column_names(tmp_path: Path) -> None:
    (path := tmp_path / "prices.csv").write_text("Prices\nPlan,Fee,Term\nBasic,100,1 year\n")
    assert pairs(path) == [("", "Prices\nPlan: Basic; Fee: 100; Term: 1 year")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('Q,A\nFee?,"600\nRefund?,No\n', "row 2 opens a quote"),
        ("Q,A\nRefund?,No\nFee?,1,300\n", "row 3 has more cells"),
        ("Q,A\nFee?,\n", "unanswered"),
    ],
)
def test_a_sheet_that_would_be_misread_is_refused(tmp_path: Path, text: str, cause: str) -> None:
    (path := tmp_path / "faq.csv").write_text(text)
    with pytest.raises(DocumentError, match=cause):
        read_document(path)


def test_every_visible_sheet_is_read_as_excel_shows_it(tmp_path: Path) -> None:
    book = Workbook()
    fees, hidden = book.create_sheet("收费"), book.create_sheet("草稿")
    hidden.sheet_state = "hidden"
    hidden.append(["秘密", "内容"])
    for row in (["常见问题"], [], [None, "问题", "答案", "来源", "日期"]):
        fees.append(row)
    fees.append([None, "折扣？", 0.15, "价目表", datetime.datetime(2026, 1, 20)])
    fees.append([None, "年费？", 1300])
    fees.append([None, "会费？"])
    fees.append([None, None, "学生半价"])
    fees["C4"].number_format, fees["C5"].number_format = "0%", '"HK$"#,##0'
    fees.merge_cells("A1:E1")
    fees.merge_cells("C5:C6")
    book.create_sheet("Sheet3").append(["Open on Sundays?", "Yes"])
    book.save(path := tmp_path / "faq.xlsx")
    assert [(p.title, p.text, p.source, p.date) for p in read_document(path)] == [
        ("收费: 折扣？", "15%", "价目表", "2026-01-20"),
        ("收费: 年费？", "HK$1,300", "faq.xlsx", ""),
        ("收费: 会费？", "HK$1,300\n学生半价", "faq.xlsx", ""),
        ("Open on Sundays?", "Yes", "faq.xlsx", ""),
    ]


def test_a_workbook_named_csv_is_told_its_real_name(tmp_path: Path) -> None:
    Workbook().save(path := tmp_path / "faq.csv")
    with pytest.raises(DocumentError, match=r"Rename it to end in \.xlsx"):
        read_document(path)
