"""The paper's keys: the nouns, verbs, chunks and names of a parsed sentence."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from tasks.cloze.stems.names import find_names
from tasks.cloze.stems.spans import LONGEST_TERM
from tasks.cloze.stems.statements import is_statement
from tasks.inference.layout import Range
from tasks.language.flaws.words import FUNCTION_WORDS
from tasks.language.parser import parse
from tasks.language.wordnet import wordnet

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span, Token


def chunks_of(sentence: str) -> list[Range]:
    [doc] = parse([sentence])
    finders = (find_names, _nouns, _entries_with_of, _verbs) if is_statement(doc) else ()
    return sorted({(span.start_char, span.end_char) for find in finders for span in find(doc)})


def _nouns(doc: "Doc") -> Iterator["Span"]:
    """Each noun alone, and with each run of the modifiers before it."""
    for head in doc:
        if head.pos_ not in {"NOUN", "PROPN"} and not _acts_as_noun(head):
            continue
        if head.dep_ == "compound" or (head.i and head.text[0].isupper()):
            continue
        if head.i and wordnet().senses(doc[head.i - 1 : head.i + 1].text, "r"):
            continue  # an idiom, such as "in fact"
        start = head.i
        while doc[start : head.i + 1].text.count(" ") < LONGEST_TERM:
            longest = start == 0 or not _is_modifier(doc[start - 1], head)
            if longest or not _is_compound_entry(doc[start - 1 : head.i + 1]):
                yield doc[start : head.i + 1]
            if longest:
                break
            start -= 1


def _is_compound_entry(span: "Span") -> bool:
    """Half of "water vapour" is no key: only the other half would fit beside it."""
    return span[0].dep_ == "compound" and bool(wordnet().synsets(span.text, "n"))


def _entries_with_of(doc: "Doc") -> Iterator["Span"]:
    """Terms such as "board of directors", which no noun chunk holds."""
    for token in doc[1:-1]:
        phrase = doc[token.i - 1 : token.i + 2]
        if token.text == "of" and wordnet().synsets(phrase.text, "n"):
            yield phrase


def _acts_as_noun(token: "Token") -> bool:
    """The tagger misses rare nouns where it matters most: "... is called subduction"."""
    named = token.dep_ in {"oprd", "pobj", "dobj", "nsubj", "nsubjpass"}
    return named and token.pos_ in {"ADJ", "ADV", "VERB", "X"}


def _is_modifier(token: "Token", head: "Token") -> bool:
    if token.text == "-":
        return not token.whitespace_
    joined = token.nbor().text == "-" and not token.whitespace_
    modifies = token.dep_ in {"compound", "amod", "nmod"} and token.i < token.head.i <= head.i
    return token.is_alpha and (joined or (modifies and token.lower_ not in FUNCTION_WORDS))


def _verbs(doc: "Doc") -> Iterator["Span"]:
    for verb in doc:
        if verb.pos_ == "VERB" and verb.dep_ != "amod" and verb.is_lower:
            particle = any(child.dep_ == "prt" and child.i == verb.i + 1 for child in verb.rights)
            yield doc[verb.i : verb.i + 1 + particle]
