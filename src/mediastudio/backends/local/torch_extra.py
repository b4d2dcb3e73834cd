"""What the models of the `torch` extra share. Nothing here imports torch until it is called."""

import gc
import math
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

T = TypeVar("T")

_PACKAGES = ("torch", "torchvision", "transformers", "diffusers")
# The shares of the computer's memory that a model's weights may take.
_COMFORTABLE_SHARE = 0.66
_LARGEST_SHARE = 0.8
_loaded: dict[object, object] = {}  # At most one.


def is_installed() -> bool:
    return all(find_spec(name) for name in _PACKAGES)


def kept_loaded(key: object, load: Callable[[], T]) -> T:
    """Keeps one model in memory between jobs."""
    if key not in _loaded:
        _loaded.clear()  # The old one goes first, since two may not fit in memory.
        gc.collect()
        _loaded[key] = load()
    return cast(T, _loaded[key])


def best_device() -> Any:
    import torch

    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


class StoredWeights(NamedTuple):
    parameters: int
    size: int  # In bytes.


def precision_for(device: Any, folder: Path) -> Any:
    import psutil
    import torch

    if device.type == "cuda" and not torch.cuda.is_bf16_supported(including_emulation=False):
        return torch.float16
    if device.type != "cpu":
        return torch.bfloat16
    # Without oneDNN's kernels, as with AVX2 alone, bfloat16 draws over a hundred times slower than float32.
    is_fast = torch.backends.mkldnn.is_available() and torch.ops.mkldnn._is_mkldnn_bf16_supported()
    name = cpu_precision(stored_weights(folder), psutil.virtual_memory().total, has_fast_bfloat16=is_fast)
    return getattr(torch, name)


def cpu_precision(weights: StoredWeights, memory: int, has_fast_bfloat16: bool) -> str:
    """The name of a torch type. float32 is quick on every processor, and bfloat16 takes half the memory."""
    share_of_memory = 4 * weights.parameters / memory  # If the weights were in float32.
    if has_fast_bfloat16:
        return "float32" if share_of_memory < _COMFORTABLE_SHARE else "bfloat16"
    is_stored_in_16_bits = weights.size < 3 * weights.parameters
    # The slow type is only for a model that would not fit at all if it were widened.
    return "bfloat16" if is_stored_in_16_bits and share_of_memory > _LARGEST_SHARE else "float32"


def stored_weights(folder: Path) -> StoredWeights:
    """Counts only the files that will be loaded, since a folder may hold its weights in several forms."""
    from safetensors import safe_open

    is_pipeline = (folder / "model_index.json").is_file()  # Its parts are in folders of their own.
    parameters = 0
    size = 0
    for part in folder.iterdir() if is_pipeline else [folder]:
        for path in list(part.glob("*.fp16*.safetensors")) or part.glob("*.safetensors"):
            with safe_open(path, framework="numpy") as file:
                names = file.keys()
                parameters += sum(math.prod(file.get_slice(name).get_shape()) for name in names)
            size += path.stat().st_size
    return StoredWeights(parameters, size)
