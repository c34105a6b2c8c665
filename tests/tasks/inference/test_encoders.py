"""The exported models against PyTorch. On a machine with a GPU, these run the fp16 graphs there."""

import numpy as np
import pytest

from export.models import checkpoints
from tasks.inference import layout, transformer
from tasks.inference.batching import Batcher
from tasks.inference.encoder import Span, bert, minilm
from tasks.inference.reader import reader
from tasks.inference.session import PROBE, device
from tasks.language.vectors import best, softmax, unit

pytestmark = pytest.mark.usefixtures("cloze_models")

SPANS = [
    Span("The heart pumps ", "blood", " through the arteries."),
    Span("In 1789 a crowd stormed the ", "Bastille", ", an old prison in Paris."),
    Span("", "Glaciers", " carve deep valleys as they move."),
    Span("A firm with no rivals is called a ", "monopoly", "."),
    Span("Green plants make ", "sugar", " from light and water."),
]
SENTENCES = ["".join(span) for span in SPANS]


def torch_states(model, ids):
    import torch

    with torch.no_grad():
        return model(torch.tensor([ids]))[0][0].numpy()


def test_bert_agrees_with_pytorch():
    from transformers import AutoModelForMaskedLM

    model = AutoModelForMaskedLM.from_pretrained(checkpoints.bert())
    start, end, mask = (bert().vocabulary[name] for name in ("[CLS]", "[SEP]", "[MASK]"))
    masked = [span._replace(words=None) for span in SPANS]
    ours = zip(SPANS, bert().states(SPANS), bert().predictions(masked), strict=True)
    for span, state, prediction in ours:
        before, words, after = map(bert().ids, span)
        at = 1 + len(before)
        theirs = torch_states(model.bert, [start, *before, *words, *after, end])
        assert unit(state) @ unit(theirs[at : at + len(words)].mean(axis=0)) > 0.98
        logits = torch_states(model, [start, *before, mask, *after, end])[at]
        assert len(set(best(logits, 10)) & set(best(prediction, 10))) >= 7


def test_minilm_agrees_with_pytorch():
    from transformers import AutoModel

    model = AutoModel.from_pretrained(checkpoints.minilm())
    for sentence, vector in zip(SENTENCES, minilm().embed(SENTENCES), strict=True):
        theirs = torch_states(model, minilm().tokenizer.encode(sentence).ids).mean(axis=0)
        assert vector @ unit(theirs) > 0.99


def test_a_result_does_not_depend_on_its_batch_mates():
    spans = [*SPANS, *(span._replace(words="water") for span in SPANS)]
    together, alone = bert().predictions(spans), [bert().predictions([s])[0] for s in spans]
    # A GPU picks its kernels by the batch's shape, so it is only close.
    np.testing.assert_allclose(together, alone, rtol=0, atol=0 if device() == "cpu" else 0.2)


def test_a_mask_that_a_user_wrote_is_only_text():
    assert bert().vocabulary["[MASK]"] not in bert().ids("Write [MASK] here.")


def test_a_very_long_sentence_is_read_around_its_gap():
    padding = "and so on " * 2_000
    prediction = bert().predictions(
        [Span(padding + ". The capital of France is ", None, ". " + padding)]
    )
    assert "paris" in [bert().pieces[piece] for piece in best(prediction[0], 5)]


def test_batches_shrink_after_running_out_of_memory(monkeypatch):
    model, sizes = minilm(), []
    run = model._run

    def cramped(batch, width):
        sizes.append(len(batch))
        if len(batch) > 2:
            raise RuntimeError("Failed to allocate memory for requested buffer of size 1")
        return run(batch, width)

    expected = model.embed(["cat"])[0]
    monkeypatch.setattr(model, "_run", cramped)
    monkeypatch.setattr(model, "_batcher", Batcher(512))
    monkeypatch.setenv("ITEMBANK_THREADS", "1")
    np.testing.assert_allclose(model.embed(["cat"] * 8), [expected] * 8, atol=1e-2)
    assert sizes == [8, 4, 2, 2, 4, 2, 2]
    model.embed(["cat"] * 4)
    assert sizes[7:] == [2, 2]


