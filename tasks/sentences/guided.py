"""The default decoding: only real words of the level, every concept, roles in their order.

Nothing is forced. A constraint takes choices away, and a row whose model badly wanted one of them
is given up, because what follows a forced word is word salad. Other rows make up for it.
"""

from functools import partial
from math import exp, inf
from random import Random

import numpy as np

from tasks.inference.decoder import Prompt
from tasks.language.roles import Role
from tasks.sentences.concepts import MAX_CONCEPTS
from tasks.sentences.critic import Critic
from tasks.sentences.guide import SMALL_TOKENS, Guide
from tasks.sentences.levels import band_for
from tasks.sentences.meaning import cues_for
from tasks.sentences.prompt import prompt
from tasks.sentences.vocabulary import BARRED, ENDS_HERE, Run, vocabulary
from tasks.sentences.work import SentenceWork, Tagged
from tasks.sentences.writing import Writing, decoder, log_total

ROWS = 6  # for each prompt
OPENING, OPENING_TEMPERATURE = 2, 1.0  # tokens; how a sentence opens sets its scene
# All of these are in nats.
IN_SIGHT = 6.0  # tokens further below the best are never looked at
GIVE_UP = 3.5  # how much a constraint may cost at one token
ALLOWANCE, ALLOWANCE_A_TOKEN = 6.0, 1.1  # a row less likely than this seldom passes the judge
CHOICE = 2.5  # tokens further below the best allowed one are never drawn
CONCEPT_BONUS, SPELLING_BONUS, REPEAT_COST = 0.4, 3.0, 3.0
SAID_BEFORE_COST = 1.5  # for the words that the collection's sentences have already added
RIVAL_COST = 2.5  # for another row's word, since near-copies are dropped in the end
MOST_CHOICES = 12


def prompts(work: SentenceWork, earlier: list[str], random: Random) -> list[Prompt[Writing]]:
    """They differ in the order of the concepts and the length asked, so their sentences differ."""
    guide, aim = Guide(work, earlier), band_for(work).aim
    cues = [cues_for(c.text, c.sense) for c in work.concepts if c.sense]
    if work.is_late and earlier and work.pitch == "A1":
        aim = range(aim.stop - 1, aim.stop + 1)  # the shortest ways to say it are taken by now
    lengths = random.sample(aim, len(aim))

    def one(number: int) -> Prompt[Writing]:
        concepts = [(c.text, c.role or _hinted_role(c, work)) for c in work.concepts]
        concepts += [(words[number % len(words)], None) for words in cues if words]
        del concepts[MAX_CONCEPTS:]
        random.shuffle(concepts)
        # About an everyday word the model strains at C2, and does better at C1 with C2's length.
        level = "C1" if work.pitch == "C2" and work.everyday and number % 2 else work.pitch
        text, seed = prompt(concepts, level, lengths[number % len(aim)]), random.random()
        return Prompt(vocabulary().tokens(text), ROWS, partial(_rivals, seed, guide))

    return [one(number) for number in range(work.prompts)]


def _rivals(seed: float, guide: Guide, count: int) -> list[Writing]:
    """The rows of one prompt. They always share a batch, so each may see the others' words."""
    first_users: dict[int, Writing] = {}
    return [Guided(f"{seed} {row}", guide, first_users) for row in range(count)]


def _hinted_role(concept: Tagged, work: SentenceWork) -> Role | None:
    return "V" if concept.pos == "v" and all(c.role != "V" for c in work.concepts) else None


