"""Finding, downloading and loading a diffusers pipeline."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import diffusers
import torch
import transformers
from huggingface_hub import list_repo_files

from mediastudio.backends.local.hub import is_repo_name, model_file, on_disk
from mediastudio.backends.local.torch_extra import best_device, precision_for
from mediastudio.backends.protocol import Progress, Report
from mediastudio.errors import StudioError, first_line

INDEX = "model_index.json"
_HALF = "fp16"
_VOCABULARIES = ("tokenizer.json", "vocab.*", "*.model", "tekken.json")
_WATCH_SECONDS = 0.5

diffusers.utils.logging.disable_progress_bar()
transformers.logging.disable_progress_bar()


def load_pipeline(name: str, report: Report) -> Any:
    """`name` is a folder or a hub name."""
    if not (folder := on_disk(name)):
        if not is_repo_name(name):
            raise StudioError("model_unavailable", f"{name} is neither a folder nor a hub name.")
        index = model_file(name, INDEX, "the picture model", report)
        with suppress(OSError):  # If part of it is missing, it is downloaded below.
            return _load(name, index.parent, report)
        folder = _download(name, index, report)
    if not (folder / INDEX).is_file():
        raise StudioError("model_unusable", f"{name} has no {INDEX}, so it is not a diffusers pipeline.")
    try:
        return _load(name, folder, report)
    except OSError as error:
        raise _unusable(name, error) from error


def for_redrawing(pipeline: Any, name: str) -> Any:
    """A pipeline with the same weights, which starts from a picture."""
    try:
        redrawing = diffusers.AutoPipelineForImage2Image.from_pipe(pipeline)
    except ValueError:
        raise StudioError("invalid_input", f"{name} cannot start from a picture.") from None
    redrawing.set_progress_bar_config(disable=True)
    return redrawing


def _load(name: str, folder: Path, report: Report) -> Any:
    report(Progress(f"Loading {Path(name).name}"))
    device = best_device()
    has_half = any(folder.glob(f"*/*.{_HALF}*.safetensors"))
    try:
        _require_tokenizers(folder)
        # A repository's own code and pickled weights are never loaded, since they could run anything.
        pipeline = diffusers.AutoPipelineForText2Image.from_pretrained(
            folder,
            torch_dtype=precision_for(device, folder),
            variant=_HALF if has_half else None,
            use_safetensors=True,
            local_files_only=True,
        )
    except OSError:
        raise
    except Exception as error:  # Each architecture has its own ways to fail.
        raise _unusable(name, error) from error
    pipeline.set_progress_bar_config(disable=True)
    return _placed(pipeline, device)


def _require_tokenizers(folder: Path) -> None:
    """transformers makes an empty tokenizer for a missing one, and the picture then ignores the prompt."""
    for name, loaded_by in json.loads((folder / INDEX).read_bytes()).items():
        is_needed = name.startswith("tokenizer") and any(loaded_by or ())
        if is_needed and not any(any((folder / name).glob(pattern)) for pattern in _VOCABULARIES):
            raise FileNotFoundError(f"Its {name} folder is missing or has no vocabulary.")


def _placed(pipeline: Any, device: Any) -> Any:
    try:
        return pipeline.to(device)
    except torch.OutOfMemoryError:
        pipeline.to("cpu").enable_model_cpu_offload(device=device)  # Its parts then take turns on the GPU.
        return pipeline


def _download(name: str, index: Path, report: Report) -> Path:
    """diffusers knows which of a repository's files are needed, but says nothing of its progress."""

    def fetch() -> Path:
        has_half = any(
            f".{_HALF}" in file and file.endswith(".safetensors") for file in list_repo_files(name)
        )
        variant = _HALF if has_half else None
        return Path(diffusers.DiffusionPipeline.download(name, variant=variant, use_safetensors=True))

    with ThreadPoolExecutor(1) as pool:
        fetching = pool.submit(fetch)
        while not fetching.done():
            with suppress(OSError):  # A file is renamed as it is completed.
                size = sum(file.lstat().st_size for file in index.parents[2].rglob("*"))
                report(Progress(f"Downloading {name} · {size / 1e6:,.0f} MB so far"))
            time.sleep(_WATCH_SECONDS)
    if error := fetching.exception():
        advice = "Go online and try again, or choose a model that is published in safetensors."
        raise StudioError(
            "model_unavailable", f"Cannot download {name}: {first_line(error)} {advice}"
        ) from error
    return fetching.result()


def _unusable(name: str, error: Exception) -> StudioError:
    return StudioError(
        "model_unusable", f"{name} is not a picture model that can be run here: {first_line(error)}"
    )
