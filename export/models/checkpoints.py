"""The pretrained models behind the cloze chain, pinned. All three are under Apache 2.0."""

from pathlib import Path

from export.models.fetch import checkpoint


def bert() -> Path:
    files = {
        "config.json": "7160e1553ad2ca51d8c1cb066be533db31826e12d173824c1bb0cb1a4f187d20",
        "tokenizer.json": "ce64fce797c24f68df90b40a3f74f579b336a493db14bd583fd520ea0d8c9a98",
        "model.safetensors": "68d45e234eb4a928074dfd868cead0219ab85354cc53d20e772753c6bb9169d3",
    }
    revision = "86b5e0934494bd15c9632b12f734a8a67f723594"
    return checkpoint("google-bert/bert-base-uncased", files, revision)


def minilm() -> Path:
    files = {
        "config.json": "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
        "tokenizer.json": "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
        "model.safetensors": "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    }
    revision = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
    return checkpoint("sentence-transformers/all-MiniLM-L6-v2", files, revision)


def nli() -> Path:
    files = {
        "config.json": "8d9f07bf7ba54a6fc3b1962483056f94c39dcf188db4cf61843e1c88f94b2342",
        "tokenizer.json": "5124ef2ead1a10a717703bc436de7f353da76d6340e4587719b42b1693707964",
        "model.safetensors": "4e4fc4977f8d29d2a164255c8f69b9d6c158deeb309bb5e70445b94666ccd9e9",
    }
    revision = "a150876415327c80daeff35ca6f68f5ed8cf5c24"
    return checkpoint("cross-encoder/nli-deberta-v3-xsmall", files, revision)
