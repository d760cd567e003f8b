"""Plain words for the regular expressions that fields must match, so that no error shows one."""

import re

_WORDS = {
    r"^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$": "use up to 64 of A-Z, a-z, 0-9, '-' and '_', the first a letter or digit",
    r"^[A-Za-z0-9][A-Za-z0-9_-]{0,56}$": "use up to 57 of A-Z, a-z, 0-9, '-' and '_', the first a letter or digit",
    r"^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$": "use up to 64 of A-Z, a-z, 0-9, '.', '-', '_', the first a letter or digit",
    r"^[A-Za-z][A-Za-z0-9_-]{2,63}$": "use 3 to 64 of A-Z, a-z, 0-9, '-' and '_', the first a letter",
    r"^[a-z][a-z0-9_-]{0,31}$": "use up to 32 of a-z, 0-9, '-' and '_', the first a letter",
    r"^[^\W\d][\w-]*$": "use letters, digits, '-' and '_', and do not begin with a digit or '-'",
    r"^[A-Za-z]{3}$": "use three letters",
    r"\S": "must not be blank",
}
WRONG_FORM = "is not in the expected form"
_FROM_PYDANTIC = re.compile(r"String should match pattern '(.*)'", re.DOTALL)


def without_pattern(message: str) -> str:
    """One of pydantic's messages, with words in place of a regular expression."""
    return _WORDS.get(found[1], WRONG_FORM) if (found := _FROM_PYDANTIC.fullmatch(message)) else message
