import pytest

from moot_search.documents import parse_document, read_folder


def test_colour_codes_from_a_terminal_do_not_hide_a_heading():
    [passage], _ = parse_document("a.md", b"\x1b[32m## Fees\x1b[0m\n600 dollars")
    assert (passage.title, passage.text) == ("Fees", "600 dollars")


@pytest.mark.parametrize("written", ["2027-01-05", "2027年1月5日", "5 Jan 2027", "5-Jan-2027", "January 5, 2027"])
def test_a_date_with_one_reading_is_understood(written):
    [passage], warnings = parse_document("a.md", f"---\nreview_after: {written}\n---\nText".encode())
    assert (passage.review_after, warnings) == ("2027-01-05", [])


def test_a_review_date_with_two_readings_is_not_guessed_and_says_so():
    _, warnings = parse_document("a.md", b"---\nreview_after: 05/01/2027\n---\nText")
    assert warnings == ["review_after '05/01/2027' is not used. Write it as YYYY-MM-DD"]


@pytest.mark.parametrize("name", ["aliases.yml", "Aliases.YAML"])
def test_aliases_are_found_however_their_file_is_spelled(tmp_path, name):
    (tmp_path / name).write_text("- [fee, dues]")
    assert read_folder(tmp_path) == ([], [["fee", "dues"]])


def test_a_sheet_can_give_a_review_date():
    [passage], _ = parse_document("a.csv", b"Question,Answer,Review after\nFee?,600,2027/1/5")
    assert passage.review_after == "2027-01-05"
