from tasks.assets import SPACY
from tasks.language.parser import parse

TEXTS = [
    "I can't see the U.S. mice (they're $5.00-ish), e.g. at http://example.org/a :)",
    "Marie Curie's daughters were studying radioactivity in Paris by 1925.",
]


def test_the_quickly_loaded_pipeline_reads_as_the_whole_one_does(ensure_assets):
    def read(docs):
        fields = ("text", "norm_", "tag_", "lemma_", "dep_", "ent_type_", "is_stop")
        return [[getattr(token, field) for field in fields] for doc in docs for token in doc]

    ensure_assets([SPACY])
    ours = read(parse(TEXTS))
    import spacy

    assert ours == read(spacy.load(SPACY.file("model")).pipe(TEXTS))
