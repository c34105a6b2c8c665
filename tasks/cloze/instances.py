"""Read a key in its sentence: its parts, and the lemma, form and kind of each."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from tasks.cloze.work import Gap, Instance
from tasks.language.contrast_sets import contrasts
from tasks.language.inflect import INFLECTED_TAGS
from tasks.language.wordnet import POS_OF_TAG, wordnet
from tasks.terms import GAP

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

Range = tuple[int, int]  # characters of the key
LEAD = re.compile(
    r"(?:(?:by|in|on|at|to|of|from|with|for|into|through) )?(?:(?:the|an?|its|their) )?(?=\S)", re.I
)
PLAIN_TAG = {"n": "NN", "v": "VB", "a": "JJ", "r": "RB"}
LONGEST_ENTRY = 6  # words


def lead_of(key: str) -> str:
    """The key's opening preposition and article, unless they belong to the term."""
    found = LEAD.match(key)
    is_term = key in contrasts() or re.match(r"A [A-Z0-9]|[Aa] (?:and|or) ", key)
    return found[0] if found and not is_term else ""


def whole(key: str) -> list[Range]:
    return [(0, len(key))]


def longest_entries(key: str) -> list[Range]:
    """Split from the right into the longest WordNet entries: abnormal + white blood cells."""
    words = [word.span() for word in re.finditer(r"\S+", key)]
    ranges = []
    while words:
        end = words[-1][1]
        tried = range(max(0, len(words) - LONGEST_ENTRY), len(words))
        first = next((n for n in tried if wordnet().senses(key[words[n][0] : end])), len(words) - 1)
        ranges.append((words[first][0], end))
        del words[first:]
    return ranges[::-1]


SPLITS: dict[str, Callable[[str], list[Range]]] = {"whole": whole, "instances": longest_entries}


def read_instances(gap: Gap, sentence: "Doc", split: str) -> list[Instance]:
    """`sentence` is the parse of the stem with its key."""
    lead = lead_of(gap.key)
    offset = gap.stem.index(GAP) + len(lead)
    ranges = SPLITS[split](gap.key[len(lead) :])
    instances = [read_instance(sentence, offset + start, offset + end) for start, end in ranges]
    if lead:  # each option will bring its own article, so the key's must not sway the models
        instances[0].before = re.sub(r"\b[Aa]n? $", "the ", instances[0].before)
    return instances


def head_at(sentence: "Doc", start: int, end: int) -> "Token":
    """The word that carries the form of these characters."""
    words = [t for t in sentence if t.idx < end and t.idx + len(t) > start]
    words = [word for word in words if not word.is_punct] or words
    if words[0].tag_ in ("VB", "VBZ", "VBP", "VBD") and words[0].dep_ not in ("amod", "compound"):
        return words[0]
    if len(words) > 1 and words[1].tag_ == "RP":
        return words[0]
    return next((words[n - 1] for n in range(1, len(words)) if words[n].tag_ == "IN"), words[-1])


def read_instance(sentence: "Doc", start: int, end: int) -> Instance:
    text, head = sentence.text[start:end], head_at(sentence, start, end)
    tag, pos = _form(text, head)
    return Instance(
        before=sentence.text[:start],
        text=text,
        after=sentence.text[end:],
        lemma=_lemma(text, head, tag, pos),
        tag=tag,
        pos=pos,
        entity=head.ent_type_,
    )


def _form(text: str, head: "Token") -> tuple[str, str | None]:
    """The tagger's verdict, unless the dictionary rules it out."""
    tag, pos = head.tag_, POS_OF_TAG.get(head.tag_[:2])
    senses = wordnet().senses(text) or wordnet().senses(head.text)
    if senses and tag != "CD" and all(sense.pos != pos for sense in senses):
        pos = max(senses, key=lambda sense: sense.uses).pos
        tag = PLAIN_TAG[pos]
    if text.islower():
        tag = tag.replace("NNP", "NN")
    if pos == "n" and (bases := wordnet().base_forms(head.text, "n")):
        is_plural = bases != [head.lower_] and not head.lower_.endswith("ss")
        if not is_plural or head.lower_ not in bases:
            tag = tag.removesuffix("S") + "S" * is_plural
    elif pos == "n" and head.lower_.endswith("ae"):  # a Latin plural that WordNet lacks
        tag = "NNS"
    return tag, pos


def _lemma(text: str, head: "Token", tag: str, pos: str | None) -> str:
    if tag not in INFLECTED_TAGS or pos is None:
        return text
    bases = [base for base in wordnet().base_forms(head.text, pos) if base != head.lower_]
    base = max(bases, key=lambda b: sum(s.uses for s in wordnet().entry(b, pos)), default=None)
    before, _, after = text.rpartition(head.text)
    lemma = before + (base or re.sub("ae$", "a", head.lemma_)) + after
    # "United States" and "Middle Ages" are terms as they stand.
    return text if text in contrasts() and lemma not in contrasts() else lemma
