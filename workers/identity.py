"""Who a worker is: its name, its device, and a digest of the models that it would use."""

import hashlib
import secrets
import socket
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import version

from db.presence import Worker
from tasks import chains
from tasks.settings import Settings


def identify(queues: Sequence[str], slots: int, embedded: bool = False) -> Worker:
    device = _device() if "gpu" in queues else "cpu"
    digest = _digest_of_models()
    return Worker(
        name=f"{'+'.join(queues)}-{secrets.token_hex(4)}@{socket.gethostname()}",
        embedded=embedded,
        slots=slots,
        device=device,
        # CUDA runs fp16 graphs and the CPU 8-bit ones, so the device is a part of the model.
        models={queue: f"{digest}-{device}" if queue == "gpu" else digest for queue in queues},
    )


def _digest_of_models() -> str:
    versions = " ".join(f"{asset.name}-{asset.version}" for asset in chains.ASSETS)
    digest = hashlib.sha256(f"{version('itembank')} {versions}".encode())
    if ranker := Settings.read().ranker:
        with suppress(OSError):  # the stage that needs it says what is wrong
            digest.update(ranker.read_bytes())
    return digest.hexdigest()[:12]


def _device() -> str:
    from tasks.inference.session import device  # only a gpu worker may touch CUDA

    return device()
