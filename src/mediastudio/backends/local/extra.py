"""What the models of the `torch` extra share. Nothing here imports torch until it is called."""

import gc
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar, cast

T = TypeVar("T")

_PACKAGES = ("torch", "torchvision", "transformers", "diffusers")
_loaded: dict[object, object] = {}  # At most one.


def is_installed() -> bool:
    return all(find_spec(name) for name in _PACKAGES)


def kept_loaded(key: object, load: Callable[[], T]) -> T:
    if key not in _loaded:
        _loaded.clear()  # First, since two may not fit in memory.
        gc.collect()
        _loaded[key] = load()
    return cast(T, _loaded[key])


def best_device() -> Any:
    import torch

    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def precision_for(device: Any, folder: Path) -> Any:
    import psutil
    import torch

    if device.type != "cpu":
        return (
            torch.float16 if device.type == "cuda" and not torch.cuda.is_bf16_supported() else torch.bfloat16
        )
    # Most processors are several times faster in 32 bits, which take twice the memory of the stored 16.
    stored = sum(file.stat().st_size for file in folder.rglob("*.safetensors"))
    return torch.float32 if 3 * stored < psutil.virtual_memory().total else torch.bfloat16
