import re

import pytest

from tasks.language import ngrams
from tasks.language.contrast_sets import contrasts
from tasks.language.inflect import article_for, cased_like, inflect
from tasks.language.senses import disambiguate
from tasks.language.wordnet import wordnet

pytestmark = pytest.mark.usefixtures("cloze_models")


@pytest.mark.parametrize(
    ("word", "pos", "name"),
    [
        ("white blood cells", "n", "leukocyte.n.01"),
        ("mitochondria", "n", "mitochondrion.n.01"),
        ("woke up", "v", "awaken.v.01"),
        ("Dogs", "n", "dog.n.01"),
    ],
)
def test_wordnet_finds_inflected_words_and_phrases(word, pos, name):
    assert wordnet().synsets(word, pos)[0] == wordnet().by_name(name)


def test_wordnet_is_version_3_0_and_whole():
    assert len(wordnet()) == 117_659
    dog, canine = wordnet().by_name("dog.n.01"), wordnet().by_name("canine.n.02")
    assert canine in wordnet().ancestors(dog)
    assert wordnet().by_name("wolf.n.01") in wordnet().siblings(dog)
    assert wordnet().by_name("dog.n.99") is wordnet().by_name("dog") is None


@pytest.mark.parametrize(
    ("sentence", "word", "label"),
    [
        ("We sat on the grassy bank of the river and fished.", "bank", "noun.object"),
        ("The bank refused to lend her any more money.", "bank", "noun.group"),
        ("Each plant needs sunlight and water to grow leaves.", "plant", "noun.Tops"),
        ("The steel plant employs four thousand workers.", "plant", "noun.artifact"),
        ("The prisoner was locked in his cell by the guard.", "cell", "noun.artifact"),
    ],
)
def test_the_sense_follows_the_sentence(sentence, word, label):
    start = sentence.index(word)
    [sense] = disambiguate([(sentence, start, start + len(word), "n")])
    assert wordnet().label(sense) == label


@pytest.mark.parametrize(
    ("lemma", "tag", "form"),
    [
        ("state of matter", "NNS", "states of matter"),
        ("Golgi body", "NNS", "Golgi bodies"),
        ("wake up", "VBD", "woke up"),
        ("freeze", "VBN", "frozen"),
        ("cell", "NN", "cell"),
    ],
)
def test_a_phrase_is_inflected_at_its_head(lemma, tag, form):
    assert inflect(lemma, tag) == form


@pytest.mark.parametrize(
    "phrase",
    [
        "an hour",
        "a unit",
        "an unknown",
        "an MRI",
        "a NATO",
        "an 8",
        "a European",
        "an X-ray",
        "a 100",
    ],
)
def test_a_and_an_go_by_sound(phrase):
    article, word = phrase.split()
    assert article_for(word) == article


@pytest.mark.parametrize(
    ("text", "key", "cased"),
    [
        ("nitrogen", "Oxygen", "Nitrogen"),
        ("mRNA", "Protein", "mRNA"),
        ("glucose", "DNA", "glucose"),
        ("nitrogen", "OXYGEN", "NITROGEN"),
        ("age of reason", "Industrial Revolution", "Age of Reason"),
    ],
)
def test_an_option_takes_the_keys_case(text, key, cased):
    assert cased_like(text, key) == cased


def test_phrases_that_people_write_are_told_from_others():
    assert all(map(ngrams.is_attested, ["red blood cells", "nervous system", "solar energy"]))
    assert not any(map(ngrams.is_attested, ["granite cells", "zebra voltage", "xqzz energy"]))


def test_every_contrast_set_is_well_formed():
    for label, members in contrasts():
        names = [name for member in members for name in member]
        assert len(members) > 1, label
        assert all(name and name == name.strip() and not re.search(":", name) for name in names), (
            label
        )


def test_other_names_are_not_rivals():
    assert "plasma membrane" in contrasts().aliases("cell membrane")
    assert "cell wall" in contrasts().rivals("Plasma membrane")
