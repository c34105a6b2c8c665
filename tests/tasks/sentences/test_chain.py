"""Whole jobs, on the real models."""

import re
from pathlib import Path
from statistics import mean

import pytest

from itembank import client
from tasks.errors import BadRequest
from tasks.language.cefr import word_level, words_of
from tasks.once import once
from tasks.options import Options
from tasks.schema import parse_request
from tasks.sentences import concept_tag, critic, generate
from tasks.sentences.meaning import CUES
from tasks.sentences.quality import chances
from tasks.terms import GAP

pytestmark = pytest.mark.usefixtures("models")
EXAMPLE = Path(__file__).parents[3] / "examples" / "plate_tectonics.md"


def request(*concepts, **fields):
    given = {"concepts": list(concepts)} if concepts else {}
    return parse_request({"kind": "sentences", **given, **fields})


def run(*concepts, **fields):
    return client.run(request(*concepts, **fields))


def texts(result):
    return [item.text for item in result.items]


@pytest.mark.parametrize(("doer", "done_to"), [("cat", "dog"), ("dog", "cat")])
def test_the_doer_does_the_chasing(doer, done_to):
    made = texts(run(f"{doer}:ARG0", "chase:V", f"{done_to}:ARG1", level="A2"))
    assert len(made) == 3
    assert all(re.search(rf"{doer}.* chas\w+ (?!by).*{done_to}", text) for text in made)


def test_beginners_get_short_sentences_in_their_own_words_and_experts_long_ones():
    easy, hard = (texts(run("teacher", "book", level=level)) for level in ("A1", "C2"))
    assert mean(len(words_of(text)) for text in easy) <= 8
    assert {word_level(text) for text in easy} == {"A1"}
    assert min(len(words_of(text)) for text in hard) >= 16


def test_hard_concepts_at_an_easy_level_are_kept_and_flagged():
    [item] = run("mitigate", "drought", level="A1", count=1).items
    assert re.search("mitigat.*drought|drought.*mitigat", item.text)
    assert "'mitigate' is above A1" in item.notes[0]


def test_asking_again_gives_new_sentences_and_another_collection_the_same():
    first, again, elsewhere = (texts(run("garden", collection=name)) for name in "aab")
    assert len({*first, *again}) == 6
    assert elsewhere == first


def test_what_a_draft_gets_does_not_depend_on_its_batch_mates():
    def attempts(*sets):
        asked = request(rows=[{"concepts": [concepts]} for concepts in sets], count=1)
        drafts = concept_tag.run(asked, set).drafts
        return generate.run([d for d in drafts if not d.sentence.turn], Options())[-1].sentence

    alone = attempts("ice cream, buy")
    assert alone.attempts
    assert attempts("scandal, minister, resign", "rain", "ice cream, buy") == alone


def attempts_at(sets, **settings):
    asked = request(rows=[{"concepts": [concepts]} for concepts in sets])
    drafts = [draft for draft in concept_tag.run(asked, set).drafts if not draft.sentence.turn]
    for draft in drafts:
        draft.sentence = draft.sentence.model_copy(update=settings)
    works = [draft.sentence for draft in generate.run(drafts, Options())]
    return [(attempt, work) for work in works for attempt in work.attempts]


MIXED = ["ladder, soup, elect", "open, window", "glacier, invoice, tickle", "drink, tea, morning"]


def test_the_critic_stops_mostly_what_the_judge_would_turn_down():
    everything, spared = (attempts_at(MIXED, prompts=3, least_hope=hope) for hope in (0, 0.2))
    assert len(spared) < len(everything)
    passed = [sum(chance > 0.6 for chance in chances(each)) for each in (everything, spared)]
    assert passed[1] >= 0.8 * passed[0] > 0


