"""Choosing the few questions that would settle the most."""

from collections import defaultdict
from collections.abc import Sequence

from .assessment import Question, Result, Scheme
from .case import Case

# A client knows the name of their university, and seldom whether it is on a list.
_BY_NAME = {"bachelor_university_listed": "bachelor_university", "postgrad_university_listed": "postgrad_university"}


def best_questions(case: Case, results: Sequence[Result]) -> list[Question]:
    """Each undecided scheme shares one vote among its open fields, so a nearly settled scheme counts most."""
    asks = case.wording.questions
    scores: dict[str, float] = defaultdict(float)
    schemes: dict[str, list[Scheme]] = defaultdict(list)
    for result in results:
        for missing in result.missing_fields:
            if any(earlier in result.missing_fields for earlier in asks[missing].after):
                continue
            name = _BY_NAME.get(missing)
            field = name if name and getattr(case.profile, name) is None else missing
            scores[field] += asks[field].weight / len(result.missing_fields)
            schemes[field].append(result.scheme)
    best = sorted(scores, key=lambda field: -scores[field])[: case.wording.question_count]
    return [Question(field=field, text=case.say(asks[field]), schemes=schemes[field]) for field in best]
