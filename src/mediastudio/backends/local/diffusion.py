"""`local/image/diffusion`: a picture from words, or from words and a picture, through diffusers."""

import inspect
import math
import secrets
from pathlib import Path
from typing import Any

import diffusers
import torch
from PIL import Image, ImageOps

from mediastudio.backends.local.extra import kept_loaded
from mediastudio.backends.local.pipelines import load_pipeline
from mediastudio.backends.local.specs import DEFAULT_DIFFUSION
from mediastudio.backends.protocol import Progress, Report
from mediastudio.errors import StudioError
from mediastudio.media.images import flatten, load_image

_GRID = 32  # Every architecture takes sides that are a multiple of this.
_WIDEST = 3
_USUAL_SIDE = 1024  # For a pipeline that does not say what it was trained at.


def run(values: dict[str, Any], folder: Path, report: Report) -> list[Path]:
    if not values["prompt"].strip():
        raise StudioError("invalid_input", "The prompt is blank.")
    name = (values["model"] or "").strip() or values.get("diffusion_model") or DEFAULT_DIFFUSION
    pipeline = kept_loaded(("diffusion", name), lambda: load_pipeline(name, report))
    source = flatten(load_image(Path(values["image_url"])), "white") if values["image_url"] else None
    width, height = _size(values, _trained_side(pipeline), source)
    options = {"prompt": values["prompt"], "width": width, "height": height} | _tuning(values)
    if source:
        pipeline = _from_pictures(pipeline, name)
        options |= _starting_from(ImageOps.fit(source, (width, height)), values, pipeline)
    most_steps = pipeline.scheduler.config.get("original_inference_steps")  # Set for a distilled model.
    if most_steps and options.get("num_inference_steps", 0) > most_steps:
        raise StudioError("invalid_input", f"{Path(name).name} takes at most {most_steps} steps.")
    seed = secrets.randbelow(2**31) if values["seed"] is None else int(values["seed"])
    count = int(values["num_images"])
    pictures = (_draw(pipeline, options, seed + number, (number, count), report) for number in range(count))
    files = [_saved(picture, folder / f"{number}.png") for number, picture in enumerate(pictures) if picture]
    if not files:
        raise StudioError(
            "generation_failed", "The model's own safety check withheld the picture. Reword the prompt."
        )
    return files


def _trained_side(pipeline: Any) -> int:
    unet = getattr(pipeline, "unet", None)
    latent = getattr(pipeline, "default_sample_size", None) or (unet and unet.config.sample_size)
    return latent * getattr(pipeline, "vae_scale_factor", 8) if isinstance(latent, int) else _USUAL_SIDE


def _size(values: dict[str, Any], side: int, source: Image.Image | None) -> tuple[int, int]:
    """Any shape has the area of the square, since a model repeats itself on a larger one."""
    if values["aspect_ratio"] != "auto":
        across, down = map(int, values["aspect_ratio"].split(":"))
    else:
        across, down = source.size if source else (1, 1)
    side = values["size"] or side
    stretch = math.sqrt(max(1 / _WIDEST, min(_WIDEST, across / down)))
    width, height = (_GRID * max(1, round(length / _GRID)) for length in (side * stretch, side / stretch))
    return width, height


def _tuning(values: dict[str, Any]) -> dict[str, Any]:
    """What is left out is the pipeline's own default."""
    given = {
        "negative_prompt": values["negative_prompt"] or None,
        "num_inference_steps": values["steps"] and int(values["steps"]),
        "guidance_scale": values["guidance"],
    }
    return {name: value for name, value in given.items() if value is not None}


def _from_pictures(pipeline: Any, name: str) -> Any:
    try:
        return diffusers.AutoPipelineForImage2Image.from_pipe(pipeline)
    except ValueError:
        raise StudioError("invalid_input", f"{name} cannot start from a picture.") from None


def _starting_from(picture: Image.Image, values: dict[str, Any], pipeline: Any) -> dict[str, Any]:
    pipeline.set_progress_bar_config(disable=True)
    steps = values["steps"] or inspect.signature(pipeline.__call__).parameters["num_inference_steps"].default
    strength = values["strength"]
    if distilled_from := pipeline.scheduler.config.get("original_inference_steps"):
        steps = min(steps, max(1, int(distilled_from * strength)))  # It runs them all, within that share.
    else:
        steps = max(steps, math.floor(1 / strength) + 1)  # It runs that share, which must come to one.
    return {"image": picture, "strength": strength, "num_inference_steps": int(steps)}


def _draw(
    pipeline: Any, options: dict[str, Any], seed: int, place: tuple[int, int], report: Report
) -> Image.Image | None:
    """None for a picture that the model withholds."""
    number, count = place
    which = f"Picture {number + 1} of {count}, step" if count > 1 else "Step"

    def on_step(_pipeline: Any, step: int, _timestep: Any, tensors: dict[str, Any]) -> dict[str, Any]:
        steps = max(pipeline.num_timesteps, step + 1)
        report(Progress(f"{which} {step + 1} of {steps}", (number + (step + 1) / steps) / count))
        return tensors

    report(Progress(f"Picture {number + 1} of {count}" if count > 1 else "Drawing", number / count))
    # Noise drawn on the CPU gives a seed the same picture on any device.
    options = options | {"generator": torch.Generator().manual_seed(seed), "callback_on_step_end": on_step}
    taken = inspect.signature(pipeline.__call__).parameters
    try:
        made = pipeline(**{name: value for name, value in options.items() if name in taken})
    except torch.OutOfMemoryError as error:
        raise StudioError(
            "out_of_memory", "The GPU has too little memory for that. Lower the size."
        ) from error
    except ValueError as error:
        raise StudioError("invalid_input", f"The model refuses these settings: {str(error)[:200]}") from error
    picture: Image.Image = made.images[0]
    return None if any(getattr(made, "nsfw_content_detected", None) or ()) else picture


def _saved(picture: Image.Image, target: Path) -> Path:
    picture.save(target, compress_level=3)
    return target
