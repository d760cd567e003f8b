import pytest

from moot_search.language import detect_language, to_script


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("高才通B类需要什么条件？", "zh-Hans"),
        ("高才通B類需要什麼條件？", "zh-Hant"),
        ("高才通", "zh-Hans"),
        ("你好", "zh-Hans"),
        ("我想了解一下", "zh-Hans"),
        ("有冇人知", "zh-Hant"),
        ("我想apply個visa得唔得", "zh-Hant"),
        ("Massachusetts Institute of Technology 算吗", "zh-Hans"),
        ("University of the Arts London 毕业", "zh-Hans"),
        ("top talent pass scheme 的条件", "zh-Hans"),
        ("看 https://example.org/what/is/this/about", "zh-Hans"),
        ("What is 高端人才通行证计划?", "en"),
        ("Can I apply for 優才?", "en"),
        ("高才通 age limit rules", "en"),
        ("123", "en"),
        ("", "en"),
    ],
)
def test_the_grammar_decides_the_language(text: str, language: str) -> None:
    assert detect_language(text) == language


def test_only_traditional_readers_get_converted_text() -> None:
    assert to_script("申请\0签证 visa", "zh-Hant") == "申請\0簽證 visa"
    assert to_script("申请 申請", "zh-Hans") == to_script("申请 申請", "en") == "申请 申請"
