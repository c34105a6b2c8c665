"""The distractor vocabulary: WordNet's usual words and phrases, and the contrast sets' terms."""

import re
import shutil
from pathlib import Path

import numpy as np

from tasks.assets import WEIGHTS
from tasks.inference.encoder import minilm
from tasks.language.contrast_sets import contrasts
from tasks.language.frequency import zipf
from tasks.language.net import Net
from tasks.language.ngrams import is_attested
from tasks.language.vectors import unit
from tasks.language.wordnet import wordnet

# A rarer word makes no tempting option, unless a contrast set vouches for it.
RAREST = 2.3
WORDLIKE = re.compile(r"[a-z][a-z'-]{2,}( [a-z'-]+){0,2}")
LABELLED_OFFENSIVE = re.compile(r"\b(offensive|obscene|vulgar|slur|disparaging|derogatory|slang)\b")


def terms() -> list[str]:
    found: dict[str, str] = {}
    for word in wordnet().words():
        if WORDLIKE.fullmatch(word) and zipf(word) >= RAREST and is_attested(word):
            senses = sorted(wordnet().entry(word), key=lambda sense: -sense.uses)
            synset = wordnet().synset(senses[0].synset)
            if synset.pos == "r" and " " in word:
                continue
            if not LABELLED_OFFENSIVE.search(synset.definition):
                found[word] = next((name for name in synset.lemmas if name.lower() == word), word)
    listed = (name for group in contrasts() for names in group.members for name in names)
    # The sets know the capitals that a classroom uses; lower case wins where both occur.
    for name in sorted(set(listed)):
        if name.islower() or not found.get(name.lower(), "").islower():
            found[name.lower()] = name
    return sorted(found.values())


def build(target: Path) -> None:
    listed = terms()
    meanings = minilm().embed(listed).astype(np.float16)
    project = Net.load(Path(shutil.copy(WEIGHTS / "kind.npz", target)))
    (target / "terms.txt").write_bytes("\n".join(listed).encode())
    np.save(target / "meanings.npy", meanings)
    np.save(target / "kinds.npy", unit(project(meanings)))
