"""The select stage: take candidates best first, until enough have passed every veto."""

import math
from collections.abc import Callable

from tasks.chains import ASSETS, CLOZE_ASSETS
from tasks.cloze.context import closeness
from tasks.cloze.explain import why_chosen
from tasks.cloze.profiles import PROFILES, Profile
from tasks.cloze.rankers import ranker_version
from tasks.cloze.second_key import article_says_so, read_options
from tasks.cloze.vetoes import MOST_RISK, OPEN, VETOES, Selection, centrality, give_away, openness
from tasks.cloze.wording import as_option
from tasks.cloze.work import ClozeWork, Option
from tasks.cores import side_by_side
from tasks.drafts import Draft
from tasks.inference.encoder import Span
from tasks.inference.reader import reader
from tasks.items import Candidate, NewItem, Provenance
from tasks.language.inflect import cased_like
from tasks.options import Options
from tasks.terms import GAP

# How many candidates the reader reads for each distractor wanted. A user's stem gets more.
READINGS, READINGS_IF_GIVEN = 4, 8
# How far its risk of being right sets a candidate back: the more open the gap, the further.
CAUTION, CAUTION_IF_OPEN = 8, 40
# A key that was never the most central option would be a cue too.
CLEARLY_CENTRAL = 0.06
RUNNERS_UP = 4
NEAREST_REJECTS = 8
# The last places may go to the safest of the doubted candidates, while the risks of all the
# distractors add up to no more than this for each. An article has other sentences to try, but a
# user who gives a stem wants that one answered.
MEAN_RISK_IF_GIVEN = 0.35
# A second right answer spoils an item more surely than a weak distractor does.
RISK_WEIGHT = 5


def prepare() -> None:
    reader()


def as_read(work: ClozeWork, wanted: int) -> list[Option]:
    count = wanted * (READINGS_IF_GIVEN if work.gap.given else READINGS)
    first, rest = work.phrases[:count], work.phrases[count:]
    if not first or not first[0].features:  # numbers have none
        return [*work.phrases]
    read_options(work.gap, first)
    caution = CAUTION + CAUTION_IF_OPEN * openness(first)
    first.sort(key=lambda phrase: -phrase.score * math.exp(-caution * phrase.features["right"]))
    return first + rest


def closest_in_context(work: ClozeWork, wanted: int) -> list[Option]:
    before, _, after = work.gap.stem.partition(GAP)
    scores = closeness(Span(before, work.gap.key, after), [phrase.text for phrase in work.phrases])
    for phrase, score in zip(work.phrases, scores.tolist(), strict=True):
        phrase.score = score
    return sorted(work.phrases, key=lambda phrase: -phrase.score)


ORDERS: dict[str, Callable[[ClozeWork, int], list[Option]]] = {
    "read": as_read,
    "context": closest_in_context,
}


def run(drafts: list[Draft], options: Options) -> list[Draft]:
    def select(draft: Draft) -> Draft:
        if work := draft.cloze:
            selection, spare = _select(work, PROFILES[options.profile], options.distractors)
            if selection.is_full:
                draft.item = _item(draft, work, selection, spare, options)
            else:
                draft.dropped = "too few sound distractors"
        return draft

    return side_by_side(select, drafts)


def _select(work: ClozeWork, profile: Profile, wanted: int) -> tuple[Selection, list[Option]]:
    for phrase in work.phrases:
        phrase.text = as_option(phrase.text, work.lead, work.gap.key)
        if work.gap.stem.startswith(GAP) and work.gap.key[0].isupper():  # even beside "DNA"
            phrase.text = cased_like(phrase.text, "Sentence")
    waiting = ORDERS[profile.order](work, wanted)
    selection = Selection(work.gap, wanted, is_open=openness(waiting) >= OPEN)
    while waiting and not selection.is_full:
        option = waiting.pop(0)
        if why := _objection(selection, option, profile):
            work.reject(option, why)
        else:
            selection.chosen.append(option)
    _fill_with_the_safest(selection)
    if selection.is_full and not work.gap.given:
        _move_key_off_centre(selection, waiting, profile)
    selection.chosen.sort(key=lambda option: -option.score)
    work.rejects = [reject for reject in work.rejects if reject.text not in selection.texts]
    return selection, waiting


def _objection(selection: Selection, option: Option, profile: Profile) -> str | None:
    return next(filter(None, (VETOES[name](selection, option) for name in profile.vetoes)), None)


def _move_key_off_centre(selection: Selection, spare: list[Option], profile: Profile) -> None:
    """Each distractor was chosen for being like the key, which tends to leave the key most like the
    rest. Where a spare one is as sound, it takes the last place."""
    key, (*kept, last) = selection.gap.key, selection.chosen
    if "read" not in last.features or centrality(key, selection.chosen) < CLEARLY_CENTRAL:
        return
    trial = Selection(selection.gap, selection.wanted, kept)
    for place, option in enumerate(spare):
        if not _objection(trial, option, profile) and centrality(key, [*kept, option]) < 0:
            selection.chosen[-1], spare[place] = option, last
            return


def _fill_with_the_safest(selection: Selection) -> None:
    def risk(option: Option) -> float:
        return option.features.get("right", 0)

    given = selection.gap.given
    allowed = selection.wanted * (MEAN_RISK_IF_GIVEN if given else MOST_RISK)
    doubted = selection.doubted + (selection.unconvincing if given else [])
    for option in sorted(doubted, key=lambda o: RISK_WEIGHT * risk(o) + o.features["unfit"]):
        is_safe = risk(option) < 0.5 and sum(map(risk, [*selection.chosen, option])) <= allowed
        if not selection.is_full and is_safe and not give_away(selection, option):
            selection.chosen.append(option)


def _item(
    draft: Draft, work: ClozeWork, selection: Selection, spare: list[Option], options: Options
) -> NewItem:
    gap = work.gap

    def explained(option: Option) -> Candidate:
        return Candidate(text=option.text, score=option.score, why=why_chosen(option))

    # Any of the runners-up may be swapped in, so they must not repeat one another either.
    offered = Selection(gap, selection.wanted + RUNNERS_UP, [*selection.chosen])
    for option in spare:
        chances = {"good": 1, "right": 0} | option.features
        is_likely = chances["good"] > 0.5 and chances["right"] < 2 * MOST_RISK
        is_likely = is_likely and not article_says_so(gap, option.text)
        if is_likely and not offered.is_full and not give_away(offered, option):
            offered.chosen.append(option)
    sound = math.prod(option.features.get("good", 1) for option in selection.chosen)
    assets = ASSETS if draft.sentence else CLOZE_ASSETS
    models = {asset.name: asset.version for asset in assets}
    is_estimated = "second key" in PROFILES[options.profile].vetoes
    return NewItem(
        kind="cloze",
        fingerprint=draft.fingerprint or "",
        stem=gap.stem,
        key=gap.key,
        distractors=selection.texts,
        concepts=gap.concepts,
        level=gap.level,
        notes=draft.item.notes if draft.item else [],
        confidence=round(gap.quality * sound, 2) if is_estimated else None,
        provenance=Provenance(
            source=options.source,
            position=gap.position,
            passage=gap.passage,
            profile=options.profile,
            models=models | {"ranker": ranker_version()},
            scores={"gap": gap.quality} | ({"distractors": sound} if is_estimated else {}),
            chosen=[explained(option) for option in selection.chosen],
            runners_up=[explained(option) for option in offered.chosen[selection.wanted :]],
            dropped=sorted(work.rejects, key=lambda reject: -reject.score)[:NEAREST_REJECTS],
        ),
    )