def test_the_critic_leaves_a_users_own_writer_alone(monkeypatch, tmp_path):
    monkeypatch.setattr(critic, "adapter", lambda: tmp_path / "adapter.safetensors")
    monkeypatch.setattr(critic, "_net", once(critic._net.__wrapped__))
    strict, free = (attempts_at(MIXED, least_hope=hope) for hope in (0.99, 0))
    assert [attempt for attempt, _ in strict] == [attempt for attempt, _ in free] != []


def test_a_last_resort_is_not_written_for_a_row_that_has_a_sentence():
    last = concept_tag.run(request("bone"), set).drafts[-1]
    assert last.sentence.last_resort
    assert generate.run([last.model_copy(update={"earlier": ["I broke a bone."]})], Options()) == []
    assert generate.run([last], Options())[0].sentence.attempts


@pytest.mark.parametrize(
    "asked",
    [
        {"kind": "sentences", "rows": [{"concepts": [concepts]} for concepts in MIXED]},
        {"kind": "cloze", "text": EXAMPLE.read_text("utf-8"), "count": 6},
    ],
    ids=["sentences", "cloze"],
)
def test_items_are_the_same_on_one_core_and_on_many(asked, monkeypatch):
    def made(threads):
        monkeypatch.setenv("ITEMBANK_THREADS", threads)
        items = client.run(parse_request(asked | {"collection": threads})).items
        return [(item.text, item.stem, item.distractors, item.confidence) for item in items]

    assert made("1") == made("5") != []


def test_a_shortfall_has_its_reason():
    result = run("spoon:ARG0", "elect:V", "thunder:ARG1", level="A1")
    assert (result.status, result.asked) == ("done", 3)
    assert len(result.items) < 3
    assert re.match(r"Made \d of 3\. Dropped: \w", result.reason)


def test_the_papers_profile_is_checked_too():
    made = texts(run("dog", "park", profile="paper", count=2))
    assert len(made) == 2
    assert all("dog" in text and "park" in text for text in made)


@pytest.mark.parametrize(
    ("concept", "wanted", "unwanted"),
    [
        ("bank#river", "river", "money|account|loan"),
        ("bank#money", "money|account|loan", "river"),
        ("bat#bat.n.01", "wing|fl[ye]|mammal|night|species|animal|cave", "ball|hit|swung"),
    ],
)
def test_a_sense_picks_the_meaning(concept, wanted, unwanted):
    made = " ".join(texts(run(concept, count=2)))
    assert re.search(wanted, made)
    assert not re.search(unwanted, made)


def test_every_try_at_a_sense_has_a_prompt_for_each_cue_word_and_no_critic():
    works = [draft.sentence for draft in concept_tag.run(request("bat#bat.n.01"), set).drafts]
    assert min(work.prompts for work in works) >= CUES
    assert {work.least_hope for work in works} == {0}


def test_a_sense_that_the_word_lacks_is_refused_alone_and_spares_other_rows():
    with pytest.raises(BadRequest, match=r"bank\.n\.01 \(sloping land"):
        run("bank#dog.n.01")
    rows = run(rows=[{"concepts": ["bank#dog.n.01"]}, {"concepts": ["dog"]}], count=1).rows
    assert "is not a sense of 'bank'" in rows[0].reason
    assert len(rows[1].items) == 1


def test_cloze_hides_the_first_concept():
    [item] = run("borrow", "book", "library", level="A2", cloze=True, count=1).items
    assert (item.kind, item.stem.count(GAP), len(item.distractors)) == ("cloze", 1, 3)
    assert item.key.startswith("borrow")
    assert "borrow" not in item.stem
    assert {"bart", "judge", "bert"} <= item.provenance.models.keys()


def test_a_role_question_has_the_doer_as_its_key():
    [item] = run("cat:ARG0", "chase:V", "dog:ARG1", ask_role=True, count=1).items
    assert item.kind == "question"
    assert item.stem.endswith("is doing the chasing?")
    assert "cat" in item.key
    assert "dog" in item.distractors[0]
