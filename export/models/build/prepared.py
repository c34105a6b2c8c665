"""The levels, lemmas and forms of the commonest words."""

import json
from pathlib import Path

from wordfreq import top_n_list

from export.models.vocabulary import writers_words
from tasks.language.cefr import base_forms, listed_rank
from tasks.sentences.tagging import inflections

FUNCTIONS = (listed_rank, base_forms, inflections)
WORDS = 30_000


def build(target: Path) -> None:
    # One word that is missing costs a command half a second, so all that the writer has are here.
    listed = [*top_n_list("en", WORDS), *writers_words()]
    forms = (form for word in listed for form in (word, word.lower(), word.split("'")[0]))
    words = list(dict.fromkeys(forms))
    for function in FUNCTIONS:
        lines = (f"{word}\n{json.dumps(function(word))}" for word in words)
        (target / f"{function.__name__}.txt").write_text("\n".join(lines), "utf-8")
