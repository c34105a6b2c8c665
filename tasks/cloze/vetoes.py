"""Reasons not to add one more distractor to those already chosen."""

from collections.abc import Callable
from dataclasses import dataclass, field
from statistics import fmean

from tasks.cloze.evidence import meanings_of
from tasks.cloze.second_key import article_says_so
from tasks.cloze.work import Gap, Option
from tasks.language.contrast_sets import contrasts
from tasks.language.flaws import find_flaws, option_flaws
from tasks.language.flaws.options import are_rivals
from tasks.language.flaws.words import roots, same_word

# Limits on the estimated chances, chosen on the dev part of the labels. Stricter ones lose many
# more gaps than they save items.
MOST_RISK, LEAST_GOOD = 0.06, 0.75
# A user's stem cannot be traded for a better one, and under those limits it would lose many of the
# distractors that a question writer picks. So it keeps the strict risk only if its gap is open:
# if the likeliest few candidates are, on average, this likely to be right.
MOST_RISK_IF_CLOSED, LEAST_GOOD_IF_GIVEN = 0.2, 0.5
OPEN, FIRST_FEW = 0.22, 6
TWINS = 0.8  # the cosine of MiniLM's vectors
FLAW_REASONS = {
    "second_key": "a synonym of the key",
    "duplicate_options": "too like another option",
    "article_cue": "ruled out by a/an",
    "inflection_cue": "ruled out by its word form",
    "length_cue": "would leave the key far the longest",
    "convergence_cue": "would let the options point to the key",
}


@dataclass
class Selection:
    gap: Gap
    wanted: int
    chosen: list[Option] = field(default_factory=list)
    doubted: list[Option] = field(default_factory=list)  # vetoed on their risk alone
    unconvincing: list[Option] = field(default_factory=list)
    is_open: bool = True

    @property
    def texts(self) -> list[str]:
        return [option.text for option in self.chosen]

    @property
    def is_full(self) -> bool:
        return len(self.chosen) >= self.wanted


def repeat(selection: Selection, option: Option) -> str | None:
    others = [selection.gap.key, *selection.texts]
    return "repeats an option" if any(same_word(option.text, other) for other in others) else None


def give_away(selection: Selection, option: Option) -> str | None:
    gap, names = selection.gap, contrasts().aliases(option.lemma)
    flaws = option_flaws(gap.stem, gap.key, option.text, selection.texts)
    if any(other.lemma.lower() in names or _are_twins(option, other) for other in selection.chosen):
        flaws.append("duplicate_options")
    # These two are flaws of the whole set. The user's own key may leave no way round them.
    if len(selection.chosen) == selection.wanted - 1 and not gap.given and not flaws:
        whole = find_flaws(gap.stem, gap.key, [*selection.texts, option.text])
        flaws = [flaw for flaw in whole if flaw in ("length_cue", "convergence_cue")]
    return FLAW_REASONS[flaws[0]] if flaws else None


def _are_twins(one: Option, other: Option) -> bool:
    """Like "thermal gradient" and "temperature gradient", or "Guantanamo" with its "Bay"."""
    if "numbers" in one.origins:
        return False
    shorter, longer = sorted((set(roots(each.text)) for each in (one, other)), key=len)
    if shorter and shorter < longer:
        return True
    vectors = meanings_of([one.lemma, other.lemma])
    return vectors[0] @ vectors[1] > TWINS and not are_rivals(one.text, other.text)


def centrality(key: str, distractors: list[Option]) -> float:
    """How much more like the other options the key is than any distractor is."""
    vectors = meanings_of([key, *(option.text for option in distractors)])
    own, *others = (vectors @ vectors.sum(axis=0)).tolist()
    return own - max(others)


def openness(options: list[Option]) -> float:
    read = [option.features for option in options if "read" in option.features]
    likeliest = sorted(read, key=lambda features: -features["appeal"])[:FIRST_FEW]
    return fmean(features["right"] for features in likeliest) if read else 0


def _limits(selection: Selection) -> tuple[float, float]:
    if selection.gap.given:
        return MOST_RISK if selection.is_open else MOST_RISK_IF_CLOSED, LEAST_GOOD_IF_GIVEN
    # A vocabulary question may offer words of another kind, so long as they are wrong.
    return MOST_RISK, 0 if selection.gap.concepts else LEAST_GOOD


def second_key(selection: Selection, option: Option) -> str | None:
    if article_says_so(selection.gap, option.text):
        return "the text says this too"
    if not option.features:  # a number, wrong by its making
        return None
    most_risk, least_good = _limits(selection)
    chances = option.features
    is_convincing = "read" in chances and chances["good"] >= least_good
    if is_convincing and chances["right"] <= most_risk:
        return None
    (selection.doubted if is_convincing else selection.unconvincing).append(option)
    is_risky = chances["right"] > min(most_risk, chances["unfit"])
    return "may be right as well" if is_risky else "not a convincing option here"


VETOES: dict[str, Callable[[Selection, Option], str | None]] = {
    "repeat": repeat,
    "give-away": give_away,
    "second key": second_key,
}
