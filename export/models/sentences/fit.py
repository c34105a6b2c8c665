"""The training loop that the writer and the judge share: LoRA, checkpoints, a time limit."""

import sys
import time
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from tqdm import tqdm

from export.models.adapter import load_adapter, save_adapter
from tasks.errors import BadRequest

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
ON_GPU = DEVICE.type == "cuda"
# cuDNN plans its attention anew for each shape, and nearly every batch has a new one.
torch.backends.cuda.enable_cudnn_sdp(False)
ADAPTER, CHECKPOINT = "adapter.safetensors", "checkpoint.pt"
SAVE_EVERY = 60  # seconds
WARM_UP = 0.04  # of the run
Batch = tuple[torch.Tensor, ...]


@dataclass(frozen=True)
class Schedule:
    """A run ends after `steps` or `minutes`, whichever comes first."""

    steps: int
    minutes: float | None
    rate: float

    def progress(self, step: int, seconds: float) -> float:
        return max(step / self.steps, seconds / 60 / self.minutes if self.minutes else 0)

    def rate_at(self, progress: float) -> float:
        return self.rate * min(0.05 + progress / WARM_UP, 1 - progress)


def half_precision() -> Any:
    return torch.autocast(DEVICE.type, torch.bfloat16, enabled=ON_GPU)


def padded(rows: Sequence[Sequence[int]], fill: int) -> torch.Tensor:
    width = max(map(len, rows))
    return torch.tensor([[*row, *[fill] * (width - len(row))] for row in rows])


def add_lora(model: Any, layers: list[str], rank: int) -> None:
    """Alpha equals the rank, so merging needs no factor."""
    # It warns of a release to come, which our pinned version is not.
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        from peft import LoraConfig, inject_adapter_in_model
    inject_adapter_in_model(LoraConfig(r=rank, lora_alpha=rank, target_modules=layers), model)


def load_into(model: Any, adapter: Path) -> None:
    weights = {name: torch.from_numpy(w) for name, w in load_adapter(adapter).items()}
    if {n: w.shape for n, w in weights.items()} != {n: p.shape for n, p in _learnt(model).items()}:
        raise BadRequest(f"{adapter} is not an adapter for this model.")
    model.load_state_dict(weights, strict=False)


def _learnt(model: Any) -> dict[str, torch.Tensor]:
    return {name: weight for name, weight in model.named_parameters() if weight.requires_grad}


def fit(
    model: Any,
    batch_at: Callable[[int], Batch],
    loss_of: Callable[..., torch.Tensor],
    schedule: Schedule,
    out: Path,
) -> Path:
    """Train, from the checkpoint in `out` if there is one. `batch_at(step)` must be repeatable."""
    weights = _learnt(model.to(DEVICE).train())
    optimiser = torch.optim.AdamW(weights.values(), betas=(0.9, 0.98), fused=True)
    step, seconds = 0, 0.0
    if (out / CHECKPOINT).exists():
        saved = torch.load(out / CHECKPOINT, map_location=DEVICE)
        if saved["steps"] != schedule.steps:
            raise BadRequest(
                f"{out} holds an unfinished run on other files, epochs or hardware. "
                f"Repeat that command, or delete {CHECKPOINT} there to start afresh."
            )
        model.load_state_dict(saved["weights"], strict=False)
        optimiser.load_state_dict(saved["optimiser"])
        step, seconds = saved["step"], saved["seconds"]
        print(f"Resuming from step {step}.", file=sys.stderr)

    def save() -> None:
        state = {"weights": weights, "optimiser": optimiser.state_dict(), "steps": schedule.steps}
        torch.save(state | {"step": step, "seconds": seconds}, out / "checkpoint.partial")
        (out / "checkpoint.partial").replace(out / CHECKPOINT)
        save_adapter({n: w.detach().cpu().numpy() for n, w in weights.items()}, out / ADAPTER)

    # On a GPU, drawing and tokenising the examples takes longer than learning from them.
    batches = torch.utils.data.DataLoader(
        range(step, schedule.steps), batch_size=None, collate_fn=batch_at, num_workers=4 * ON_GPU
    )
    started, saved_at = time.monotonic() - seconds, seconds
    with tqdm(desc=f"Training on {DEVICE}", total=100, unit="%", mininterval=5) as bar:
        for batch in batches:
            if (progress := schedule.progress(step, seconds)) >= 1:
                break
            optimiser.param_groups[0]["lr"] = schedule.rate_at(progress)
            torch.manual_seed(step)  # for dropout, so that a resumed run is the same run
            with half_precision():
                loss = loss_of(*(tensor.to(DEVICE) for tensor in batch))
            loss.backward()
            torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
            step, seconds = step + 1, time.monotonic() - started
            bar.set_postfix(step=step, loss=f"{loss.item():.3f}", refresh=False)
            bar.update(int(100 * progress) - bar.n)
            if seconds - saved_at > SAVE_EVERY:
                save()
                saved_at = seconds
    save()
    # A finished run leaves no checkpoint, so the next one in this folder is not taken for it.
    (out / CHECKPOINT).unlink()
    return out / ADAPTER
