"""Read as much of a text as it takes to find enough good gaps."""

from collections import Counter
from math import ceil

from tasks.cloze.stems.article import Article
from tasks.cloze.stems.choices import (
    FAIR,
    STRATEGIES,
    SURE,
    Choice,
    best_choices,
    demoted,
    without_padding,
)
from tasks.cloze.stems.lead_ins import with_lead_in
from tasks.cloze.stems.screen import Skip, reason_to_skip
from tasks.cloze.stems.sentences import Sentence
from tasks.drafts import Taken
from tasks.schema import ClozeRequest

# The most promising sentences are read first, this many for each question at a time, until there
# are gaps to spare. Each step settles for a lower quality.
READ_PER_ITEM, FEWEST_READ, MOST_STEPS = 2.5, 20, 20
SPARE = 1.8
SETTLE_FOR = (SURE, 0.3, FAIR, 0.0)


def find_gaps(
    request: ClozeRequest, article: Article, taken: Taken
) -> tuple[list[Choice], Counter[Skip]]:
    """The gaps worth asking, and why the other sentences have none."""
    strategy = STRATEGIES[request.profile]
    usable, skipped = _usable(article, strategy.lead_ins)
    used = taken([sentence.fingerprint for sentence in usable]) if usable else set()
    skipped[Skip.ASKED] = len(used)
    fresh = [sentence for sentence in usable if sentence.fingerprint not in used]
    fresh.sort(key=lambda sentence: -strategy.promise(article, sentence))

    choices: list[Choice] = []
    step = max(FEWEST_READ, ceil(READ_PER_ITEM * request.count))
    for number, start in enumerate(range(0, len(fresh), step)[:MOST_STEPS]):
        read = fresh[start : start + step]
        found = best_choices(article, read, strategy, request.level)
        skipped[Skip.NO_KEY] += len(read)
        choices += found
        bar = SETTLE_FOR[min(number, len(SETTLE_FOR) - 1)]
        enough = _distinct([each for each in choices if each.quality >= bar])
        if enough >= SPARE * request.count or (not found and enough >= request.count):
            break
    asked = [sentence for sentence in usable if sentence.fingerprint in used][:step]
    earlier = best_choices(article, asked, strategy, request.level)
    choices = without_padding(choices, earlier)
    skipped[Skip.NO_KEY] -= len({choice.sentence for choice in choices})
    return demoted(choices, earlier), skipped


def _distinct(choices: list[Choice]) -> int:
    return min(len({choice.lemma for choice in choices}), len({c.sentence for c in choices}))


def _usable(article: Article, lead_ins: bool) -> tuple[list[Sentence], Counter[Skip]]:
    usable: list[Sentence] = []
    skipped: Counter[Skip] = Counter()
    for sentence in article.sentences:
        reason = reason_to_skip(sentence)
        if lead_ins and reason is Skip.CONTEXT and (pair := with_lead_in(sentence, article)):
            usable.append(pair)
        elif reason:
            skipped[reason] += 1
        else:
            usable.append(sentence)
    return usable, skipped
