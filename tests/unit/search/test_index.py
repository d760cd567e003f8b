import pytest

from moot_search.index import rank


@pytest.mark.parametrize("query", ["高才通", "申請", "我之前说过想申请哪一类？"])
def test_the_only_text_is_found(query: str) -> None:
    [(position, score)] = rank(query, ["我想申请高才通B类"], 5)
    assert position == 0
    assert score > 0


def test_the_best_come_first_and_unrelated_texts_are_left_out() -> None:
    texts = ["likes tea", "has a dog", "likes green tea", "likes tea"]
    assert [position for position, _ in rank("green tea", texts, 9)] == [2, 0, 3]
    assert [position for position, _ in rank("green tea", texts, 2)] == [2, 0]


def test_an_alias_finds_a_text_in_another_language() -> None:
    assert [position for position, _ in rank("my wives", ["养狗", "配偶是医生"], 5, [["配偶", "wives"]])] == [1]


@pytest.mark.parametrize(
    ("query", "texts", "limit"), [("tea", [], 5), ("", ["tea"], 5), ("tea", [""], 5), ("tea", ["tea"], 0)]
)
def test_nothing_to_find_is_an_empty_list(query: str, texts: list[str], limit: int) -> None:
    assert rank(query, texts, limit) == []