class Guided(Writing):
    def __init__(self, seed: str, guide: Guide, first_users: dict[int, Writing]) -> None:
        super().__init__(seed)
        self._first_users = first_users
        self._guide = guide
        self._critic = Critic()
        self._word: Run = ()
        self._met = [0] * len(guide.spellings)  # how many words of each concept are written

    @property
    def bands(self) -> tuple[str, ...]:
        return self._guide.bands if self.tokens else ("openers",)

    def choose(self, hidden: np.ndarray, logits: np.ndarray) -> int | None:
        onward = vocabulary().onward(self._word) | self._guide.onward.get(self._word, {})
        onward = onward if self.tokens else {}
        # A mark has no entry, and anything may follow it.
        leaving = self._guide.costs[onward.pop(ENDS_HERE, BARRED if onward else 0)]
        met = self._met_after_word()
        raw, allowed, seen = self._new_words(hidden, logits, met)
        allowed = {token: score - leaving for token, score in allowed.items()}
        if onward:
            scores = decoder().embeddings[list(onward)].astype(np.float32) @ hidden
            seen = np.concatenate((seen, scores))
            raw |= zip(onward, scores.tolist(), strict=True)
            allowed |= {t: raw[t] - self._guide.costs[rank] for t, rank in onward.items()}
            # " rum" was drawn for "ruminate", but the model knows "rumour" far better.
            if self._in_unmet_concept():
                for token in self._guide.onward[self._word].keys() & onward:
                    allowed[token] += SPELLING_BONUS
        top = max(allowed.values())
        if top < seen.max() - GIVE_UP or len(self.tokens) == self._guide.most_tokens:
            return None
        choices = [token for token, score in allowed.items() if score > top - CHOICE]
        heat = OPENING_TEMPERATURE if len(self.tokens) < OPENING else self._guide.temperature
        [token] = self.random.choices(choices, [exp((allowed[t] - top) / heat) for t in choices])
        self.tokens.append(token)
        if token > SMALL_TOKENS and token not in onward and token not in self._guide.first_tokens:
            self._first_users.setdefault(token, self)
        self.log_probabilities.append(raw[token] - log_total(seen))
        self._word, self._met = (
            ((*self._word, token), self._met) if token in onward else ((token,), met)
        )
        if self._is_hopeless(hidden):
            return None
        self.finished = token == vocabulary().stop
        unlikely = -sum(self.log_probabilities) > ALLOWANCE + ALLOWANCE_A_TOKEN * len(self.tokens)
        return None if self.finished or unlikely else token

    def _is_hopeless(self, hidden: np.ndarray) -> bool:
        least, place = self._guide.least_hope, len(self.tokens) - 1
        last = self.tokens[-1], self.log_probabilities[-1]
        return bool(least) and self._critic.hope(hidden, place, *last) < least

    def _in_unmet_concept(self) -> bool:
        return self._word in self._guide.onward and any(
            count < len(starts) and self._word[0] in starts[count]
            for count, starts in zip(self._met_after_word(), self._guide.starts, strict=True)
        )

    def _met_after_word(self) -> list[int]:
        return [
            count + (count < len(words) and self._word in words[count])
            for count, words in zip(self._met, self._guide.spellings, strict=True)
        ]

    def _new_words(
        self, hidden: np.ndarray, logits: np.ndarray, met: list[int]
    ) -> tuple[dict[int, float], dict[int, float], np.ndarray]:
        """The likeliest starts of a next word: as the model scores them, and after the constraints.
        Then every logit in sight."""
        guide, columns = self._guide, vocabulary().columns(self.bands)
        near = np.flatnonzero(logits > logits.max() - IN_SIGHT)
        seen, tokens = logits[near], columns.tokens[near]
        costed = seen - guide.costs[columns.ranks[near]]
        few = np.argsort(-costed, kind="stable")[:MOST_CHOICES]
        raw = dict(zip(tokens[few].tolist(), seen[few].tolist(), strict=True))
        allowed = dict(zip(raw, costed[few].tolist(), strict=True))
        own = dict(zip(guide.first_tokens, (guide.first_vectors @ hidden).tolist(), strict=True))
        scored = set(tokens.tolist())
        seen = np.append(seen, [score for token, score in own.items() if token not in scored])
        raw |= own
        allowed |= own
        for token in allowed.keys() & self.tokens:
            allowed[token] -= REPEAT_COST * (token > SMALL_TOKENS)
        for token in allowed.keys() & guide.stale:
            allowed[token] -= SAID_BEFORE_COST
        for token in allowed.keys() & self._first_users:
            allowed[token] -= RIVAL_COST * (self._first_users[token] is not self)
        for number, (count, starts) in enumerate(zip(met, guide.starts, strict=True)):
            if count < len(starts):
                early = number in guide.waits_for and not met[guide.waits_for[number]]
                for token in starts[count]:
                    allowed[token] += -inf if early else CONCEPT_BONUS
                allowed[vocabulary().stop] = -inf
        return raw, allowed, seen
