"""Chinese numerals as digits, so that 三年 finds 3年."""

import re

_DIGITS = {char: value for value, char in enumerate("零一二三四五六七八九")} | {"两": 2}
_TENS = {"十": 10, "百": 100, "千": 1000}
_NUMERAL = re.compile("[一二两三四五六七八九十][零一二两三四五六七八九十百千]*")
# A lone numeral is mostly part of a word (一起, 四川, 十分), unless one of these follows it.
_MEASURES = re.compile("[年岁万亿周天项条元倍]|个月|星期")


def to_digits(text: str) -> str:
    """For Simplified text. 万 and 亿 stay, because people write 250万 with digits too."""
    return _NUMERAL.sub(_replace, text)


def _replace(match: re.Match[str]) -> str:
    numeral = match[0]
    # Digits in a row are a range or a name (两三年, 四六级), not one number.
    if re.search("[^零十百千]{2}", numeral) or (len(numeral) == 1 and not _MEASURES.match(match.string, match.end())):
        return numeral
    total = digit = 0
    for char in numeral:
        if char in _TENS:
            total, digit = total + (digit or 1) * _TENS[char], 0
        else:
            digit = _DIGITS[char]
    # Speech drops the last unit: 两百五 is 250.
    return str(total + digit * (_TENS.get(numeral[-2:-1], 10) // 10))
