"""A text's sentences, found without a model so that a whole book takes moments."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tasks.sources.prose import Paragraph, paragraphs
from tasks.terms import fingerprint

CLOSERS = "\"'”’»)]"
OPENERS = "\"'“‘«(["
STOP = re.compile(rf"(?<![.!?…])[.!?…]+(?: ?»)?[{re.escape(CLOSERS)}]* ")
# These come before a name or a number, so their stop never ends a sentence.
TITLES = re.compile(
    r"Mr|Mrs|Ms|Dr|Prof|St|Mt|Ft|Gen|Col|Lt|Sgt|Capt|Adm|Gov|Sen|Rep|Rev|Hon|Pres|Messrs"
    r"|MRS?|DR|PROF|[Ff]igs?|[Ee]qs?|[Vv]ol|pp?|ca?|cf|vs?|e\.g|i\.e|approx|lit|viz"
)
# These may end a sentence too: "in the U.S. The", but "the U.S. Patent Office".
SHORT_FORMS = re.compile(
    r"[A-Z]|(?:[A-Za-z]{1,2}\.)+[A-Za-z]|Jr|Sr|Inc|Ltd|Co|Corp|Bros|Nos?|etc|al"
    r"|Jan|Feb|Mar|Apr|Aug|Sept?|Oct|Nov|Dec"
)
SENTENCE_OPENER = re.compile(
    r"(?:The|An?|This|That|These|Those|It|Its|They|Their|He|His|She|Her|We|You|There|In|On|At|As"
    r"|By|For|From|To|With|But|And|However|When|While|If|After|Before|Although|Because|Since"
    r"|Many|Most|Some|Each|All|Both|One|Other|Such|Thus|Then|Today|During|What|How),? "
)
LONGEST_SHORT_FORM = 12


@dataclass(frozen=True)
class Sentence:
    text: str
    position: int
    fingerprint: str
    listed: bool = False
    emphasised: tuple[str, ...] = ()  # the terms in it that the author set in bold
    lead_in: int = 0  # how many characters of `text` are the sentence before it


def split(paragraph: str) -> Iterator[str]:
    start = 0
    for stop in STOP.finditer(paragraph):
        before = paragraph[max(start, stop.start() - LONGEST_SHORT_FORM) : stop.start()]
        after = paragraph[stop.end() : stop.end() + LONGEST_SHORT_FORM].lstrip(OPENERS)
        if _ends_sentence(re.split(r"[^\w.]", before)[-1], stop.group(), after):
            yield paragraph[start : stop.end()].strip()
            start = stop.end()
    if rest := paragraph[start:].strip():
        yield rest


def _ends_sentence(last_word: str, stop: str, after: str) -> bool:
    if after[:1].islower() and not after[1:2].isupper():  # "mRNA" and "pH" can open one
        return False
    if stop != ". ":
        return True
    if SHORT_FORMS.fullmatch(last_word) and not TITLES.fullmatch(last_word):
        return bool(SENTENCE_OPENER.match(after))
    return not TITLES.fullmatch(last_word)


def read_sentences(prose: list[Paragraph]) -> list[Sentence]:
    """Each sentence once, in order.

    A title is left out: one form of an article marks it as a heading and another cannot.
    """
    found: dict[str, Sentence] = {}
    for paragraph in prose:
        bold = dict.fromkeys(paragraph.terms)
        for text in split(paragraph.text):
            if not paragraph.listed and _is_title(text):
                continue
            # An author emphasises a term where it first appears.
            emphasised = tuple(term for term in bold if term in text)
            for term in emphasised:
                del bold[term]
            key = fingerprint(text)
            found.setdefault(key, Sentence(text, len(found), key, paragraph.listed, emphasised))
    return list(found.values())


def _is_title(text: str) -> bool:
    return not text.rstrip(CLOSERS).endswith(tuple(".!?…:")) and text.count(" ") < 15


def fingerprints(markdown: str) -> set[str]:
    """The fingerprint that an item would have, for every sentence of the text."""
    return {sentence.fingerprint for sentence in read_sentences(paragraphs(markdown))}
