"""The language in which a conversation's user is answered."""

from moot_log.state import State
from moot_search.language import Language, detect_language, language_of_locale


def user_language(state: State) -> Language:
    """That of their latest message. Where it does not tell, their page's, and then the script that they used before."""
    page = language_of_locale(str((state.device or {}).get("locale", "")))
    return detect_language(state.language_sample, page or detect_language(state.chinese_sample))
