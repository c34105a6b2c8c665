"""The predict stage: gather candidates for each instance of each key."""

import random
from collections.abc import Callable

from tasks.cloze import evidence as prompts
from tasks.cloze.evidence import WINDOW, Evidence
from tasks.cloze.features import describe
from tasks.cloze.generators import GENERATORS
from tasks.cloze.instances import lead_of, read_instances
from tasks.cloze.profiles import PROFILES, Profile
from tasks.cloze.rankers import ranker
from tasks.cloze.wording import like
from tasks.cloze.work import AS_ANSWER, ClozeWork, Option
from tasks.cores import side_by_side
from tasks.drafts import Draft, cloze_work
from tasks.inference.encoder import bert, minilm
from tasks.language.contrast_sets import contrasts
from tasks.language.lexicon import lexicon
from tasks.language.net import Net, table
from tasks.language.parser import english, parse
from tasks.options import Options

# Enough that the checkers leave a choice; more only slow the later stages.
SHORTLIST = 24
SAFE = 6
# The ranker was fitted without articles and levels, so these get places whatever it thinks.
HEARD_ANYWAY = {"article": 5, "at level": 12}


def prepare() -> None:
    bert(), english(), minilm(), lexicon(), contrasts()


def run(drafts: list[Draft], options: Options) -> list[Draft]:
    profile, retriever = PROFILES[options.profile], ranker().retriever

    def predict(work: ClozeWork) -> None:
        for evidence in gather([work], profile, options.seed, retriever):
            candidates = pool(evidence, profile)
            evidence.instance.options = SHORTLISTS[profile.shortlist](evidence, candidates)

    side_by_side(predict, cloze_work(drafts))
    return drafts


def gather(works: list[ClozeWork], profile: Profile, seed: int, retriever: Net) -> list[Evidence]:
    """Read each key in its sentence, and put the profile's prompts to BERT."""
    sentences = parse(work.gap.filled(work.gap.key) for work in works)
    for work, sentence in zip(works, sentences, strict=True):
        work.lead = lead_of(work.gap.key)
        work.instances = read_instances(work.gap, sentence, profile.split)
    pairs = [(work.gap, instance) for work in works for instance in work.instances]
    asked = [prompts.masked, *([prompts.listed] if "listed" in profile.generators else [])]
    spans = [prompt(instance) for _, instance in pairs for prompt in asked]
    answers = bert().predictions(spans, WINDOW).reshape(-1, len(asked), len(bert().pieces))
    return [
        Evidence(gap, instance, random.Random(f"{seed} {gap.stem}"), retriever, *rows)
        for (gap, instance), rows in zip(pairs, answers, strict=True)
    ]


def pool(evidence: Evidence, profile: Profile) -> list[Option]:
    """Every generator's candidates, each once, in the form of the key."""
    instance = evidence.instance
    own = {instance.text.lower(), instance.lemma.lower()}
    found: dict[str, Option] = {}
    for origin in profile.generators:
        for place, lemma in enumerate(GENERATORS[origin](evidence), 1):
            text = lemma if origin == "numbers" else like(instance, lemma)
            if text.lower() in own or lemma.lower() in own:
                continue
            option = found.setdefault(text.lower(), Option(text=text, lemma=lemma))
            option.origins.append(origin)
            if origin == "contrasts":  # they tell "WHO" from "who"
                option.text, option.lemma = text, lemma
            if origin == "masked":
                option.predicted = option.predicted or place
        if origin == "numbers" and found:
            break  # only another number can stand in for a number
    return list(found.values())


def learned(evidence: Evidence, options: list[Option]) -> list[Option]:
    if not options or options[0].origins == ["numbers"]:
        return options
    scorer = ranker().scorer
    describe(evidence, options)
    names = evidence.instance.packed_names = list(options[0].features)
    rows = table([option.features for option in options], names)
    scores = scorer(rows[:, [names.index(name) for name in scorer.inputs]])[:, 0]
    for option, row, score in zip(options, rows, scores.tolist(), strict=True):
        option.score, option.packed = score, row.tobytes()
        option.features = {AS_ANSWER: float(option.features[AS_ANSWER])}
    ranked = sorted(options, key=lambda option: -option.score)
    shortlist, rest = ranked[:SHORTLIST], ranked[SHORTLIST:]
    # Where the gap is open, the likeliest candidates are all right answers.
    shortlist += sorted(rest[:SHORTLIST], key=lambda o: o.features[AS_ANSWER])[:SAFE]
    for origin, places in HEARD_ANYWAY.items():
        shortlist += [o for o in rest if origin in o.origins and o not in shortlist][:places]
    return shortlist


SHORTLISTS: dict[str, Callable[[Evidence, list[Option]], list[Option]]] = {
    "learned": learned,
    "all": lambda evidence, options: options,
}
