"""Whether a distractor is right too, where no source text can say.

`select` drops a candidate on mere suspicion, since it has others. An author should hear only of a
likely second key, so these tests ask for more.
"""

import re

from tasks.inference.encoder import Span, bert
from tasks.inference.reader import reader
from tasks.language.flaws.options import are_rivals
from tasks.language.flaws.question import Question
from tasks.language.flaws.words import without_article
from tasks.terms import GAP

SURE = 0.9  # the reader's chance that the distractor is right
# BERT's log-probabilities in the gap: a second key is likely there, nearly as likely as the key,
# and far likelier than the other distractors. An open stem needs less.
LIKELY = -4.5
BEHIND_KEY, AHEAD_OF_REST = 1.0, 3.5
OPEN_BEHIND_KEY, OPEN_AHEAD_OF_REST = 2.5, 1.5
OPEN_STEM = re.compile(
    rf"\b(?:one of|such as|including|includes?|contains?|needs?|can|an? example|gives?)\b"
    rf"|{GAP} (?:is|was) an? (?!.*\b(?:that|which|who)\b)|\band {GAP} are\b|\bis an? \w+ \w+ of\b",
    re.IGNORECASE,
)


def has_second_key(question: Question) -> bool:
    return _reads_as_right(question) or _fits_as_well(question)


def _reads_as_right(question: Question) -> bool:
    doubtful = [each for each in question.distractors if not are_rivals(question.key, each)]
    return bool((reader().chance_right(question.filled(GAP), question.key, doubtful) >= SURE).any())


def _fits_as_well(question: Question) -> bool:
    if GAP not in question.stem or len(question.distractors) < 2:
        return False
    chances = bert().predictions([Span(question.before, None, question.after)])[0]
    pieces = [bert().ids(without_article(option)) for option in question.options]
    # One mask cannot weigh a longer option, so the rule passes over those.
    key, *others = (float(chances[ids[0]]) if len(ids) == 1 else None for ids in pieces)
    known = sorted((chance for chance in others if chance is not None), reverse=True)
    is_open = OPEN_STEM.search(question.stem)
    if len(known) < 2 or (key is None and not is_open):
        return False
    behind, ahead = (
        (OPEN_BEHIND_KEY, OPEN_AHEAD_OF_REST) if is_open else (BEHIND_KEY, AHEAD_OF_REST)
    )
    return known[0] >= max(LIKELY, (key or LIKELY) - behind, known[1] + ahead)
