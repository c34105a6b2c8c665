"""Terms that teachers set against one another, such as evaporation, condensation and melting.

The files in `contrasts/` are model-written, from general knowledge and no data set. A line is a
label, a colon and the members, best known first; `=` joins the names of one thing.
"""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from tasks.language.letters import unaccented
from tasks.once import once

FOLDER = Path(__file__).parent / "contrasts"


class ContrastSet(NamedTuple):
    label: str
    members: list[list[str]]  # each member's names, commonest first


class Place(NamedTuple):
    number: int  # of the set
    member: int


class Contrasts:
    def __init__(self) -> None:
        self.sets: list[ContrastSet] = []
        places = defaultdict(list)
        for path in sorted(FOLDER.glob("*.txt")):
            for line in path.read_text(encoding="utf-8").splitlines():
                label, _, listed = line.partition(": ")
                members = [member.split("=") for member in listed.split(", ")]
                for member, names in enumerate(members):
                    for name in names:
                        places[_folded(name)].append(Place(len(self.sets), member))
                self.sets.append(ContrastSet(label, members))
        self._places = dict(places)

    def __contains__(self, term: str) -> bool:
        return _folded(term) in self._places

    def places(self, term: str) -> list[Place]:
        return self._places.get(_folded(term), [])

    def rivals(self, term: str) -> set[str]:
        """Every name, in lower case, of whatever some set opposes to this term."""
        return {
            name.lower()
            for number, own in self.places(term)
            for member, names in enumerate(self.sets[number].members)
            if member != own
            for name in names
        }

    def aliases(self, term: str) -> set[str]:
        """The term's other names, in lower case."""
        names = (self.sets[number].members[member] for number, member in self.places(term))
        return {name.lower() for group in names for name in group} - {term.lower()}


def _folded(term: str) -> str:
    # Chemical symbols keep their case: He is not "he", nor CO cobalt.
    return term if len(term) <= 2 else unaccented(term).lower().replace("-", " ").replace("’", "'")


contrasts = once(Contrasts)
