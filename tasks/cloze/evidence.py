"""What the models say about one instance. Generators and features share it."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from tasks.cloze.work import Gap, Instance
from tasks.inference.encoder import Span, bert, minilm
from tasks.language.contrast_sets import Place, contrasts
from tasks.language.flaws.words import FUNCTION_WORDS
from tasks.language.lexicon import lexicon
from tasks.language.net import Net
from tasks.language.vectors import best, unit
from tasks.language.wordnet import wordnet

# Word pieces that the prompts keep on each side of the gap.
WINDOW = 20
# How many of BERT's likeliest word pieces are read.
READ = 80
# The retriever learns only what to add to this multiple of the key's own kind.
OWN_KIND = 10.0


def masked(instance: Instance) -> Span:
    """BERT fills this with right answers."""
    return Span(instance.before, None, instance.after)


def listed(instance: Instance) -> Span:
    """BERT fills this with things of the key's kind."""
    joint = f", {instance.text} and others" if instance.pos == "n" else f" or {instance.text}"
    return Span(instance.before, None, joint + instance.after)


def meanings_of(terms: Sequence[str]) -> np.ndarray:
    """MiniLM's vectors, from the lexicon where it has them."""
    numbers = [lexicon().number(term) for term in terms]
    vectors = np.asarray(lexicon().meanings[[number or 0 for number in numbers]], np.float32)
    for place in (place for place, number in enumerate(numbers) if number is None):
        vectors[place] = _unlisted_meaning(terms[place])
    return vectors


@lru_cache(5_000)  # an article offers the same terms to each of its gaps
def _unlisted_meaning(term: str) -> np.ndarray:
    return minilm().embed([term])[0]


def _spelt(terms: set[str]) -> list[str]:
    return [lexicon().spelling(term) or term for term in sorted(terms)]


def retriever_input(meaning: np.ndarray, topic: np.ndarray) -> np.ndarray:
    return np.concatenate([lexicon().kind_of(meaning), meaning, topic], axis=-1)


@dataclass
class Evidence:
    gap: Gap
    instance: Instance
    draw: random.Random
    retriever: Net
    answers: np.ndarray  # log-probabilities of word pieces for `masked`
    kin: np.ndarray = field(default_factory=lambda: np.empty(0))  # and for `listed`

    @cached_property
    def meaning(self) -> np.ndarray:
        return meanings_of([self.instance.lemma])[0]

    @cached_property
    def kind(self) -> np.ndarray:
        return lexicon().kind_of(self.meaning)

    @cached_property
    def topic(self) -> np.ndarray:
        return minilm().embed([self.gap.filled(self.gap.key)])[0]

    @cached_property
    def query(self) -> np.ndarray:
        """Points at the kinds that question writers set against such a key."""
        return self.retriever(retriever_input(self.meaning, self.topic)) + OWN_KIND * self.kind

    @cached_property
    def places(self) -> list[Place]:
        """Where the key stands in the contrast sets."""
        forms = (self.instance.lemma, self.instance.text)
        places = sorted({place for form in forms for place in contrasts().places(form)})
        if self.instance.before.strip() and self.instance.text.istitle() and not self.gap.given:
            # The moon Dactyl is not the metrical foot.
            usual = (contrasts().set(number).members[member][0] for number, member in places)
            return [place for place, name in zip(places, usual, strict=True) if not name.islower()]
        return places

    @cached_property
    def word_before(self) -> str:
        return "".join(re.findall(r"([\w-]+) $", self.instance.before[-40:])).lower()

    @cached_property
    def word_after(self) -> str:
        return "".join(re.findall(r"^ ([\w-]+)", self.instance.after)).lower()

    @cached_property
    def head_after(self) -> str:
        """The next word, as it would end a term that the key begins."""
        bases = wordnet().base_forms(self.word_after, "n")
        return "" if self.word_after in FUNCTION_WORDS else [self.word_after, *bases][-1]

    @cached_property
    def rivals_in_phrase(self) -> list[str]:
        """In "_____ fluid", "synovial" for "amniotic": from the rivals of the whole term."""
        ending, opening = f" {self.head_after}", f"{self.word_before} "
        ends = contrasts().rivals(self.instance.text + ending) if self.head_after else set()
        opens = contrasts().rivals(opening + self.instance.lemma) if self.word_before else set()
        found = [term[: -len(ending)] for term in _spelt(ends) if term.lower().endswith(ending)]
        return found + [t[len(opening) :] for t in _spelt(opens) if t.lower().startswith(opening)]

    @cached_property
    def kin_lemmas(self) -> list[str]:
        """The lexicon's words among BERT's predictions for `listed`, likeliest first."""
        words = (bert().pieces[piece] for piece in best(self.kin, READ))
        lemmas = (self.lemma_of(word) for word in words if word.isalpha())
        spelt = (lexicon().spelling(lemma) for lemma in lemmas)
        own = self.instance.lemma.lower()
        return [lemma for lemma in dict.fromkeys(spelt) if lemma and lemma.lower() != own]

    @cached_property
    def kin_kind(self) -> np.ndarray:
        """The kind of thing that BERT expects. It stands in for BERT on words of several pieces."""
        numbers = [lexicon().number(lemma) or 0 for lemma in self.kin_lemmas[:12]]
        return unit(1 / np.arange(2, len(numbers) + 2, dtype=np.float32) @ lexicon().kinds[numbers])

    def lemma_of(self, word: str) -> str:
        """The dictionary form of a word that is to stand in the gap."""
        pos = self.instance.pos or "n"
        bases = wordnet().base_forms(word, pos)
        if not bases or (word in contrasts() and not any(b in contrasts() for b in bases[1:])):
            return word if word in bases or not bases else bases[0]
        return max(bases, key=lambda b: (sum(s.uses for s in wordnet().entry(b, pos)), b != word))
