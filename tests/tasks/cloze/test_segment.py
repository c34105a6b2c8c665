import re
from itertools import permutations
from pathlib import Path
from random import Random

import pytest

from tasks import assets
from tasks.cloze import segment
from tasks.cloze.stems import choices
from tasks.cloze.stems.sentences import fingerprints
from tasks.errors import BadRequest
from tasks.language.cefr import word_level
from tasks.schema import ClozeRequest, DistractorsRequest, GapRow
from tasks.sources.prose import paragraphs
from tasks.terms import GAP

ARTICLE = (Path(__file__).parents[3] / "examples" / "plate_tectonics.md").read_text()
PROSE = [paragraph.text for paragraph in paragraphs(ARTICLE)]
MAGMA = "Molten rock that is still below the surface is called magma."


@pytest.fixture(scope="module", autouse=True)
def language(ensure_assets):
    ensure_assets([assets.SPACY, assets.WORDNET, assets.READER])


def plan(text=ARTICLE, held=(), **fields):
    return segment.run(ClozeRequest(text=text, **fields), lambda asked: set(asked) & set(held))


def accepted(made):
    """The drafts that a job would deliver if no later stage dropped any."""
    claimed, kept = set(), []
    for draft in made.drafts:
        if claimed.isdisjoint(draft.claims) and len(kept) < made.wanted[0]:
            claimed.update(draft.claims)
            kept.append(draft)
    return kept


def gaps(drafts):
    return [draft.cloze.gap for draft in drafts]


def sentences(made):
    return {gap.filled(gap.key) for gap in gaps(made.drafts)}


@pytest.fixture(scope="module")
def ten(language):
    return plan()


def test_the_first_keys_are_terms_that_the_article_teaches(ten):
    taught = {"magma", "basalt", "subduction", "epicentre", "seismograph", "caldera", "Pangaea"}
    taught |= {"tsunami", "lithosphere", "trench", "mantle", "Alfred Wegener", "Marie Tharp"}
    taught |= {"convection", "Himalayas", "crust", "asthenosphere"}
    assert len({gap.key for gap in gaps(accepted(ten))} & taught) >= 7


def test_a_key_put_back_in_its_one_gap_gives_the_source_sentence(ten):
    for gap in gaps(ten.drafts):
        assert gap.stem.count(GAP) == 1
        assert gap.filled(gap.key) in " ".join(PROSE)
        assert gap.filled(gap.key) in gap.passage
        assert gap.key.lower() not in gap.stem.lower()


