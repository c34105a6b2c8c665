"""WordNet 3.0, from the tables that set-up writes with NLTK. A synset is known by its number."""

import json
from collections import defaultdict
from functools import cached_property, lru_cache
from typing import NamedTuple

from tasks.assets import WORDNET
from tasks.once import once

# WordNet's rules of detachment, from its manual page morphy(7WN).
ENDINGS = {
    "n": "s: ses:s xes:x zes:z ches:ch shes:sh men:man ies:y",
    "v": "s: ies:y es:e es: ed:e ed: ing:e ing:",
    "a": "er: est: er:e est:e",
    "r": "",
}
DETACH = {pos: [rule.split(":") for rule in rules.split()] for pos, rules in ENDINGS.items()}
DETACHABLE = {pos: tuple(old for old, _ in rules) for pos, rules in DETACH.items()}
POS_OF_TAG = {"NN": "n", "VB": "v", "JJ": "a", "RB": "r"}
# Bounds each cache, so that a worker's memory stays flat.
CACHED = 30_000


class Synset(NamedTuple):
    name: str
    pos: str  # n, v, a or r; satellite adjectives are a
    label: str  # the lexicographer file, such as noun.animal
    lemmas: list[str]
    definition: str
    is_name: bool  # an instance, such as a person or a city
    hypernyms: list[int]
    hyponyms: list[int]
    antonyms: list[int]
    similar: list[int]
    wholes: list[int]
    derived: list[str]


class Sense(NamedTuple):
    pos: str
    synset: int
    uses: int  # how often WordNet's tagged corpus has the word in this sense


class WordNet:
    def __init__(self) -> None:
        words = WORDNET.file("words.txt").read_text().split("\n")
        senses = WORDNET.file("senses.txt").read_text().split("\n")
        try:
            self._senses = dict(zip(words, senses, strict=True))
            self._exceptions = json.loads(WORDNET.file("exceptions.json").read_bytes())
        except ValueError as error:
            raise WORDNET.damaged(str(error)) from error
        self._records = WORDNET.file("synsets.jsonl").read_bytes().split(b"\n")
        self.base_forms = lru_cache(CACHED)(self._base_forms)
        self.synset = lru_cache(CACHED)(self._synset)
        self.senses = lru_cache(CACHED)(self._senses_of)
        self.ancestors = lru_cache(CACHED)(self._ancestors)

    def __len__(self) -> int:
        return len(self._records)

    def __contains__(self, word: str) -> bool:
        """Whether this very form is an entry."""
        return word.lower() in self._senses

    def words(self) -> list[str]:
        return list(self._senses)

    def _synset(self, number: int) -> Synset:
        return Synset(*json.loads(self._records[number]))

    def entry(self, lemma: str, pos: str | None = None) -> list[Sense]:
        """The senses of this very form, commonest first."""
        listed = self._senses.get(lemma.lower())
        fields = (sense.split() for sense in listed.split(",")) if listed else ()
        return [Sense(p, int(number), int(uses)) for p, number, uses in fields if pos in (None, p)]

    def _base_forms(self, word: str, pos: str) -> list[str]:
        word = word.lower().replace("_", " ")
        head, space, last = word.rpartition(" ")
        forms = [word, *self._exceptions[pos].get(word, ())]
        forms += [(head + space + stem).strip() for stem in self._stems(last, pos)]
        if pos == "v" and head:  # "woke up" inflects its first word
            first, _, rest = word.partition(" ")
            forms += [f"{stem} {rest}" for stem in self._stems(first, pos)]
        return [form for form in dict.fromkeys(forms) if f"{pos} " in self._senses.get(form, "")]

    def _stems(self, word: str, pos: str) -> list[str]:
        if listed := self._exceptions[pos].get(word):
            return listed
        rules = DETACH[pos] if word.endswith(DETACHABLE[pos]) else ()
        return [word.removesuffix(old) + new for old, new in rules if word.endswith(old)]

    @cached_property
    def _plurals(self) -> dict[str, list[str]]:
        plurals = defaultdict(list)
        for form, lemmas in self._exceptions["n"].items():
            # Not a form that is a word of its own, as "media" and "bases" are.
            if len(lemmas) == 1 and sum(sense.uses for sense in self.entry(form)) == 0:
                plurals[lemmas[0]].append(form)
        return plurals

    def irregular_plurals(self, noun: str) -> list[str]:
        return self._plurals.get(noun, [])

    def _senses_of(self, word: str, pos: str | None = None) -> tuple[Sense, ...]:
        return tuple(
            sense
            for part in pos or "nvar"
            for form in self.base_forms(word, part)
            for sense in self.entry(form, part)
        )

    def synsets(self, word: str, pos: str | None = None) -> list[int]:
        """The synsets of a word in any inflection, commonest first."""
        return list(dict.fromkeys(sense.synset for sense in self.senses(word, pos)))

    def by_name(self, name: str) -> int | None:
        """The synset that a name like `bank.n.01` stands for."""
        lemma, pos, order = ["", "", *name.rsplit(".", 2)][-3:]
        senses = self.entry(lemma.replace("_", " "), pos.replace("s", "a"))
        if order.isdecimal() and 1 <= int(order) <= len(senses):
            return senses[int(order) - 1].synset
        return None

    def sense_keys(self) -> dict[str, int]:
        """The synset of each key that sense-tagged corpora use."""
        lines = WORDNET.file("sense_keys.txt").read_text().splitlines()
        return {key: int(number) for key, number in map(str.split, lines)}

    def _ancestors(self, number: int) -> frozenset[int]:
        found: set[int] = set()
        frontier = [number]
        while frontier:  # not recursive: the verbs have a cycle
            parents = [p for p in self.synset(frontier.pop()).hypernyms if p not in found]
            found.update(parents)
            frontier += parents
        return frozenset(found)

    def siblings(self, number: int) -> list[int]:
        """Synsets with the same hypernym. Adjectives have none, so they give their opposites."""
        synset = self.synset(number)
        found = [child for parent in synset.hypernyms for child in self.synset(parent).hyponyms]
        found += synset.antonyms
        if synset.pos == "a" and not synset.antonyms:
            found += [other for head in synset.similar for other in self.synset(head).antonyms]
        return [other for other in dict.fromkeys(found) if other != number]

    def family(self, word: str) -> set[str]:
        """The word's base forms and the words derived from the same root."""
        forms = {form for pos in "nvar" for form in self.base_forms(word, pos)}
        derived = {other for number in self.synsets(word) for other in self.synset(number).derived}
        # A synset's derivations belong to all its synonyms; a shared start picks out this word's.
        return forms | {other for other in derived if any(other[:3] == f[:3] for f in forms)}

    def lemmas(self, number: int) -> list[str]:
        return self.synset(number).lemmas

    def definition(self, number: int) -> str:
        return self.synset(number).definition

    def name(self, number: int) -> str:
        return self.synset(number).name

    def label(self, number: int) -> str:
        return self.synset(number).label

    def pos(self, number: int) -> str:
        return self.synset(number).pos

    def hypernyms(self, number: int) -> list[int]:
        return self.synset(number).hypernyms

    def hyponyms(self, number: int) -> list[int]:
        return self.synset(number).hyponyms

    def antonyms(self, number: int) -> list[int]:
        return self.synset(number).antonyms

    def similar(self, number: int) -> list[int]:
        return self.synset(number).similar


@once
def wordnet() -> WordNet:
    return WordNet()
