"""Why a candidate was offered, in a teacher's words."""

from tasks.cloze.work import Option

# The most telling first.
ORIGINS = {
    "numbers": "another value of the same kind",
    "contrasts": "usually taught in contrast with the key",
    "in phrase": "makes a term that is taught in contrast with the key's",
    "article": "a term from the same text",
    "swaps": "the key with one part changed",
    "same head": "a term of the same form",
    "siblings": "of the key's kind in WordNet",
    "all siblings": "of the key's kind in WordNet",
    "listed": "often listed beside the key",
    "at level": "a word at the learner's level",
    "masked": "fits the gap",
    "retrieved": "of a kind that question writers set against the key",
    "neighbours": "close to the key in kind",
}


def why_chosen(option: Option) -> str:
    return "; ".join([why for origin, why in ORIGINS.items() if origin in option.origins][:2])
