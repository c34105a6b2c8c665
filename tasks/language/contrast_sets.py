"""Terms that teachers set against one another, such as evaporation, condensation and melting.

The files in `contrasts/` are model-written, from general knowledge and no data set. A line is a
label, a colon and the members, best known first; `=` joins the names of one thing.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from tasks.language.letters import unaccented
from tasks.once import once

FOLDER = Path(__file__).parent / "contrasts"
CACHED = 50_000


class ContrastSet(NamedTuple):
    label: str
    members: list[list[str]]  # each member's names, commonest first


class Place(NamedTuple):
    number: int  # of the set
    member: int


class Contrasts:
    """A command looks at few of the sets, so each is parsed only when it is needed."""

    def __init__(self) -> None:
        texts = (path.read_text(encoding="utf-8") for path in sorted(FOLDER.glob("*.txt")))
        self._lines = [line for text in texts for line in text.splitlines()]
        self._holding: dict[str, list[int]] = defaultdict(list)
        for number, line in enumerate(self._lines):
            for name in _loosely(line.partition(": ")[2]).replace("=", ", ").split(", "):
                self._holding[name].append(number)
        self.set = cache(self._set)
        self.places = lru_cache(CACHED)(self._places)

    def __contains__(self, term: str) -> bool:
        return bool(self.places(term))

    def __iter__(self) -> Iterator[ContrastSet]:
        return map(self.set, range(len(self._lines)))

    def _set(self, number: int) -> ContrastSet:
        label, _, listed = self._lines[number].partition(": ")
        return ContrastSet(label, [member.split("=") for member in listed.split(", ")])

    def _places(self, term: str) -> list[Place]:
        folded = _folded(term)
        return [
            Place(number, member)
            for number in dict.fromkeys(self._holding.get(_loosely(term), ()))
            for member, names in enumerate(self.set(number).members)
            for name in names
            if _folded(name) == folded
        ]

    def rivals(self, term: str) -> set[str]:
        """Every name, in lower case, of whatever some set opposes to this term."""
        return {
            name.lower()
            for number, own in self.places(term)
            for member, names in enumerate(self.set(number).members)
            if member != own
            for name in names
        }

    def aliases(self, term: str) -> set[str]:
        """The term's other names, in lower case."""
        names = (self.set(number).members[member] for number, member in self.places(term))
        return {name.lower() for group in names for name in group} - {term.lower()}


def _loosely(text: str) -> str:
    return unaccented(text).lower().replace("-", " ").replace("’", "'")


def _folded(term: str) -> str:
    # Chemical symbols keep their case: He is not "he", nor CO cobalt.
    return term if len(term) <= 2 else _loosely(term)


contrasts = once(Contrasts)
