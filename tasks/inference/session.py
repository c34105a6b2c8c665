"""Open ONNX Runtime sessions on the right device."""

import io
import logging
import os
from contextlib import redirect_stdout
from functools import cache
from typing import Literal

import numpy as np
import onnxruntime as ort
from onnxruntime.capi import onnxruntime_pybind11_state as ort_errors

from tasks.assets import Asset
from tasks.errors import NotSetUp
from tasks.settings import Settings

CUDA = "CUDAExecutionProvider"
CPU = "CPUExecutionProvider"
# What ONNX Runtime raises, since its errors share no base class.
ORT_ERRORS = (
    ort_errors.EPFail,
    ort_errors.Fail,
    ort_errors.InvalidArgument,
    ort_errors.InvalidGraph,
    ort_errors.InvalidProtobuf,
    ort_errors.NoSuchFile,
    ort_errors.RuntimeException,
    RuntimeError,
)
# A serialised model of one Neg node, to find out whether CUDA really runs a kernel.
PROBE = bytes.fromhex(
    "08083a320a0b0a017812017922034e65671201675a0f0a0178120a0a08080112040a02"
    "0801620f0a0179120a0a08080112040a02080142040a00100d"
)

log = logging.getLogger(__name__)
ort.set_default_logger_severity(4)


@cache
def device() -> Literal["cpu", "cuda"]:
    """The device in use. Call it after any fork, since it may start CUDA."""
    wanted = Settings.read().device
    if wanted != "cpu" and _cuda_works():
        return "cuda"
    if wanted == "cuda":
        raise NotSetUp(
            "ITEMBANK_DEVICE is cuda, but ONNX Runtime found no usable GPU. Install NVIDIA's "
            "driver, CUDA and cuDNN, or set ITEMBANK_DEVICE to auto."
        )
    return "cpu"


def _cuda_works() -> bool:
    import ctypes

    # onnxruntime-gpu lists CUDA even where there is none, and takes a while to find that out.
    if CUDA not in ort.get_available_providers():
        return False
    try:
        driver = ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1")
        if driver.cuInit(0):
            return False
        # It finds CUDA and cuDNN where pip put them, and complains on stdout, which is `--json`'s.
        with redirect_stdout(io.StringIO()):
            ort.preload_dlls()
        probe = ort.InferenceSession(PROBE, providers=[CUDA], enable_fallback=False)
        probe.run(None, {"x": np.ones(1, np.float32)})
    except (OSError, *ORT_ERRORS):
        return False
    return CUDA in probe.get_providers()


def is_out_of_memory(error: Exception) -> bool:
    signs = ("failed to allocate memory", "out of memory", "alloc_failed", "available memory of")
    return any(sign in str(error).lower() for sign in signs)


def open_session(asset: Asset, name: str) -> ort.InferenceSession:
    """Open `<name>.onnx`, or on CUDA `<name>.fp16.onnx` where the asset has one."""
    path = asset.file(f"{name}.onnx")
    options = ort.SessionOptions()
    options.intra_op_num_threads = 1  # `tasks.cores` runs whole calls side by side
    options.enable_mem_pattern = False  # one pattern is kept for each input shape, for ever
    # On a CPU, the fused sum and norm takes five times as long as the two apart.
    providers, slower = [CPU], ["SkipLayerNormFusion"]
    if device() == "cuda":
        providers, slower = [CUDA, CPU], []
        half = path.with_suffix(".fp16.onnx")
        path = half if half.exists() else path
    try:
        session = ort.InferenceSession(
            path, options, providers, enable_fallback=False, disabled_optimizers=slower
        )
    except ORT_ERRORS as error:
        if is_out_of_memory(error):
            raise NotSetUp(f"There is not enough memory to load {asset.title}.") from error
        raise asset.damaged(f"{path.name} does not load") from error
    log.info("%s runs on %s", path.name, session.get_providers()[0])
    return session
