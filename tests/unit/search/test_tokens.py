import pytest

from moot_search.tokens import tokenize


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("申請簽證", "申请签证"),
        ("ＶＩＳＡ　１２", "visa 12"),
        ("renewing visas", "the renewal of a visa"),
        ("getUserContext HTTPServer", "get_user_context http server"),
        ("三年，兩百五十萬，两百五，十八岁，一百零五", "3年，250万，250，18岁，105"),
        ("1,300", "1300"),
        ("佢哋嘅簽證", "他们的签证"),
        ("a类", "A 類"),
    ],
)
def test_spellings_of_one_thing_give_the_same_tokens(one: str, other: str) -> None:
    assert tokenize(one) == tokenize(other) != []


def test_a_name_that_the_segmenter_does_not_know_is_found_by_its_pairs() -> None:
    assert {"高才", "才通", "b类", "申请"} <= set(tokenize("我想申请高才通B类"))


@pytest.mark.parametrize("word", ["四川", "一起", "十分"])
def test_a_numeral_inside_a_word_stays(word: str) -> None:
    assert tokenize(word) == [word]


def test_a_label_is_kept_and_an_article_is_not() -> None:
    assert tokenize("A fee of 2.5 for a plan A") == ["fee", "2.5", "plan", "a"]


@pytest.mark.parametrize("text", ["", "？！", "你好，请问是什么呢", "唔該，係咪呀", "What is it?", "\0\ud800"])
def test_stop_words_and_signs_give_no_tokens(text: str) -> None:
    assert tokenize(text) == []
