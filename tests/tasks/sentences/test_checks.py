import pytest

from tasks.drafts import Draft
from tasks.language.parser import parse
from tasks.options import Options
from tasks.sentences import check, concept_tag
from tasks.sentences.assets import SENTENCE_ASSETS
from tasks.sentences.copies import added_words, too_alike
from tasks.sentences.faults import parse_fault, text_fault
from tasks.sentences.quality import chances
from tasks.sentences.request import ConceptRow, SentencesRequest
from tasks.sentences.role_question import role_question
from tasks.sentences.work import Attempt


@pytest.fixture(scope="module", autouse=True)
def _models(ensure_assets):
    ensure_assets(SENTENCE_ASSETS)


def work_of(concepts, level=None):
    return concept_tag.work_for(ConceptRow(concepts=[concepts], level=level), SentencesRequest())


def fault(concepts, sentence, level=None):
    work = work_of(concepts, level)
    return text_fault(sentence, work) or parse_fault(parse([sentence])[0], work)


@pytest.mark.parametrize(
    ("concepts", "sentence"),
    [
        ("child, go", "The children went home."),
        ("pick up, rubbish", "We picked the rubbish up."),
        ("apologise", "He apologised for the delay."),
        ("make up one's mind", "She made up her mind."),
        ("point of view", "We heard several points of view."),
        ("Dog, Park", "The dog is in the park."),
        ("murder", "The police solved the murder."),
        ("cat:ARG0, chase:V, dog:ARG1", "The dog was chased by the cat."),
        ("ball:ARG0, roll:V, hill:ARGM", "The ball rolled over the hill."),
        ("student:ARG0, teach:V, teacher:ARG1", "The student is teaching the teacher."),
    ],
)
def test_a_good_sentence_has_no_fault(concepts, sentence):
    assert fault(concepts, sentence) is None


@pytest.mark.parametrize(
    ("concepts", "sentence", "level", "reason"),
    [
        ("cat", "The cattle are hungry.", None, "a concept was missing"),
        ("can", "She can't swim.", None, "a concept was missing"),
        ("colour", "I like this color.", None, "a concept was missing"),
        ("put on", "She put the coat on the table.", None, "a concept was missing"),
        ("apple", "She ate a apple.", None, "not grammatical"),
        ("dog", "The dogs is hungry.", None, "not grammatical"),
        ("dog", "I saw the dog and the.", None, "not grammatical"),
        ("dog", "A dog in the park.", None, "not a complete sentence"),
        ("pollution", "The pollution polluted the river.", None, "repeats itself"),
        ("dog", "The stupid dog is asleep.", None, "not fit for a classroom"),
        ("dog", "The dog is extraordinarily obedient.", "A1", "not at the level"),
        ("dog", "I think the dog is happy.", "A1", "not at the level"),
        ("dog", "The dog is happy.", "C2", "not at the level"),
        ("book#verb", "She read a book.", None, "another part of speech"),
        ("cat:ARG0, chase:V, dog:ARG1", "The dog chased the cat.", None, "roles not as asked"),
        ("cat:ARG0, chase:V", "The cat was chased by the dog.", None, "roles not as asked"),
    ],
)
def test_a_bad_sentence_is_named_for_its_fault(concepts, sentence, level, reason):
    assert fault(concepts, sentence, level) == reason


@pytest.mark.parametrize(
    ("concept", "right", "wrong"),
    [
        ("bank#bank.n.01", "We sat on the bank of the river.", "The bank lent us some money."),
        ("bank#money", "The bank lent us some money.", "We sat on the bank of the river."),
        ("bat#animal", "The bat flew out of the cave.", "He hit the ball with his bat."),
        ("light#weight", "The bag is light and easy to carry.", "Please turn on the light."),
    ],
)
def test_only_the_sense_asked_for_passes(models, concept, right, wrong):
    assert fault(concept, right) is None
    assert fault(concept, wrong) == "another meaning of the word"


@pytest.mark.parametrize(
    ("other", "alike"),
    [
        ("She goes to the cinema every Saturday.", True),
        ("They went to the cinema yesterday.", True),
        ("The new cinema has comfortable seats.", False),
    ],
)
def test_a_change_of_tense_person_or_time_makes_a_near_copy(other, alike):
    concepts = work_of("cinema, Saturday").concepts
    first = added_words("We went to the cinema on Saturday.", concepts)
    assert too_alike(first, added_words(other, concepts)) is alike


def chance(concepts, text):
    return chances([(Attempt(text=text, likelihood=-0.6), work_of(concepts))])[0]


@pytest.mark.parametrize(
    ("concepts", "sense", "nonsense"),
    [
        ("bone", "The dog buried a bone in the garden.", "The bone buried a garden in the dog."),
        ("soup", "She ate the soup with a spoon.", "She wore the soup with a ladder."),
        ("train", "We missed the last train home.", "We missed the last train onion."),
    ],
)
def test_the_judge_prefers_sense(concepts, sense, nonsense):
    assert chance(concepts, sense) > 0.55 > 0.3 > chance(concepts, nonsense)


def test_reversed_roles_are_not_held_against_a_sentence():
    text = "The patient examined the doctor carefully."
    asked = chance("patient:ARG0, examine:V, doctor:ARG1", text)
    assert asked > chance("patient, examine, doctor", text) + 0.2


def test_only_a_row_with_nothing_gets_a_doubtful_sentence_and_it_is_marked():
    attempts = [Attempt(text="The dog buried a bone in the garden.", likelihood=-0.6)]
    settings = {"attempts": attempts, "least_chance": 1.0, "last_resort": 0.1}
    work = work_of("bone").model_copy(update=settings)
    [first] = check.run([Draft(index=0, sentence=work)], Options())
    assert "may be odd" in first.item.notes[0]
    [later] = check.run([Draft(index=0, sentence=work, earlier=["I broke a bone."])], Options())
    assert later.dropped == "did not make enough sense"


def test_a_role_question_asks_for_the_doer_even_in_the_passive():
    concepts = work_of("cat:ARG0, chase:V, dog:ARG1").concepts
    question = role_question(parse(["The dog was chased by a black cat."])[0], concepts)
    assert question[:2] == ("Who is doing the chasing?", "a black cat")
    assert question.distractors[0] == "the dog"


@pytest.mark.parametrize(
    "text", ["The cat did not chase the dog.", "It chased the dog and the cat."]
)
def test_no_question_is_asked_where_no_named_thing_acts(text):
    assert role_question(parse([text])[0], work_of("cat, chase:V, dog").concepts) is None


@pytest.mark.parametrize(
    ("concepts", "level", "notes"),
    [
        ("recieve", None, ["Did you mean 'receive'?"]),
        ("blorft", None, ["'blorft' is not a word"]),
        ("colour, analyse, café, smartphone, Spain", None, []),
        ("mitigate, drought, dog", "A1", ["'mitigate' is above A1", "'drought' is above A1"]),
    ],
)
def test_unknown_and_hard_words_are_kept_and_pointed_out(concepts, level, notes):
    work = work_of(concepts, level)
    assert [concept.text for concept in work.concepts] == concepts.split(", ")
    assert all(part in note for part, note in zip(notes, work.notes, strict=True))


def test_letter_case_is_mended_but_names_keep_theirs():
    concepts = work_of("Dog, spain, Turkey, friday").concepts
    assert [concept.text for concept in concepts] == ["dog", "Spain", "Turkey", "Friday"]
