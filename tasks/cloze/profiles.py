"""What each stage does under each profile. The names are entries in that stage's own table."""

from dataclasses import dataclass, replace

from tasks.terms import ProfileName


@dataclass(frozen=True)
class Profile:
    split: str  # predict: how a key becomes instances
    generators: tuple[str, ...]  # predict
    shortlist: str  # predict: how the pool is cut
    senses: tuple[str, ...]  # disambiguate: whose sense is needed
    checkers: tuple[str, ...]  # filter
    scorers: tuple[str, ...]  # rank: multiplied together
    keep: int  # rank: how many candidates of an instance go on
    order: str  # select
    vetoes: tuple[str, ...]  # select
    alpha: float = 0.0  # the weight of W, the likeness of definitions
    beta: float = 0.0  # the weight of P, the place among BERT's predictions
    gamma: float = 1.0  # the penalty L, for another lexical label


DEFAULT = Profile(
    split="whole",
    generators=(
        "numbers",
        "listed",
        "contrasts",
        "siblings",
        "neighbours",
        "retrieved",
        "in phrase",
        "same head",
        "article",
        "swaps",
        "at level",
    ),
    shortlist="learned",
    senses=("key",),
    checkers=(
        "same answer",
        "related",
        "in stem",
        "classroom",
        "level",
        "grammar",
        "names",
        "fits",
    ),
    scorers=("learned",),
    keep=24,
    order="read",
    vetoes=("give-away", "second key"),
)
# CQG, from "Constructing Cloze Questions Generatively", with its published constants.
PAPER = Profile(
    split="instances",
    generators=("masked", "all siblings"),
    shortlist="all",
    senses=("key", "candidates"),
    # The order does not change what survives, so the two that need a parse go last.
    checkers=("lexical", "synonym", "inherited", "pos", "ner"),
    scorers=("E", "W", "P"),
    keep=10,
    order="context",
    vetoes=("repeat",),
    alpha=20.5,
    beta=1.1,
)
PROFILES: dict[ProfileName, Profile] = {"default": DEFAULT, "paper": PAPER}

ABLATIONS = {
    "E": replace(PAPER, scorers=("E",)),
    "E/W": replace(PAPER, scorers=("E", "W"), alpha=5.2),
    "E/P": replace(PAPER, scorers=("E", "P")),
    # The paper gives no value for gamma; this is the middle of its range.
    "relaxed": replace(
        PAPER,
        checkers=("relaxed lexical", "synonym", "inherited", "pos", "ner"),
        scorers=("E", "W", "P", "L"),
        gamma=0.5,
    ),
}
