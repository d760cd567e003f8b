"""Which language a text is in, and conversion between the Chinese scripts."""

import re
from functools import cache
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from opencc import OpenCC

Language = Literal["en", "zh-Hans", "zh-Hant"]

HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"

_HAN_RUN = re.compile(f"[{HAN}]+")
_WORD = re.compile(r"[A-Za-z]+")
_LINK = re.compile(r"https?://[!-~]+|[A-Za-z0-9._+-]{1,64}@[A-Za-z0-9.-]+")
_CANTONESE = re.compile("[嘅咗喺哋嚟啲嘢冇佢唔嗰乜咁噉睇攞搵揾㗎喎嘞]|系咪|得未")
_CHINESE_GRAMMAR = re.compile("[我你您吗嗎呢吧的了是要能有想]|什[么麼]|怎|如何|可以|多少|多久|[请請]|哪")
# "of", "and" and "the" are missing on purpose: they occur inside names, which a Chinese question may quote.
_ENGLISH_GRAMMAR = re.compile(
    r"\b(?:I|(?i:what|which|who|how|when|where|why|is|are|am|was|does|do|did|can|could|should|will|would"
    r"|my|me|we|you|have|has|need|want|about|please|explain|tell|from|for|mean|means))\b"
)
# OpenCC's Hong Kong forms of these look Simplified, and are not the ones that people there type or print.
_AS_PRINTED = str.maketrans("説户税閲鈎悦脱兑鋭温", "說戶稅閱鉤悅脫兌銳溫")
# Enough to tell the language of anything, and it bounds the work on a pasted book.
_SAMPLE = 4000


def detect_language(text: str, usual: Language = "en") -> Language:
    """The language to answer in. The grammar decides, not the names that a sentence quotes.

    `usual` settles what the text leaves open: a number, an abbreviation, or characters that both scripts share.
    """
    text = _LINK.sub(" ", text[:_SAMPLE])
    chinese = " ".join(_HAN_RUN.findall(text))
    if not chinese:
        return "en" if any(map(str.islower, text)) or _ENGLISH_GRAMMAR.search(text) else usual
    if _is_english(text, chinese):
        return "en"
    if _CANTONESE.search(chinese):
        return "zh-Hant"
    # Text that GB 2312 can hold is Simplified or common to both scripts, whatever a converter would make of it.
    traditional = sum(not _encodes(char, "gb2312") and to_simplified(char) != char for char in chinese)
    simplified = sum(not _encodes(char, "big5") and to_script(char, "zh-Hant") != char for char in chinese)
    return "zh-Hant" if traditional > simplified or (traditional == simplified and usual == "zh-Hant") else "zh-Hans"


def language_of_locale(tag: str) -> Language | None:
    """The script of a Chinese locale, such as `zh-HK`. None for any other."""
    if not re.match(r"(zh|yue)([-_]|$)", tag, re.IGNORECASE):
        return None
    return "zh-Hant" if re.search(r"hant|^yue(?!.hans)|^zh.(hk|tw|mo)", tag, re.IGNORECASE) else "zh-Hans"


def to_script(text: str, language: str) -> str:
    """Simplified text in Hong Kong's Traditional characters for zh-Hant; otherwise unchanged."""
    return _convert(text, "s2hk").translate(_AS_PRINTED) if language == "zh-Hant" else text


def to_simplified(text: str) -> str:
    return _convert(text, "hk2s")


def _is_english(text: str, chinese: str) -> bool:
    english_grammar = len(_ENGLISH_GRAMMAR.findall(text))
    chinese_grammar = len(_CHINESE_GRAMMAR.findall(chinese)) + len(_CANTONESE.findall(chinese))
    if english_grammar != chinese_grammar:
        # One English word in a Chinese sentence is a loanword.
        return english_grammar > chinese_grammar and len(_WORD.findall(text)) > len(chinese.split())
    # Capitalised words are likely to be names; a Chinese word has about two characters.
    return sum(word.islower() and word not in ("of", "and", "the") for word in _WORD.findall(text)) > len(chinese) / 2


def _encodes(char: str, encoding: str) -> bool:
    return bool(char.encode(encoding, errors="ignore"))


def _convert(text: str, conversion: str) -> str:
    # OpenCC sees only Chinese runs: it would stop at a NUL and fail on a lone surrogate.
    return _HAN_RUN.sub(lambda run: _converter(conversion).convert(run[0]), text)


@cache
def _converter(conversion: str) -> "OpenCC":
    from opencc import OpenCC

    return OpenCC(conversion)
