"""The default profile, from predict to select, on real models."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.cloze.running import through
from tasks.cloze import select
from tasks.cloze.profiles import DEFAULT
from tasks.cloze.vetoes import Selection, centrality
from tasks.cloze.wording import as_option, in_form
from tasks.cloze.work import ClozeWork, Gap, Option
from tasks.drafts import Draft
from tasks.language.cefr import word_level
from tasks.language.flaws import find_flaws

pytestmark = pytest.mark.usefixtures("cloze_models")

ORGANELLES = "The organelles that release energy from glucose are the _____."


def drafts(*gaps):
    return through([Draft(index=0, cloze=ClozeWork(gap=gap)) for gap in gaps], DEFAULT)


def distractors(stem, key, **fields):
    [draft] = drafts(Gap(stem=stem, key=key, **{"given": True} | fields))
    return draft.item.distractors


@pytest.mark.parametrize(
    ("stem", "key", "kind"),
    [
        (
            ORGANELLES,
            "mitochondria",
            "ribosomes chloroplasts lysosomes vacuoles nuclei peroxisomes",
        ),
        (
            "_____ is the planet nearest the Sun.",
            "Mercury",
            "Venus Mars Earth Jupiter Saturn Neptune",
        ),
        ("The capital of Spain is _____.", "Madrid", "Barcelona Lisbon Seville Valencia Rome"),
    ],
)
def test_distractors_are_of_the_keys_kind_and_form(stem, key, kind):
    found = distractors(stem, key)
    assert len(set(found) & set(kind.split())) >= 2, found
    assert find_flaws(stem, key, found) == []


def test_a_multiword_key_gets_real_phrases():
    found = distractors("The energy that a body has because it moves is _____.", "kinetic energy")
    assert "potential energy" in found
    assert all(" " in each for each in found)


def test_a_key_that_begins_a_term_gets_the_beginnings_of_its_rivals():
    found = distractors("The _____ fluid cushions the fetus in the womb.", "amniotic")
    assert {"synovial", "cerebrospinal"} & set(found), found


def test_a_key_with_its_article_gets_options_with_theirs():
    found = distractors("A market with a few large sellers is called _____.", "an oligopoly")
    assert "a monopoly" in found


def test_distractors_agree_with_the_article_before_the_gap():
    found = distractors("A word that describes a noun is called an _____.", "adjective")
    assert all(each[0] in "aeiou" for each in found), found


@pytest.mark.parametrize(
    ("stem", "key", "also_right"),
    [
        ("Every cell is enclosed by a _____.", "cell membrane", {"plasma membrane", "membrane"}),
        (
            "Oxygen is carried by _____.",
            "red blood cells",
            {"erythrocytes", "blood cells", "cells"},
        ),
        ("The farm workers' union was led by _____.", "Cesar Chávez", {"Cesar Chavez", "Chavez"}),
        ("The whale is a very _____ animal.", "large", {"big", "huge", "enormous", "heavy"}),
    ],
)
def test_other_names_and_broader_terms_are_never_offered(stem, key, also_right):
    assert not also_right & set(distractors(stem, key))


def test_what_the_article_says_too_is_no_distractor():
    stem = "The moon Titan is known to have lakes of liquid _____ on its surface."
    usual = distractors(stem, "methane")[0]
    [draft] = drafts(
        Gap(stem=stem, key="methane", given=True, related=[stem.replace("_____", usual)])
    )
    assert usual not in draft.item.distractors
    assert (usual, "the text says this too") in [(r.text, r.why) for r in draft.cloze.rejects]


def test_a_gap_that_anything_fits_is_dropped_not_padded():
    [draft] = drafts(Gap(stem="Yesterday I saw a _____.", key="dog"))
    assert (draft.item, draft.dropped) == (None, "too few sound distractors")


def test_a_level_keeps_options_within_the_learners_words():
    found = distractors("The yellow fruit that monkeys love is the _____.", "banana", level="A2")
    assert {word_level(each) for each in found} <= {"A1", "A2"}


def test_a_vocabulary_question_offers_no_word_that_fits():
    stem = "I _____ a book from the library and took it back on Monday."
    found = distractors(stem, "borrowed", given=False, level="A2", concepts=["borrow"])
    assert not {"bought", "took", "got", "stole", "read", "rented"} & set(found)


def test_a_spare_distractor_moves_the_key_from_the_centre_of_the_options():
    def option(text):
        return Option(text=text, lemma=text, features={"read": 1, "good": 1, "right": 0})

    chosen = [option(text) for text in ("purple", "violet", "lemon")]
    selection = Selection(Gap(stem="Mixing red and yellow gives _____.", key="orange"), 3, chosen)
    assert centrality("orange", selection.chosen) > select.CLEARLY_CENTRAL
    spare = [option(text) for text in ("carrot", "pink", "blue")]
    select._move_key_off_centre(selection, spare, DEFAULT)
    assert centrality("orange", selection.chosen) < 0
    assert "lemon" in [each.text for each in spare]


def test_an_item_explains_itself():
    [draft] = drafts(Gap(stem=ORGANELLES, key="mitochondria"))
    provenance = draft.item.provenance
    assert [each.text for each in provenance.chosen] == draft.item.distractors
    assert all(each.why for each in provenance.chosen + provenance.runners_up + provenance.dropped)
    assert 0 < draft.item.confidence <= 1


def test_an_item_does_not_depend_on_its_batch_mates():
    gaps = [Gap(stem=f"The {n} layer of the Earth is the _____.", key=k) for n, k in LAYERS]
    assert [draft.item for draft in drafts(*gaps)] == [drafts(gap)[0].item for gap in gaps]


LAYERS = [("outer", "crust"), ("middle", "mantle"), ("central", "core")]


@pytest.mark.parametrize(
    ("lemma", "plural"),
    [
        ("Sons of Liberty", "Sons of Liberty"),
        ("state of matter", "states of matter"),
        ("atrium", "atria"),
        ("oxygen", "oxygen"),
        ("lungs", "lungs"),
        ("gas", "gases"),
    ],
)
def test_plurals_are_the_ones_that_people_write(lemma, plural):
    assert in_form(lemma, "NNS", "n") == plural


def test_the_keys_opening_words_open_each_option():
    assert as_option("acid", "A ", "A base") == "An acid"
    assert as_option("liver", "in the ", "in the kidney") == "in the liver"


ODD = [
    "é",
    "💧",
    "-",
    " ",
    "of",
    "the",
    "a",
    "cell",
    "7",
    ".",
    "'s",
    "[MASK]",
    "\n",
    "水",
    "\u200b",
    "_",
]
odd_text = st.lists(st.sampled_from(ODD), max_size=5).map("".join)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(odd_text, odd_text.filter(str.strip), odd_text)
def test_any_row_gives_distinct_distractors_or_a_reason(before, key, after):
    [draft] = drafts(Gap(stem=f"{before}_____{after}", key=key.strip(), given=True))
    assert draft.dropped or len({key, *draft.item.distractors}) == 4


def test_the_stages_use_neither_torch_nor_the_network():
    script = (
        "import socket, sys; socket.socket.connect = None\n"
        "from benchmarks.cloze.running import *\n"
        "rows = [GapRow(stem='Plants take in _____ from the air.', key='carbon dioxide')]\n"
        "assert through(drafts_for(rows), PROFILES['default'])[0].item\n"
        "assert not {'torch', 'transformers'} & sys.modules.keys()"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
