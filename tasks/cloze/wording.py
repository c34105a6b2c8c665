"""Write a candidate the way the key is written."""

from functools import lru_cache

from tasks.cloze.work import Instance
from tasks.language.frequency import zipf
from tasks.language.inflect import INFLECTED_TAGS, article_for, cased_like, inflect
from tasks.language.wordnet import wordnet

# A plural this much rarer (in powers of ten) than its singular belongs to a mass noun: "oxygens".
MASS_NOUN_GAP = 1.9


@lru_cache(50_000)
def in_form(lemma: str, tag: str, pos: str | None) -> str:
    """The lemma inflected for the tag, or as it is where it has no such form."""
    if tag not in INFLECTED_TAGS or pos is None:
        return lemma
    words = lemma.lower().split()
    head = words[0] if pos == "v" else words[-1]
    bases = wordnet().base_forms(head, pos)
    if pos != "n":
        if bases and head not in bases:  # already inflected, perhaps for another tag
            lemma = " ".join([bases[0], *words[1:]]) if pos == "v" else bases[0]
        return inflect(lemma, tag) if bases else lemma
    noun, of, rest = lemma.partition(" of ")
    if of:
        return in_form(noun, tag, pos) + of + rest
    is_plural = bases != [head] if bases else head.endswith("s")
    if (is_plural and not head.endswith("ss")) or (not bases and wordnet().senses(head)):
        return lemma
    # The commoner of "atria" and "atriums".
    irregular = [lemma[: -len(head)] + form for form in wordnet().irregular_plurals(head)]
    plural = max([inflect(lemma, tag), *irregular], key=lambda form: zipf(form.split()[-1]))
    return lemma if zipf(head) - zipf(plural.split()[-1]) > MASS_NOUN_GAP + _slack(head) else plural


def _slack(word: str) -> float:
    # Technical words are so rare that their plurals may be missing from the frequency list.
    return 1.0 if zipf(word) < 2.9 else 0.0


def like(instance: Instance, lemma: str) -> str:
    return in_form(lemma, instance.tag, instance.pos)


def as_option(text: str, lead: str, key: str) -> str:
    """With the key's opening words and its case."""
    *opening, last = lead.split() or [""]
    if last.lower() in ("a", "an"):
        lead = cased_like(" ".join([*opening, article_for(text)]), lead) + " "
    return lead + cased_like(text, key[len(lead) :] if last.lower() not in ("a", "an") else "")
