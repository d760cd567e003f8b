"""The team's own tool, its fixed warnings, and its answers for when there is no model."""

from pydantic import Field

from moot_agents import Desk, GuardContext, MootError, ToolContext, guard, tool, without_model

from .client_facts import remember, stay_has_expired, without_outdated
from .eligibility import Assessment, Profile, assess, load_rulebook
from .eligibility.report import short_form
from .prefill import load_cues
from .reference import assess_known_facts, consult, language_of, load_script, quote, warnings

# A mistake in an edited data file stops the team from loading, rather than a client's turn.
load_rulebook()
load_script()
load_cues()


class Facts(Profile):
    """What is known about an applicant. Leave out whatever is not known: never guess false or 0."""

    hypothetical: bool = Field(False, description="The facts are a what-if or someone else's, so nothing is saved.")


@tool(concurrency_safe=True, idempotent=True, for_model=short_form, sandbox_safe=True)
async def assess_eligibility(ctx: ToolContext, facts: Facts) -> Assessment:
    """Check a person's facts against the published criteria of every Hong Kong admission scheme.

    Gives each scheme's verdict with its reasons and sources, the near misses, the government's fees and the questions
    that would settle the most. For a visa that is held, gives its renewal, conditions and permanent residence date.
    Only the facts given here are used, and they are remembered with the result.
    """
    profile = Profile.model_validate(facts.model_dump(exclude={"hypothetical"}))
    language = language_of(ctx.language)

    def assessed() -> Assessment:
        return assess(profile, today=ctx.now.date(), language=language)

    if facts.hypothetical or not ctx.conversation_id or profile == Profile():
        return assessed()
    try:
        profile = await without_outdated(ctx, profile)
        await remember(ctx, assessment := assessed())
    except MootError:
        assessment = assessed()
        assessment.warnings.append(load_script().not_saved.say(language))
    return assessment


@guard("input")
async def fixed_warnings(ctx: GuardContext, text: str) -> None:
    """An expired stay, a refusal or work without permission is too serious to leave to a model or to a search."""
    for line in warnings(text, language_of(ctx.language), has_expired=await stay_has_expired(ctx)):
        ctx.say(line)


@without_model("coordinator")
async def lead_the_experts(desk: Desk) -> str:
    return await consult(
        desk,
        policy=lambda question: desk.ask("policy_expert", question),
        assessment=lambda question: desk.ask("assessment_expert", question),
    )


@without_model("solo")
async def work_alone(desk: Desk) -> str:
    return await consult(
        desk,
        policy=lambda question: quote(desk, question),
        assessment=lambda question: assess_known_facts(desk, question),
    )


@without_model("policy_expert")
async def quote_the_rules(desk: Desk) -> str:
    return await quote(desk, desk.task)


@without_model("assessment_expert")
async def run_the_rules(desk: Desk) -> str:
    return await assess_known_facts(desk, desk.task)
