import numpy as np
import onnxruntime as ort
import pytest
from tokenizers import Tokenizer

from tasks.inference import decoder as module
from tasks.inference.batching import Batcher
from tasks.inference.decoder import END, Decoder, Prompt
from tasks.inference.session import CPU, CUDA, device
from tasks.language.vectors import unit
from tasks.sentences.assets import BART

PAIRS = [
    ("<s> beginner 6: cat > chase ! dog <", " The cat chased the big dog."),
    ("<s>: meticulous,", " She kept meticulous records of every payment."),
    ("<s> upper: " + "flood, bridge, " * 4, " The flood damaged the bridge."),
]


class Dictated:
    """A row that writes given tokens and keeps what the model made of each."""

    bands = ("easy",)

    def __init__(self, tokens):
        self.tokens, self.states, self.logits = list(tokens), [], []

    def choose(self, hidden, logits):
        self.states.append(hidden.copy())
        self.logits.append(logits.copy())
        return self.tokens.pop(0) if self.tokens else None


@pytest.fixture(scope="module")
def tokens(ensure_assets):
    ensure_assets([BART])
    tokenizer = Tokenizer.from_file(str(BART.file("tokenizer.json")))
    return lambda text: tokenizer.encode(text, add_special_tokens=False).ids


@pytest.fixture(scope="module")
def prompts(tokens):
    def prompt(asked, text):
        # The second row shares two tokens with the first, and then goes its own way.
        rows = [text, text[:2] + text[3:]]
        return Prompt(tokens(asked), 2, lambda count: list(map(Dictated, rows)))

    return [prompt(asked, tokens(text)) for asked, text in PAIRS]


@pytest.fixture(scope="module")
def decoder(tokens):
    return Decoder(BART)


def states(written):
    return np.concatenate([row.states for rows in written for row in rows])


def in_half_precision(provider):
    def open_session(asset, name):
        return ort.InferenceSession(asset.file(f"{name}.fp16.onnx"), providers=[provider])

    return open_session


def test_the_graphs_agree_with_transformers(decoder, prompts):
    import torch

    from export.models.build.bart import source
    from export.models.sentences.train import load_writer
    from tasks.sentences.assets import adapter

    model = load_writer(source(), adapter()).eval()
    for prompt, rows in zip(prompts, decoder.write(prompts), strict=True):
        for number, row in enumerate(rows):
            target = torch.tensor([[END, *prompt.start(2)[number].tokens]])
            with torch.inference_mode():
                true = model(torch.tensor([prompt.tokens]), decoder_input_ids=target)
            cosines = (unit(true.last_hidden_state[0].numpy()) * unit(np.array(row.states))).sum(1)
            assert cosines.min() > 0.93
            assert cosines.mean() > 0.98


def test_a_row_scores_the_same_whatever_its_batch_mates(decoder, prompts):
    if device() != "cpu":
        pytest.skip("Only the CPU's integer products are exact.")
    together = [row for rows in decoder.write(prompts) for row in rows]
    alone = [row for prompt in prompts for row in decoder.write([prompt])[0]]
    for one, other in zip(together, alone, strict=True):
        assert np.array_equal(one.logits, other.logits)


def test_a_batch_that_runs_out_of_memory_is_halved(decoder, prompts, monkeypatch):
    run, sizes = module._run, []

    def cramped(session, feeds):
        sizes.append(len(feeds["present"]))
        if sizes[-1] > 2 and "kept" in feeds and feeds["positions"][0] == 3:
            raise RuntimeError("Failed to allocate memory for requested buffer of size 1024")
        return run(session, feeds)

    expected = states(decoder.write(prompts[:2] * 3))
    monkeypatch.setattr(module, "_run", cramped)
    monkeypatch.setattr(decoder, "_batcher", Batcher(12))
    monkeypatch.setenv("ITEMBANK_THREADS", "1")
    assert np.allclose(states(decoder.write(prompts[:2] * 3)), expected, atol=0.1)
    assert (sizes[0], sizes[-1]) in ((6, 1), (6, 2))


def test_another_error_is_not_taken_for_want_of_memory(decoder, prompts, monkeypatch):
    def broken(session, feeds):
        raise RuntimeError("an illegal memory access was encountered")

    monkeypatch.setattr(module, "_run", broken)
    with pytest.raises(RuntimeError, match="illegal"):
        decoder.write(prompts)


def test_the_half_precision_graphs_run_through_the_same_binding(decoder, prompts, monkeypatch):
    expected = states(decoder.write(prompts[:1]))
    monkeypatch.setattr(module, "open_session", in_half_precision(CPU))
    monkeypatch.setattr(module, "device", lambda: "cpu")
    found = states(Decoder(BART).write(prompts[:1]))
    assert (unit(found) * unit(expected)).sum(1).mean() > 0.98


def test_on_a_gpu_the_caches_stay_there_and_the_results_match(prompts, monkeypatch):
    if device() != "cuda":
        pytest.skip("There is no GPU.")
    run, places = module._run, set()

    def watched(session, feeds):
        assert session.get_providers()[0] == CUDA
        results = run(session, feeds)
        places.update((name == "hidden", value.device_name()) for name, value in results.items())
        return results

    with monkeypatch.context() as patch:
        patch.setattr(module, "_run", watched)
        found = states(Decoder(BART).write(prompts))
    assert places == {(True, "cpu"), (False, "cuda")}
    monkeypatch.setattr(module, "open_session", in_half_precision(CPU))
    monkeypatch.setattr(module, "device", lambda: "cpu")
    assert (unit(found) * unit(states(Decoder(BART).write(prompts)))).sum(1).min() > 0.99
