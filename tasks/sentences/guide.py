"""What the default decoding may and must write for one request."""

from collections import defaultdict
from math import inf

import numpy as np

from tasks.language.roles import Role
from tasks.sentences.levels import band_for
from tasks.sentences.vocabulary import BARRED, EASY_RANKS, ENDS_HERE, Run, vocabulary
from tasks.sentences.work import SentenceWork
from tasks.sentences.writing import decoder
from tasks.terms import LEVELS

ONE_LEVEL_UP_COST = 2.5  # nats
# Short sentences have few chances to differ, and long ones many to go wrong.
TEMPERATURES = {"A1": 0.55, "A2": 0.4, "B1": 0.35, "B2": 0.35, "C1": 0.35, "C2": 0.35}
# The model's pet words. A row with no sentence yet takes them as said before.
HABITS = "politician policy company employee testament widespread significant"
SMALL_TOKENS = 110  # BART numbers its tokens by frequency, and these few may well be repeated
FOLLOWS: dict[Role | None, Role] = {"V": "ARG0", "ARG1": "V"}


class Guide:
    """One request's constraints, in tokens."""

    def __init__(self, work: SentenceWork, earlier: list[str]) -> None:
        rank, band = LEVELS.index(work.pitch), band_for(work)
        self.bands = ("easy",) if rank < EASY_RANKS else ("easy", "hard")
        self.temperature = TEMPERATURES[work.pitch]
        self.least_hope = work.least_hope
        self.most_tokens = 2 * band.allowed.stop
        above = [ONE_LEVEL_UP_COST if band.hard_share else inf] + [inf] * BARRED
        self.costs = np.array(([0.0] * (rank + 1) + above)[: BARRED + 1])
        self.costs[BARRED] = inf
        self.spellings = [[_runs(forms) for forms in concept.forms] for concept in work.concepts]
        self.starts = [[{run[0] for run in runs} for runs in words] for words in self.spellings]
        self.onward: dict[Run, dict[int, int]] = defaultdict(dict)
        for run in (run for words in self.spellings for runs in words for run in runs):
            for length, token in enumerate([*run, ENDS_HERE]):
                self.onward[run[:length]][token] = 0
        self.first_tokens = sorted(self.onward[()])
        self.first_vectors = decoder().embeddings[self.first_tokens].astype(np.float32)
        said = {token for text in earlier or [HABITS] for token in vocabulary().tokens(f" {text}")}
        own = {token for tokens in self.onward.values() for token in tokens}
        self.stale = {token for token in said - own if token > SMALL_TOKENS}
        # Doer, verb, object: a passive is how a model turns reversed roles back.
        by_role = {concept.role: number for number, concept in enumerate(work.concepts)}
        self.waits_for = {
            by_role[role]: by_role.get(before, by_role["ARG0"])
            for role, before in FOLLOWS.items()
            if role in by_role and "ARG0" in by_role
        }


def _runs(forms: list[str]) -> set[Run]:
    spelt = [text for form in forms for text in (form, form[0].upper() + form[1:])]
    return {tuple(vocabulary().tokens(f" {text}")) for text in spelt}
