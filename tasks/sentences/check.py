"""Deliver the best of each draft's sentences that pass every check, cheapest checks first."""

from itertools import islice

from tasks.drafts import Draft
from tasks.inference.judge import judge
from tasks.language.parser import english, parse
from tasks.options import Options
from tasks.sentences.copies import added_words, claims, too_alike
from tasks.sentences.faults import parse_fault, text_fault
from tasks.sentences.products import MAKERS, Checked, pinning
from tasks.sentences.quality import chances
from tasks.sentences.work import PASSED_ON, Attempt, SentenceWork


def prepare() -> None:
    judge()
    english()


def run(drafts: list[Draft], options: Options) -> list[Draft]:
    pools = [Pool(draft, draft.sentence) for draft in drafts if draft.sentence]
    scores = iter(chances([(attempt, pool.work) for pool in pools for attempt in pool.sound]))
    for pool in pools:
        pool.rank(list(islice(scores, len(pool.sound))))
    # Only the best few are parsed, and the next best only if one of those fails.
    while turn := [(pool, scored) for pool in pools for scored in pool.next_best()]:
        docs = parse([attempt.text for _, (_, attempt) in turn], without=("ner",))
        for (pool, (chance, attempt)), doc in zip(turn, docs, strict=True):
            pool.offer(Checked(attempt, doc, chance, pool.work, options))
    return [draft for pool in pools for draft in pool.kept + pool.dropped]


class Pool:
    """One draft's sentences on their way through the checks. Each ends as a draft of its own."""

    def __init__(self, draft: Draft, work: SentenceWork) -> None:
        self.draft, self.work = draft, work
        self.kept: list[Draft] = []
        self.dropped: list[Draft] = []
        self.sound: list[Attempt] = []
        self._waiting: list[tuple[float, Attempt]] = []
        self._said = [added_words(text, work.concepts) for text in draft.earlier]
        for attempt in work.attempts:
            if fault := text_fault(attempt.text, work) or self._copy_fault(attempt):
                self._drop(fault)
            else:
                self.sound.append(attempt)

    def rank(self, scores: list[float]) -> None:
        self._waiting = sorted(zip(scores, self.sound, strict=True), key=lambda pair: -pair[0])
        if self.work.product == "cloze":
            good = [pair for pair in self._waiting if pair[0] >= self.work.least_chance]
            key = self.work.concepts[0]
            self._waiting[: len(good)] = sorted(good, key=lambda pair: -pinning(key, pair[1].text))

    def next_best(self) -> list[tuple[float, Attempt]]:
        short = self.work.wanted * PASSED_ON[self.work.product] - len(self.kept)
        best = [pair for pair in self._waiting[:short] if pair[0] >= self.work.least_chance]
        if not best and self.work.last_resort and not self._said:
            best = [pair for pair in self._waiting[:1] if pair[0] >= self.work.last_resort]
        del self._waiting[: len(best)]
        while short and not best and self._waiting:
            self._waiting.pop()
            self._drop("did not make enough sense")
        return best

    def offer(self, checked: Checked) -> None:
        attempt, doc = checked.attempt, checked.doc
        if fault := self._copy_fault(attempt) or parse_fault(doc, self.work):
            self._drop(fault)
            return
        added, topic = added_words(attempt.text, self.work.concepts), self.draft.topic
        made = self._child(topic=topic, claims=claims(added, topic))
        MAKERS[self.work.product](made, checked)
        if made.dropped:
            self.dropped.append(made)
        else:
            self.kept.append(made)
            self._said.append(added)

    def _copy_fault(self, attempt: Attempt) -> str | None:
        added = added_words(attempt.text, self.work.concepts)
        return "too like another item" if any(too_alike(added, s) for s in self._said) else None

    def _drop(self, reason: str) -> None:
        self.dropped.append(self._child(dropped=reason))

    def _child(self, **fields: object) -> Draft:
        return Draft.model_validate({"index": self.draft.index, "row": self.draft.row, **fields})
