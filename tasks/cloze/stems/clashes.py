"""Which gaps cannot stand in one quiz, because the sentence of one shows the key of the other."""

from collections import Counter, defaultdict

from tasks.cloze.stems.choices import Choice
from tasks.cloze.stems.spans import LONGEST_NAME
from tasks.language.flaws.words import roots

# Up to this many items a pupil sees together, so that any mention of a key is a hint. A larger
# job stocks a bank, and there only a sentence on the same point gives a key away.
QUIZ_SIZE = 25
SAME_POINT = 3  # content words in common, besides the key
TRIES_PER_KEY = 3


def without_surplus(choices: list[Choice]) -> list[Choice]:
    """Keep the best few gaps for each key, which also keeps the number of clashes linear."""
    tries: Counter[str] = Counter()
    kept = []
    for choice in sorted(choices, key=lambda choice: -choice.merit):
        tries[choice.lemma] += 1
        if tries[choice.lemma] <= TRIES_PER_KEY:
            kept.append(choice)
    return kept


def find_clashes(choices: list[Choice], is_strict: bool) -> list[set[int]]:
    """For each choice, the places in the list of those that it reveals or that reveal it."""
    asking: dict[str, list[int]] = defaultdict(list)
    for place, choice in enumerate(choices):
        for phrase in _giveaways(choice):
            asking[phrase].append(place)
    words = [roots(choice.sentence.text) for choice in choices]
    clashes: list[set[int]] = [set() for _ in choices]
    for place, shown in enumerate(words):
        for phrase in _phrases(shown):
            for other in asking.get(phrase, ()):
                common = set(shown).intersection(words[other]).difference(phrase.split())
                hint = is_strict or len(common) >= SAME_POINT
                if hint and choices[other].sentence != choices[place].sentence:
                    clashes[place].add(other)
                    clashes[other].add(place)
    return clashes


def _giveaways(choice: Choice) -> set[str]:
    """The key, and the surname where it is a person's name."""
    return {choice.lemma, *(choice.lemma.split()[-1:] if choice.is_person else ())}


def _phrases(words: list[str]) -> set[str]:
    return {
        " ".join(words[start : start + length])
        for start in range(len(words))
        for length in range(1, LONGEST_NAME + 1)
    }
