"""Settle each concept's spelling, forms and sense, and plan the tries for each row."""

from collections.abc import Iterator
from itertools import product
from math import ceil
from typing import NamedTuple

from tasks.drafts import Draft, Plan, Taken
from tasks.errors import BadRequest
from tasks.language.cefr import word_level
from tasks.sentences.request import ConceptRow, SentencesRequest, read_row, topic_of, validate
from tasks.sentences.tagging import tag, unknown_words
from tasks.sentences.work import Product, SentenceWork, Tagged
from tasks.terms import Level

MOST_FROM_A_DRAFT = 5  # sentences; a larger count is shared out, and so can use more workers
SENTENCES_A_PROMPT = 3  # that a try counts on


class Try(NamedTuple):
    least_chance: float
    least_hope: float
    last_resort: float | None = None
    prompts: int | None = None  # if not as many as the count calls for


# A row that one try leaves short gets the next.
TRIES = (
    Try(0.6, 0.2),
    Try(0.58, 0.2),
    Try(0.55, 0.15),
    Try(0.55, 0.1, last_resort=0.45, prompts=2),
    Try(0.55, 0, last_resort=0.2, prompts=2),
    Try(0.55, 0, last_resort=0.08, prompts=6),
)
# A vocabulary question needs a choice of sentences, since few pin their word down.
EFFORT: dict[Product, int] = {"sentence": 1, "question": 1, "cloze": 3}
# Each prompt carries one of a sense's cue words, and many of its sentences miss the meaning.
PROMPTS_FOR_A_SENSE = 3


def run(request: SentencesRequest, taken: Taken) -> Plan:
    validate(request)
    rows = request.all_rows()
    plan = Plan(drafts=[], wanted=[request.count] * len(rows))
    for number, row in enumerate(rows):
        try:
            work = work_for(row, request)
        except BadRequest as error:
            if len(rows) == 1:
                raise
            plan.drafts.append(Draft(index=number, row=number, dropped=str(error)))
            continue
        plan.notes += [note for note in work.notes if note not in plan.notes]
        plan.drafts += _tries(work, number, len(rows), topic_of(row))
    return plan


def _tries(work: SentenceWork, row: int, rows: int, topic: str) -> Iterator[Draft]:
    lanes = ceil(work.wanted / MOST_FROM_A_DRAFT)
    wanted = ceil(work.wanted / lanes)
    prompts = ceil(wanted / SENTENCES_A_PROMPT) * EFFORT[work.product]
    has_sense = any(concept.sense for concept in work.concepts)
    for turn, (one, lane) in enumerate(product(TRIES, range(lanes))):
        # A question on an odd sentence would test nothing.
        if one.last_resort and (lane or work.product == "cloze"):
            continue
        settings = (
            one._asdict()
            | {
                "turn": turn,
                "wanted": wanted,
                "prompts": max(one.prompts or prompts, PROMPTS_FOR_A_SENSE * has_sense),
                "least_hope": 0 if has_sense else one.least_hope,  # the critic never saw a cue word
                "is_late": one not in TRIES[:2],
            }
        )
        yield Draft(
            index=turn * rows + row,
            row=row,
            worth=wanted,
            # Keeps a lane's tries in separate rounds, so that each sees what the last one made.
            claims=[f"lane {row} {lane}"],
            topic=topic,
            sentence=work.model_copy(update=settings),
        )


def work_for(row: ConceptRow, request: SentencesRequest) -> SentenceWork:
    concepts = tag(read_row(row))
    levels = [word_level(concept.text) for concept in concepts]
    # With no level asked: long enough to show a meaning, and no longer.
    roomy = len(concepts) > 3 or any(concept.sense for concept in concepts)
    suited = min(max(["B1" if roomy else "A2", *filter(None, levels)]), "B2")
    return SentenceWork(
        concepts=concepts,
        level=row.level,
        pitch=row.level or suited,
        everyday=all(level and level <= "B1" for level in levels),
        product="cloze" if request.cloze else "question" if request.ask_role else "sentence",
        wanted=request.count,
        notes=[*unknown_words(concepts), *_above_level(concepts, levels, row.level)],
    )


def _above_level(
    concepts: list[Tagged], levels: list[Level | None], asked: Level | None
) -> Iterator[str]:
    for concept, level in zip(concepts, levels, strict=True):
        if asked and level and level > asked and concept.text.islower():
            yield f"'{concept.text}' is above {asked} (about {level}). It is kept as asked."
