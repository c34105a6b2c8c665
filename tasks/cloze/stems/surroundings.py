"""What the rest of the article offers a gap: likely distractors, and sentences on its point."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from math import log1p

from tasks.cloze.stems.article import LONGEST_NEIGHBOUR, Article
from tasks.cloze.stems.choices import Choice
from tasks.cloze.stems.keys import YEAR
from tasks.cloze.stems.screen import ADDRESS
from tasks.cloze.stems.sentence_features import NAMING
from tasks.cloze.stems.sentences import TITLES
from tasks.cloze.stems.spans import LONGEST_TERM
from tasks.cloze.work import Gap
from tasks.language.flaws.amounts import ADDED
from tasks.language.flaws.forms import usual_part_of_speech
from tasks.language.flaws.words import FUNCTION_WORDS, remembered, root, roots
from tasks.language.frequency import zipf
from tasks.language.wordnet import wordnet

MOST_TERMS = 60
MOST_RELATED = 3
REACH = 40  # sentences on either side that offer terms
NEAREST_MENTIONS = 20  # of a word, on either side, that may be related
NOT_WORDS = re.compile(rf"{ADDRESS.pattern}|\$[^$]*\$|`[^`]*`|<[^<>]*>|\[[^\[\]]*\]", re.IGNORECASE)
LETTERS = r"[^\W\d_²³¹⁰-₟]"
CAPITALISED = rf"[A-ZÀ-Þ](?:{LETTERS}+(?:-{LETTERS}+)*|\.(?= [A-Z]))"
NAME = re.compile(rf"(?<![\w.-]){CAPITALISED}(?: (?:of |de |van |von )?{CAPITALISED})*(?![\w-])")
RUN = re.compile(rf"(?<![\w’'-]){LETTERS}+(?:[ -]{LETTERS}+)*(?![\w-])")
NAMED = re.compile(rf"{NAMING} (?:the |an? )?([a-z]+(?: [a-z]+)?)[.,;]")
# How far a term outranks an ordinary noun that is as near and as frequent.
TAUGHT, NAME_OR_PHRASE, NOUN = 3.0, 1.5, 1.0


class Surroundings:
    def __init__(self, article: Article, choices: list[Choice]) -> None:
        self.article = article
        self._offered: dict[int, dict[str, tuple[str, float]]] = {}
        self._keys: dict[int, list[Choice]] = {}
        for choice in choices:
            self._keys.setdefault(choice.sentence.position, []).append(choice)

    def gap(self, choice: Choice) -> Gap:
        position = choice.sentence.position
        return Gap(
            stem=choice.stem,
            key=choice.key,
            position=position,
            passage=self.article.passage(position),
            terms=self._terms(choice),
            related=self._related(choice),
            quality=round(choice.quality, 3),
        )

    def _terms(self, choice: Choice) -> list[str]:
        """The article's other terms and names, the nearest and most important first."""
        here = choice.sentence.position
        best: dict[str, tuple[float, str]] = {}
        for position in range(max(here - REACH, 0), min(here + REACH, len(self.article.sentences))):
            nearness = 1 / (1 + abs(position - here) / 20)
            for lemma, (term, worth) in self._terms_of(position).items():
                if worth * nearness > best.get(lemma, (0.0, ""))[0]:
                    best[lemma] = (worth * nearness, term)
        best.pop(choice.lemma, None)
        return [term for _, term in sorted(best.values(), reverse=True)[:MOST_TERMS]]

    def _related(self, choice: Choice) -> list[str]:
        """The sentences that share most with the stem, a rare word counting for more."""
        here = choice.sentence.position
        shared: Counter[int] = Counter()
        for word in dict.fromkeys(roots(re.sub(NAMING, "", choice.stem))):
            mentions = self.article.mentions([word])
            middle = bisect_left(mentions, here)
            for position in mentions[max(middle - NEAREST_MENTIONS, 0) : middle + NEAREST_MENTIONS]:
                shared[position] += round(100 / log1p(len(mentions)))
        del shared[here]
        texts = (self.article.sentences[position].text for position, _ in shared.most_common())
        return [text for text in texts if len(text) <= LONGEST_NEIGHBOUR][:MOST_RELATED]

    def _terms_of(self, position: int) -> dict[str, tuple[str, float]]:
        if position not in self._offered:
            found: dict[str, tuple[str, float]] = {}
            for term, standing in sorted(self._spot(position), key=lambda pair: pair[1]):
                if words := roots(term):
                    rarity = 7 - min(max(zipf(term), 3), 6)
                    worth = standing * rarity * log1p(1 + min(len(self.article.mentions(words)), 9))
                    found[" ".join(words)] = (term, worth)
            self._offered[position] = found
        return self._offered[position]

    def _spot(self, position: int) -> Iterator[tuple[str, float]]:
        sentence = self.article.sentences[position]
        if sentence.text.isupper():
            return
        text = NOT_WORDS.sub(";", sentence.text[:LONGEST_NEIGHBOUR])
        if not self._opens_with_a_name(text):
            text = text[:1].lower() + text[1:]
        taught = [*sentence.emphasised, *NAMED.findall(text)]
        yield from ((t, TAUGHT) for t in _as_in(text, taught) if t.count(" ") < LONGEST_TERM)
        for choice in self._keys.get(position, ()):
            yield from ((key, NOUN + TAUGHT * choice.quality) for key in _as_in(text, [choice.key]))
        for name in NAME.findall(text):
            first, _, rest = name.partition(" ")
            if not TITLES.fullmatch(name):
                yield (rest if first.lower() in FUNCTION_WORDS else name), NAME_OR_PHRASE
        yield from ((word, NOUN) for word in re.findall(r"\d+", text) if YEAR.fullmatch(word))
        for run in RUN.findall(NAME.sub(";", text)):
            yield from self._nouns(run.split())

    def _opens_with_a_name(self, text: str) -> bool:
        first = next(iter(re.findall(r"^\w+", text)), "")
        if not first or first.lower() in FUNCTION_WORDS:
            return False
        if first.isupper() or re.match(r"[\w.]+ [A-Z]", text):
            return True
        if used := self.article.spelling(first):
            return used == first
        lemmas = {lemma for s in wordnet().synsets(first) for lemma in wordnet().lemmas(s)}
        if not lemmas:
            return not first.endswith(("s", "ly", "ing", "ion"))
        return first in lemmas and first.lower() not in lemmas

    def _nouns(self, words: list[str]) -> Iterator[tuple[str, float]]:
        """From the right, the longest phrase that WordNet lists or the article repeats."""
        end = len(words)
        while end:
            start = end - 1
            for earlier in range(max(end - LONGEST_TERM, 0), end - 1):
                if self._is_phrase(words[earlier:end]):
                    start = earlier
                    yield " ".join(words[start:end]), NAME_OR_PHRASE
                    break
            else:
                if _mostly(words[start]) == "n":
                    yield words[start], NOUN
            end = start

    def _is_phrase(self, words: list[str]) -> bool:
        if words[0] in FUNCTION_WORDS or words[-1] in FUNCTION_WORDS or words[0] in ADDED:
            return False
        if any(" ".join([*words[:-1], last]) in wordnet() for last in {words[-1], root(words[-1])}):
            return bool(wordnet().synsets(" ".join(words), "n"))
        return (
            len(self.article.mentions(roots(" ".join(words)))) > 1
            and _mostly(words[-1]) == "n"
            and all(_mostly(word) in {"n", "a"} for word in words[:-1])
        )


@remembered
def _mostly(word: str) -> str | None:
    return None if word in FUNCTION_WORDS or len(word) < 3 else usual_part_of_speech(word)


def _as_in(text: str, terms: list[str]) -> Iterator[str]:
    """The terms with the case that they have in the text."""
    for term in terms:
        spellings = (term, term[:1].lower() + term[1:])
        found = next((each for each in spellings if each in text), "")
        if RUN.fullmatch(found) and not FUNCTION_WORDS & {found.split()[0], found.split()[-1]}:
            yield found
