"""Sentences a second, beside CTranslate2 and transformers with the same weights and prompts:
`python -m benchmarks.sentences.speed DATA`. Models are loaded before the clock starts."""

import argparse
import os
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import ctranslate2
import torch
from safetensors.numpy import load_file
from transformers import BartConfig, BartForConditionalGeneration, BartTokenizerFast

from benchmarks.sentences import cases
from benchmarks.sentences.cases import Written, work_of
from benchmarks.sentences.measures import share, table
from export.models.adapter import load_adapter, merged
from export.models.build.bart import source
from tasks.drafts import Draft
from tasks.options import Options
from tasks.sentences import concept_tag, generate, guided
from tasks.sentences.assets import adapter
from tasks.sentences.finding import find
from tasks.sentences.levels import band_for
from tasks.sentences.prompt import prompt
from tasks.sentences.request import ConceptRow
from tasks.sentences.vocabulary import vocabulary

BEAM, BATCH, MOST_TOKENS = 4, 30, 64
Writer = Callable[[list[ConceptRow]], list[Written]]


def prompt_tokens(row: ConceptRow) -> list[int]:
    work = work_of(row)
    concepts = [(concept.text, concept.role) for concept in work.concepts]
    return vocabulary().tokens(prompt(concepts, work.pitch, band_for(work).aim[1]))


def merged_bart() -> Any:
    # The checkpoint's own settings are for summaries.
    plain = {"forced_bos_token_id": None, "no_repeat_ngram_size": 0}
    config = BartConfig.from_pretrained(source(), **plain)
    model = BartForConditionalGeneration(config).eval()
    weights = merged(load_file(source() / "model.safetensors"), load_adapter(adapter()))
    model.model.load_state_dict({n: torch.from_numpy(w) for n, w in weights.items()}, strict=False)
    return model


def by_transformers(model: Any) -> Writer:
    def write(rows: list[ConceptRow]) -> list[Written]:
        texts = []
        for start in range(0, len(rows), BATCH):
            batch = [torch.tensor(prompt_tokens(row)) for row in rows[start : start + BATCH]]
            ids = torch.nn.utils.rnn.pad_sequence(batch, True, model.config.pad_token_id)
            mask = ids != model.config.pad_token_id
            out = model.generate(ids, attention_mask=mask, num_beams=BEAM, max_length=MOST_TOKENS)
            texts += map(vocabulary().text, out.tolist())
        return [Written(row, [text]) for row, text in zip(rows, texts, strict=True)]

    return write


def by_ctranslate2(model: Any, folder: Path, threads: int) -> Writer:
    model.save_pretrained(folder / "merged")
    tokenizer = BartTokenizerFast(tokenizer_file=str(source() / "tokenizer.json"))
    tokenizer.save_pretrained(folder / "merged")
    converter = ctranslate2.converters.TransformersConverter(str(folder / "merged"))
    converted = converter.convert(str(folder / "int8"), quantization="int8")
    translator = ctranslate2.Translator(converted, compute_type="int8", intra_threads=threads)

    def write(rows: list[ConceptRow]) -> list[Written]:
        pieces = [tokenizer.convert_ids_to_tokens(prompt_tokens(row)) for row in rows]
        results = translator.translate_batch(
            pieces, beam_size=BEAM, max_batch_size=BATCH, max_decoding_length=MOST_TOKENS
        )
        texts = [tokenizer.convert_tokens_to_string(r.hypotheses[0]).strip() for r in results]
        return [Written(row, [text]) for row, text in zip(rows, texts, strict=True)]

    return write


def by_generate_stage(rows: list[ConceptRow], each: int) -> list[Written]:
    """One prompt for each set, as the peers get. Repeats within a set are not counted."""
    drafts = [Draft(index=n, topic=str(n), sentence=work_of(row)) for n, row in enumerate(rows)]
    with patch.object(guided, "ROWS", each):
        drafts = generate.run(drafts, Options())
    return [
        Written(row, [attempt.text for attempt in draft.sentence.attempts])
        for row, draft in zip(rows, drafts, strict=True)
        if draft.sentence
    ]


def by_uncritical_job(rows: list[ConceptRow]) -> list[Written]:
    """What the bar on sense costs: every check runs, but the judge only ranks."""
    tries = tuple(one._replace(least_chance=0, least_hope=0) for one in concept_tag.TRIES)
    with patch.object(concept_tag, "TRIES", tries):
        return cases.delivered(rows, 3)


def measure(write: Writer, rows: list[ConceptRow]) -> dict[str, str]:
    write(rows[:2])
    list(map(work_of, rows))  # a rare word loads the dictionaries
    wall, cpu = time.perf_counter(), time.process_time()
    written = write(rows)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    whole = [
        [all(find(concept, text) for concept in work_of(one.row).concepts) for text in one.texts]
        for one in written
    ]
    count = sum(map(sum, whole))
    return {
        "sets with a sentence that has all concepts": share(map(any, whole)),
        "such sentences": str(count),
        "a CPU second": f"{count / cpu:.1f}",
        "a second": f"{count / wall:.1f}",
        "sets served a CPU second": f"{sum(map(any, whole)) / cpu:.1f}",
    }


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", type=Path, help="JSON Lines of concepts, level and roles")
    parser.add_argument("--threads", type=int, default=1)
    given = parser.parse_args()
    os.environ["ITEMBANK_THREADS"] = str(given.threads)
    torch.set_num_threads(given.threads)
    rows = cases.listed(given.sets) if given.sets else cases.commongen(given.data, 2 * BATCH)
    model = merged_bart()
    with TemporaryDirectory() as folder:
        writers: dict[str, Writer] = {
            "transformers, beam 4": by_transformers(model),
            "CTranslate2 int8, beam 4": by_ctranslate2(model, Path(folder), given.threads),
            "the generate stage, two rows a prompt": partial(by_generate_stage, each=2),
            "the generate stage": partial(by_generate_stage, each=guided.ROWS),
            "a job of 3 for each set, checked and stored": lambda rows: cases.delivered(rows, 3),
            "the same, with no bar on sense": by_uncritical_job,
        }
        table(f"{len(rows)} sets", {name: measure(write, rows) for name, write in writers.items()})


if __name__ == "__main__":
    main()
