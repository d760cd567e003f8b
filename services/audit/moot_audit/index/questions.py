"""The questions that were declined, flagged or rated down, and that staff have not dealt with."""

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from moot_audit.index import tables
from moot_audit.index.turns import Turn
from moot_contracts.search import QuestionQuery, Questions, UnansweredQuestion

_LONGEST_ANSWER, _MOST_FOUND, _LONGEST_FOUND = 1500, 10, 100


async def list_questions(connection: AsyncConnection, query: QuestionQuery) -> Questions:
    turns, texts = tables.turns.c, tables.texts.c
    chosen = select(tables.turns).where(turns.reasons.is_not(None)).order_by(turns.at.desc(), turns.turn_id)
    if query.teams is not None:
        chosen = chosen.where(turns.team.in_(query.teams))
    if query.reason:
        chosen = chosen.where(turns.reasons.contains(query.reason, autoescape=True))
    rows = (await connection.execute(chosen.offset(query.offset).limit(query.limit + 1))).all()
    page = [(row, Turn.model_validate_json(row.data)) for row in rows[: query.limit]]
    said = select(texts.conversation_id, texts.seq, texts.text).where(
        texts.conversation_id.in_({row.conversation_id for row in rows}), texts.seq.in_({turn.seq for _, turn in page})
    )
    answers = {(key, seq): text for key, seq, text in await connection.execute(said)}
    questions = [
        UnansweredQuestion(
            conversation_id=row.conversation_id,
            turn_id=row.turn_id,
            user_id=row.user_id,
            team=row.team,
            at=turn.at,
            question=turn.question,
            answer=_cut(answers.get((row.conversation_id, turn.seq), ""), _LONGEST_ANSWER),
            reasons=turn.reasons,
            found=[_cut(each, _LONGEST_FOUND) for each in turn.found[:_MOST_FOUND]],
            comment=_cut(turn.comment, _LONGEST_ANSWER) if turn.rated_down and turn.comment else None,
        )
        for row, turn in page
    ]
    return Questions(questions=questions, next=query.offset + query.limit if len(rows) > query.limit else None)


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}…"
