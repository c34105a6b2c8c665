"""The first cloze stage: choose the sentences to ask about, and the key of each."""

from collections import Counter
from itertools import islice

from tasks.cloze.stems.article import Article
from tasks.cloze.stems.choices import (
    STRATEGIES,
    Choice,
)
from tasks.cloze.stems.clashes import QUIZ_SIZE, find_clashes, without_surplus
from tasks.cloze.stems.given import plan_rows
from tasks.cloze.stems.order import in_order
from tasks.cloze.stems.own_keys import choices_for_terms
from tasks.cloze.stems.screen import Skip, refuse_unusable
from tasks.cloze.stems.search import find_gaps
from tasks.cloze.stems.sentences import read_sentences
from tasks.cloze.stems.shortfall import run_on_notes, why_short
from tasks.cloze.stems.surroundings import Surroundings
from tasks.cloze.work import ClozeWork
from tasks.drafts import Draft, Plan, Taken
from tasks.schema import ClozeRequest, DistractorsRequest
from tasks.sources.prose import paragraphs

DRAFTS_PER_ITEM = 3
SPARE_DRAFTS = 20
# The later stages drop some drafts, and a reserve is needed only then.
WORTH, RESERVE_WORTH = 0.85, 0.2


def run(request: ClozeRequest | DistractorsRequest, taken: Taken) -> Plan:
    if isinstance(request, DistractorsRequest):
        return plan_rows(request)
    sentences = read_sentences(paragraphs(request.text))
    refuse_unusable(request.text, sentences)
    article = Article(sentences)
    notes = run_on_notes(sentences)
    skipped: Counter[Skip] = Counter()
    if request.keys:
        strategy = STRATEGIES[request.profile]
        choices, missing = choices_for_terms(request.keys, article, strategy, taken)
        notes += missing
    else:
        choices, skipped = find_gaps(request, article, taken)
    return Plan(
        drafts=_drafts(without_surplus(choices), request, article),
        wanted=[request.count],
        notes=notes,
        exhausted=why_short(request, len(sentences), skipped),
    )


def _drafts(choices: list[Choice], request: ClozeRequest, article: Article) -> list[Draft]:
    for is_strict in (request.count <= QUIZ_SIZE, False):
        clashes = find_clashes(choices, is_strict)
        order = in_order(choices, clashes, article, request.count, request.seed)
        turns = list(islice(order, DRAFTS_PER_ITEM * request.count + SPARE_DRAFTS))
        # In a short text the terms recur in most sentences, and the strict rule leaves too few.
        if not is_strict or sum(not turn.reserve for turn in turns) * WORTH >= request.count:
            break
    # A teacher who names the keys wants them all, so there a clash only steers the order.
    binding = set() if request.keys else {turn.place for turn in turns}
    surroundings = Surroundings(article, choices)
    drafts = []
    for index, (place, reserve) in enumerate(turns):
        choice = choices[place]
        sentence = choice.sentence
        gap = surroundings.gap(choice)
        gap.level = request.level
        pairs = (sorted((place, other)) for other in sorted(clashes[place] & binding))
        claims = [f"sentence:{sentence.fingerprint}", f"key:{choice.lemma}"]
        if sentence.lead_in:  # which would otherwise show another question's whole sentence
            claims.append(f"sentence:{article.sentences[sentence.position - 1].fingerprint}")
        drafts.append(
            Draft(
                index=index,
                fingerprint=sentence.fingerprint,
                worth=RESERVE_WORTH if reserve else WORTH,
                claims=claims + [f"reveals:{a}:{b}" for a, b in pairs],
                cloze=ClozeWork(gap=gap),
            )
        )
    return drafts
