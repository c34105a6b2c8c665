"""Write several sentences for each draft, all drafts in one batch."""

from itertools import islice
from random import Random

from tasks.drafts import Draft
from tasks.options import Options
from tasks.sentences.profiles import PROMPTS
from tasks.sentences.vocabulary import vocabulary
from tasks.sentences.writing import decoder


def prepare() -> None:
    decoder()
    vocabulary()


def run(drafts: list[Draft], options: Options) -> list[Draft]:
    works = [(draft, draft.sentence) for draft in drafts if draft.sentence]
    works = [(draft, work) for draft, work in works if not (work.last_resort and draft.earlier)]
    # The number of earlier sentences is in the seed so that asking again gives new ones.
    prompts = [
        PROMPTS[options.profile](
            work,
            draft.earlier,
            Random(f"{options.seed} {draft.topic} {work.turn} {len(draft.earlier)}"),
        )
        for draft, work in works
    ]
    written = iter(decoder().write([prompt for own in prompts for prompt in own]))
    for (draft, work), own in zip(works, prompts, strict=True):
        attempts = (row.attempt() for rows in islice(written, len(own)) for row in rows)
        work.attempts = list({a.text: a for a in attempts if a}.values())
        if not work.attempts:
            draft.dropped = "the concepts did not fit into one natural sentence"
    return [draft for draft, _ in works]
