"""An assessment in a few lines, to be remembered and shown to the firm."""

from .assessment import Assessment, Verdict
from .rulebook import load_rulebook

_BEST_FIRST: tuple[Verdict, ...] = ("eligible", "needs_info", "not_eligible")


def summarise(assessment: Assessment) -> str:
    """The first line is the best verdict, with the schemes that have it."""
    words, language = load_rulebook().wording, assessment.language
    names = {result.scheme: result.name for result in assessment.results}
    lines = [
        *((words.verdicts[verdict], _named(assessment, verdict)) for verdict in _BEST_FIRST),
        *((words.near_misses, f"{names[miss.scheme]} ({miss.text})") for miss in assessment.near_misses),
        *((words.warnings, warning) for warning in assessment.warnings),
        (words.questions_heading, " ".join(question.text for question in assessment.questions)),
        (words.fees, assessment.fees.text),
    ]
    said = [words.labelled.say(language, label=label.say(language), text=text) for label, text in lines if text]
    return "\n".join([*said, assessment.disclaimer])


def _named(assessment: Assessment, verdict: Verdict) -> str:
    between = "; " if assessment.language == "en" else "、"
    return between.join(result.name for result in assessment.results if result.verdict == verdict)
