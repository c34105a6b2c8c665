import pytest

from tasks import assets
from tasks.cloze.stems.chunks import chunks_of
from tasks.cloze.stems.keys import Key, is_allowed
from tasks.cloze.stems.spans import possible_keys


@pytest.fixture(scope="module", autouse=True)
def language(ensure_assets):
    ensure_assets([assets.SPACY, assets.WORDNET])


def keys(sentence, find=chunks_of):
    found = (Key(sentence, *span) for span in find(sentence))
    return {key.text for key in found if is_allowed(key)}


def test_the_papers_keys_are_nouns_verbs_their_chunks_and_names():
    found = keys("In 1903 Marie Curie set up a small laboratory with two million francs.")
    assert found == {"Marie Curie", "set up", "laboratory", "small laboratory", "francs"}


@pytest.mark.parametrize(
    ("sentence", "key"),
    [
        ("Lead stops most gamma radiation.", "gamma"),
        ("Henry’s law gives the amount of gas that dissolves.", "Henry’s law"),
        ("The siege ended the War of the Spanish Succession.", "War of the Spanish Succession"),
        ("A fourth-degree burn reaches the bone.", "fourth-degree"),
        ("The speech was by John F. Kennedy in Berlin.", "John F. Kennedy"),
        ("The wall is 21,196 kilometres long.", "21,196"),
        ("Poison gas was used in World War I by both sides.", "World War I"),
    ],
)
def test_the_reader_is_offered_modifiers_long_names_and_figures(sentence, key):
    assert key in keys(sentence, possible_keys)


def test_no_possible_key_crosses_a_mark_or_ends_in_a_function_word():
    sentence = "Plants, in the sun’s light, make sugar (and oxygen)."
    found = {sentence[start:end] for start, end in possible_keys(sentence)}
    assert found == {
        "Plants",
        "sun",
        "sun’s light",
        "light",
        "make",
        "make sugar",
        "sugar",
        "oxygen",
    }


@pytest.mark.parametrize(
    ("sentence", "no_key"),
    [
        ("Plants take in carbon dioxide through their leaves.", "dioxide"),
        ("Chromosomes pair up during prophase I of meiosis.", "prophase"),
        ("The court decided Reynolds v. Sims in 1964.", "Reynolds"),
        ("A liquid that evaporates loses heat by evaporation.", "evaporation"),
        ("The World Trade Organization (WTO) settles disputes.", "World Trade Organization"),
        ("The leaves of Ephedra are the source of ephedrine.", "ephedrine"),
        ("Cells form a polyribosome from a string of ribosomes.", "polyribosome"),
        ("A joule (J) is the work of one newton over one metre.", "joule"),
        ("The thigh bone (the femur) is the longest in the body.", "femur"),
        ("Lincoln spoke of “a new birth of freedom” at Gettysburg.", "freedom"),
    ],
)
def test_part_of_a_term_an_aside_or_a_word_given_away_is_no_key(sentence, no_key):
    found = keys(sentence)
    assert found
    assert no_key not in found