def test_items_are_spread_over_the_text(ten):
    total = len(fingerprints(ARTICLE))
    assert {3 * gap.position // total for gap in gaps(accepted(ten))} == {0, 1, 2}


@pytest.mark.parametrize("seed", range(20))
def test_no_item_shows_the_key_of_another_whichever_drafts_are_dropped(ten, seed):
    random = Random(seed)
    survivors = [draft for draft in ten.drafts if random.random() > 0.25]
    items = gaps(accepted(ten.model_copy(update={"drafts": survivors})))
    assert len(items) == 10
    for one, other in permutations(items, 2):
        assert not re.search(rf"\b{re.escape(one.key)}\b", other.filled(other.key), re.IGNORECASE)


def test_a_gap_brings_the_articles_other_terms_and_nearest_sentences(ten):
    gap = next(gap for gap in gaps(ten.drafts) if gap.key == "subduction")
    assert {"seafloor spreading", "Marie Tharp", "lithosphere"} <= set(gap.terms)
    assert "subduction" not in gap.terms
    assert len(gap.terms) <= 60
    assert len(gap.related) == 3
    assert all(re.search("sink|beneath|plate", sentence) for sentence in gap.related)


def test_no_stem_leans_on_the_sentence_before_it():
    openings = {sentence.split()[0] for sentence in sentences(plan(count=200))}
    assert not openings & {"It", "Its", "These", "That", "Beneath"}


def test_every_form_of_an_article_gives_the_same_drafts(ten):
    assert plan("Plate Tectonics\n\n" + " ".join(PROSE)).drafts == ten.drafts


def test_a_repeated_paragraph_adds_nothing(ten):
    assert plan("\n\n".join([ARTICLE, PROSE[0], PROSE[0]])).drafts == ten.drafts


def test_a_refresh_finds_every_fingerprint_without_a_model(ten):
    assert {draft.fingerprint for draft in ten.drafts} <= fingerprints(ARTICLE)


def test_asking_again_gives_new_sentences_and_keys(ten):
    first = accepted(ten)
    second = accepted(plan(held=[draft.fingerprint for draft in first], count=5))
    assert len(second) == 5
    assert not {d.fingerprint for d in first} & {d.fingerprint for d in second}
    assert not {gap.key for gap in gaps(first)} & {gap.key for gap in gaps(second)}


def test_a_text_that_is_used_up_says_so():
    made = plan(held=fingerprints(ARTICLE))
    assert not made.drafts
    assert "used up" in made.exhausted


def test_a_text_with_sure_gaps_comes_up_short_instead_of_padding():
    chat = " ".join(f"My {who} once found a rock on the beach." for who in ("aunt", "son", "dog"))
    made = plan(f"{ARTICLE}\n\n{chat}", count=200)
    assert min(gap.quality for gap in gaps(made.drafts)) >= choices.FAIR
    assert not any("beach" in sentence for sentence in sentences(made))


def test_one_sentence_gives_one_item_at_most():
    made = plan("Bees collect nectar from flowers.", count=5)
    assert len(accepted(made)) == 1
    assert "too brief" in made.exhausted


def test_a_long_text_is_read_only_in_part(monkeypatch):
    read, read_keys = [], choices.read_keys
    monkeypatch.setattr(
        choices, "read_keys", lambda each, find: read.extend(each) or read_keys(each, find)
    )
    filler = " ".join(f"A survey counted {n} rocks on the beach." for n in range(2, 1500))
    made = plan(f"{filler}\n\n{ARTICLE}")
    assert len(accepted(made)) == 10
    assert len(read) <= 100


def test_a_sentence_that_needs_the_one_before_is_asked_with_it_and_that_one_not_again():
    text = "Green leaves use sunlight to make glucose. This process is called photosynthesis."
    made = plan(text, count=2)
    (gap,) = gaps(accepted(made))
    assert gap.stem == text.replace("photosynthesis", GAP)
    assert "photosynthesis" not in {gap.key for gap in gaps(plan(text, profile="paper").drafts)}


def test_an_goes_into_the_gap_so_that_it_rules_out_no_option():
    gap = gaps(plan("A market that a few large firms dominate is called an oligopoly.").drafts)[0]
    assert (gap.stem, gap.key) == (
        "A market that a few large firms dominate is called _____.",
        "an oligopoly",
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no text"),
        (" \n\n ", "no text"),
        ("🌧️ 🌊", "no words"),
        ("https://example.org/a_b?x=1", "Paste the text"),
        ("lessons/volcanoes.txt", "Paste the text"),
        ("Los volcanes se forman donde las placas de la corteza se separan.", "Only English"),
        ("La formation des montagnes est un processus lent et continu sur la Terre.", "English"),
        ("Die Erde ist in Schichten aufgebaut, und ihr Kern besteht aus Eisen.", "Only English"),
        ("地球的表面由许多板块组成。板块每年移动几厘米。", "Only English"),
    ],
)
def test_what_is_no_english_text_is_refused(text, message):
    with pytest.raises(BadRequest, match=message):
        plan(text)


@pytest.mark.parametrize(
    "awkward",
    [
        "Wegener wrote, “Les continents flottent sur une couche plus dense de la Terre.”",
        "The energy of a body at rest is given by E = mc² in the theory of relativity.",
        r"A quarter of the crust is $\frac{1}{4}$ of a layer called the lithosphere.",
        "A list of the active volcanoes is at https://example.org/a_b?x=1 for every reader.",
        "The hot rock under a volcano is called _____ by most geologists.",
        "The special token [MASK] hides a word from a model called a transformer.",
        "Lava 🌋 flows down the side of a mountain called a volcano.",
        "```\nThe function is called parse and it returns a tree.\n```",
        "| Rock | The rock of the sea floor is called gabbro. |\n|---|---|\n| a | b |",
        "Explain how the crust of the Earth is recycled at a trench.",
        "Which kind of rock is formed when lava cools quickly?",
    ],
)
def test_what_is_not_plain_prose_gives_no_stem_and_no_odd_term(awkward):
    made = plan(f"{MAGMA}\n\n{awkward}")
    assert sentences(made) == {MAGMA}
    terms = " ".join(term for gap in gaps(made.drafts) for term in gap.terms)
    assert not re.search(r"MASK|example|frac|mc|🌋|parse|gabbro|_", terms)


def test_a_gap_never_falls_in_a_formula_or_a_hyphenated_word():
    text = "Volcanoes release CO₂ and H₂O into the low-lying layer called the troposphere."
    keys = {gap.key for gap in gaps(plan(text).drafts)}
    assert "troposphere" in keys
    assert not keys & {"CO₂", "H₂O", "CO", "low", "lying", "lying layer"}


