"""An assessment as Markdown for the client."""

from collections.abc import Iterable
from datetime import date

from .assessment import Assessment, Result, Statement, Verdict
from .engine import assess
from .profile import Profile
from .rulebook import Rulebook, load_rulebook
from .text import Language, Text


def render(assessment: Assessment, language: Language | None = None, *, rulebook: Rulebook | None = None) -> str:
    """The report. In a language other than the assessment's own, its profile is assessed again to reword it."""
    book = rulebook or load_rulebook()
    if language and language != assessment.language:
        profile = Profile.model_validate(assessment.profile)
        assessment = assess(profile, today=assessment.application_date, language=language, rulebook=book)
    return _Report(assessment, book).write()


class _Report:
    """Numbers the citations in the order they appear."""

    def __init__(self, assessment: Assessment, book: Rulebook) -> None:
        self.assessment = assessment
        self.words = book.wording
        self.sources = {source.reference: source for source in book.rules.sources.values()}
        self.cited: dict[tuple[str, date], Statement] = {}

    def write(self) -> str:
        found, words = self.assessment, self.words
        names = {result.scheme: result.name for result in found.results}
        all_closed = all(result.verdict == "not_eligible" for result in found.results)
        blocks = [
            f"## {self.say(words.title)}",
            self.say(words.none_open) if all_closed else "",
            self.section(words.warnings, (f"- {warning}" for warning in found.warnings)),
            self.section(words.verdicts["eligible"], map(self.met, self.having("eligible")), "\n\n"),
            self.section(words.verdicts["needs_info"], map(self.undecided, self.having("needs_info")), "\n\n"),
            self.section(words.near_misses, (self.named(names[m.scheme], self.cite(m)) for m in found.near_misses)),
            self.section(words.verdicts["not_eligible"], map(self.closed, self.having("not_eligible"))),
            self.section(words.questions_heading, (f"{n}. {q.text}" for n, q in enumerate(found.questions, 1))),
            self.section(words.referrals, map(self.bullet, found.referrals)),
            "" if all_closed else self.section(words.fees, [self.cite(found.fees)]),
            "" if all_closed else self.section(words.notes, map(self.bullet, found.notes)),
            self.section(words.sources, (self.source(n, each) for n, each in enumerate(self.cited.values(), 1))),
            f"*{found.disclaimer}*",
        ]
        return "\n\n".join(filter(None, blocks)) + "\n"

    def having(self, verdict: Verdict) -> list[Result]:
        return [result for result in self.assessment.results if result.verdict == verdict]

    def met(self, result: Result) -> str:
        first, *others = (self.bullet(reason) for reason in result.reasons)
        return "\n".join([f"**{result.name}**\n", first, *self.criteria(result), *others, *self.notes(result)])

    def undecided(self, result: Result) -> str:
        """Only what is still open: for a new client nearly every scheme is here, and the report must stay readable."""
        lines = [
            "- " + self.labelled(self.say(self.words.outcomes[reason.outcome]), self.cite(reason))
            for reason in result.reasons
            if reason.outcome != "met"
        ]
        if result.criteria and result.reasons[0].outcome != "met":
            lines[1:1] = self.criteria(result)
        return "\n".join([f"**{result.name}**\n", *lines])

    def closed(self, result: Result) -> str:
        lacking = self.say(self.words.outcomes["not_met"])
        lines = [f"  - {self.labelled(lacking, self.cite(reason))}" for reason in result.reasons]
        return "\n".join([f"- **{result.name}**", *lines, *(f"  {note}" for note in self.notes(result))])

    def criteria(self, result: Result) -> list[str]:
        return [f"  - ({each.number}) {each.text}" for each in result.criteria or () if each.outcome == "met"]

    def notes(self, result: Result) -> list[str]:
        return [self.bullet(note) for note in result.notes]

    def source(self, number: int, statement: Statement) -> str:
        source = self.sources.get(statement.source)
        title = self.say(source) if source else statement.source
        details = [f"[{title}]({source.url})" if source and source.url else title, str(statement.date)]
        if statement.evidence == "secondary":
            details.append(self.say(self.words.secondary))
        return f"{number}. {self.say(self.words.separator).join(details)}"

    def cite(self, statement: Statement) -> str:
        key = (statement.source, statement.date)
        self.cited.setdefault(key, statement)
        return f"{statement.text} [{list(self.cited).index(key) + 1}]"

    def bullet(self, statement: Statement) -> str:
        return f"- {self.cite(statement)}"

    def named(self, name: str, text: str) -> str:
        return "- " + self.labelled(f"**{name}**", text)

    def labelled(self, label: str, text: str) -> str:
        return self.words.labelled.say(self.assessment.language, label=label, text=text)

    def section(self, heading: Text, items: Iterable[str], between: str = "\n") -> str:
        body = between.join(items)
        return f"### {self.say(heading)}\n\n{body}" if body else ""

    def say(self, text: Text) -> str:
        return text.say(self.assessment.language)
