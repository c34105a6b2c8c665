"""Whether a parsed sentence states something."""

import re
from typing import TYPE_CHECKING

from tasks.language.flaws.forms import forms, usual_part_of_speech

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

# The tagger takes many of these for nouns.
COMMAND = re.compile(
    r"(?:Note|Notice|Recall|Remember|Consider|Imagine|Suppose|Assume|Say|Let|Visit|Watch|Read|View"
    r"|Click|Explore|Browse|Access|Check|Look|See|Try|Use|Study|List|State|Name|Compare|Contrast"
    r"|Find|Calculate|Explain|Describe|Discuss|Identify|Now (?:imagine|consider|suppose))"
    r"(?:[’']s| (?:that|how|why|what|the|an?|us|at|about|out|more|and|two|three|[A-Z]\w+))\b"
)
SUBJECTS = {"nsubj", "nsubjpass", "expl", "csubj"}


def is_statement(doc: "Doc") -> bool:
    """Neither a command nor a fragment.

    The parser misses the main clause of one sentence in ten, so a full stop and any verb will do.
    """
    if has_main_clause(doc):
        return True
    command = any(t.tag_ == "VB" and (t.i == 0 or t.dep_ == "ROOT") for t in doc)
    command |= bool(COMMAND.match(doc.text))
    has_verb = any(_is_finite(token) or _is_verb_taken_for_a_noun(token) for token in doc)
    return has_verb and doc[-1].is_punct and not command


def _is_verb_taken_for_a_noun(token: "Token") -> bool:
    """As in "Fresh water mixes with salt water"."""
    after_a_word = token.i > 0 and token.nbor(-1).pos_ in {"NOUN", "ADJ"}
    verb_like = "-s" in forms(token.text, "v") and usual_part_of_speech(token.text) == "v"
    return token.dep_ == "ROOT" and after_a_word and verb_like


def has_main_clause(doc: "Doc") -> bool:
    return not COMMAND.match(doc.text) and any(
        token.dep_ in SUBJECTS
        and token.head.dep_ == "ROOT"
        and (_is_finite(token.head) or (token.head.tag_ == "VB" and token.i < token.head.i))
        for token in doc
    )


def _is_finite(verb: "Token") -> bool:
    helpers = (child for child in verb.children if child.dep_ in {"aux", "auxpass"})
    return any(token.tag_ in {"VBZ", "VBP", "VBD", "MD"} for token in (verb, *helpers))