def test_a_word_that_the_sentence_repeats_is_no_key():
    made = plan("Ice floats because ice is less dense than water.")
    assert {gap.key.lower() for gap in gaps(made.drafts)} <= {"water", "floats", "dense"}


def test_only_the_full_sentences_of_a_list_become_stems():
    text = f"- Kinds of volcanic rock found in Iceland\n- {MAGMA}\n- Basalt, granite and pumice\n"
    assert sentences(plan(text)) == {MAGMA}


def test_a_sentence_of_300_words_is_skipped_and_reported():
    endless = "The plates move, " + "and the rocks grind on, " * 60 + "and then they stop."
    made = plan(f"{MAGMA} {endless}")
    assert sentences(made) == {MAGMA}
    assert "Skipped 1 sentence too long" in made.notes[0]
    assert not plan(endless).drafts


def test_a_text_in_capitals_is_short_with_the_reason():
    made = plan(ARTICLE.upper())
    assert not made.drafts
    assert "in capitals" in made.exhausted


def test_the_teachers_own_keys_are_the_only_keys():
    made = plan(keys=["Glacier", "the crust", "iron", "photosynthesis"])
    assert {gap.key for gap in gaps(accepted(made))} == {"glaciers", "crust", "iron"}
    assert made.notes == ["Not in the text: photosynthesis."]


def test_an_own_key_that_needs_the_sentence_before_it_is_asked_with_that_sentence():
    text = "Wind and rain slowly wear rocks away. This process is known as erosion."
    (gap,) = gaps(plan(text, keys=["erosion"]).drafts)
    assert gap.stem == text.replace("erosion", GAP)


def test_a_level_keeps_keys_within_a_learners_vocabulary():
    made = gaps(plan(level="A2").drafts)
    words = [gap.key for gap in made if gap.key.islower() and gap.key.isalpha()]
    assert words
    assert {word_level(word) for word in words} <= {"A1", "A2"}
    assert {gap.level for gap in made} == {"A2"}


def test_the_paper_profile_takes_other_sentences_and_no_numbers(ten):
    made = plan(profile="paper")
    assert len(accepted(made)) == 10
    assert accepted(made) != accepted(ten)
    assert not any(gap.key[0].isdigit() for gap in gaps(made.drafts))


@pytest.mark.parametrize("seed", range(10))
def test_scrambled_text_never_breaks_a_gap(seed):
    random = Random(seed)
    words = " ".join(PROSE[:3]).split()
    for _ in range(15):
        words[random.randrange(len(words))] = random.choice(["-", "“", "A.", "(", "1,5", "’s", "É"])
    text = " ".join(words)
    for gap in gaps(plan(text, keys=random.choice([[], ["crust", "-", "1,5"]])).drafts):
        assert gap.stem.count(GAP) == 1
        assert gap.filled(gap.key) in " ".join(paragraph.text for paragraph in paragraphs(text))


def given(*rows, **fields):
    request = DistractorsRequest(rows=[GapRow(stem=s, key=k) for s, k in rows], **fields)
    return segment.run(request, lambda asked: set()).drafts


@pytest.mark.parametrize(
    ("stem", "expected"),
    [
        ("It is called _____.", "It is called _____."),
        ("It is called ___.", "It is called _____."),
        ("It is called __________.", "It is called _____."),
        ("Magma is molten rock.", "_____ is molten rock."),
        ("What is molten rock called?", "What is molten rock called? _____"),
    ],
)
def test_a_given_stem_gets_exactly_one_gap(stem, expected):
    (gap,) = gaps(given((stem, "magma")))
    assert (gap.stem, gap.key, gap.given) == (expected, "magma", True)


def test_a_given_row_that_cannot_be_answered_says_why():
    drafts = given(("_____ and _____", "a"), ("It is _____.", " "), ("It is _____.", "hot"))
    assert [draft.dropped for draft in drafts] == [
        "the stem has more than one gap",
        "the key is empty",
        None,
    ]


def test_a_given_rows_fingerprint_changes_with_all_that_changes_its_answer():
    row = ("x < _____", "y")
    drafts = [*given(row, ("x > _____", "y"), ("x < _____", "Y")), *given(row, distractors=4)]
    drafts += [*given(row, profile="paper"), *given(row, level="A1")]
    assert len({draft.fingerprint for draft in drafts}) == 6
    assert given(row)[0].fingerprint == drafts[0].fingerprint