STEM = "Red blood cells carry _____ from the lungs to the tissues."
OPTIONS = ["helium", "air", "happily"]


def test_the_readers_graph_agrees_with_pytorch():
    import torch

    from export.models.build.reader import ADAPTER
    from export.models.fit import reader as training
    from export.models.fit import reader_net
    from export.models.sentences import fit

    model = reader_net.load().eval()
    fit.load_into(model, ADAPTER)
    tokens, pools = layout.with_options(training.tokenizer(), STEM, "oxygen", OPTIONS)
    batch = torch.tensor(layout.stacked([tokens], len(tokens) + 3))
    with torch.no_grad():
        theirs = reader_net.scores(
            model, batch, torch.nn.functional.pad(torch.tensor(pools), (0, 3))[None]
        )
    chances = softmax(theirs[0, :, :3].numpy())
    ours = softmax(reader().options(STEM, "oxygen", OPTIONS)[:, :3])
    np.testing.assert_allclose(ours, chances, atol=0.1)
    assert chances.argmax(axis=0).tolist() == [0, 1, 2]


def test_one_option_does_not_sway_the_reading_of_another():
    together = reader().options(STEM, "oxygen", OPTIONS)
    alone = [reader().options(STEM, "oxygen", [option])[0] for option in OPTIONS]
    np.testing.assert_allclose(softmax(together[:, :3]), softmax(np.array(alone)[:, :3]), atol=0.05)


def test_the_reader_takes_a_stem_and_an_option_of_any_length():
    padding = "and so on " * 2_000
    scores = reader().options(f"{padding}_____ {padding}", padding, [padding, ""])
    assert scores.shape == (2, len(layout.OUTPUTS))
    assert np.isfinite(scores).all()


def test_the_reader_knows_a_term_worth_asking_and_a_sentence_that_needs_its_context():
    alone = "The pigment that makes leaves green is called chlorophyll."
    leaning = "The second group was then moved to the larger room."
    keys = [(alone.index(word), alone.index(word) + len(word)) for word in ("chlorophyll", "makes")]
    first, second = reader().keys([(alone, keys), (leaning, [])])
    assert first[1, layout.WORTH] > 0 > first[2, layout.WORTH]
    assert first[0, layout.LEANS] < 0 < second[0, layout.LEANS]


def test_berts_graph_for_gpus_gives_the_wanted_tokens_even_on_a_cpu(monkeypatch):
    import onnxruntime as ort

    from tasks.assets import BERT

    expected = unit(bert().states(SPANS))
    half = ort.InferenceSession(BERT.file("encoder.fp16.onnx"), providers=["CPUExecutionProvider"])
    monkeypatch.setattr(bert(), "_session", half)
    monkeypatch.setattr(transformer, "device", lambda: "cuda")  # padded, and so batched
    assert (unit(bert().states(SPANS)) * expected).sum(axis=1).min() > 0.98


def test_the_graph_for_gpus_loads_and_agrees_even_on_a_cpu():
    import onnxruntime as ort

    from tasks.assets import MINILM

    path, cpu = MINILM.file("encoder.fp16.onnx"), ["CPUExecutionProvider"]
    ids = np.array([[*minilm().tokenizer.encode(SENTENCES[0]).ids, 0, 0]])
    feeds = {"input_ids": ids, "attention_mask": np.sign(ids), "token_type_ids": 0 * ids}
    states = ort.InferenceSession(path, providers=cpu).run(None, feeds)[0][0, :-2]
    assert unit(states.mean(axis=0)) @ minilm().embed(SENTENCES[:1])[0] > 0.99
    assert ort.InferenceSession(PROBE, providers=cpu).run(None, {"x": np.ones(1, "f")})[0] == -1
