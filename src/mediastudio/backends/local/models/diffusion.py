"""`local/image/diffusion`: a picture from words, or from words and a picture, through diffusers."""

import inspect
import json
import math
import os
import re
import secrets
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mediastudio.backends.local import torch_extra
from mediastudio.backends.local.drawing.appearance import ASPECT_RATIOS
from mediastudio.backends.local.extending import (
    Caller,
    LocalModel,
    NeededDownload,
    Progress,
    Report,
    Values,
    choice_field,
    file_field,
    integer_field,
    number_field,
    text_field,
)
from mediastudio.errors import InvalidInput, Problem, StudioError
from mediastudio.installation import torch_advice

if TYPE_CHECKING:
    from PIL.Image import Image

DEFAULT_PIPELINE = "SimianLuo/LCM_Dreamshaper_v7"
DEFAULT_PIPELINE_BYTES = 5_000_000_000  # Roughly.

_GRID = 32  # Every architecture takes sides that are a multiple of this.
_WIDEST = 3
_USUAL_SIDE = 1024  # For a pipeline that does not say what it was trained at.
# The default pipeline reads 77 tokens of a prompt, and each word or sign is at least one.
_WORD_OR_SIGN = re.compile(r"[a-z]+|\S", re.IGNORECASE)
_MOST_PROMPT_WORDS = 60
_PARTS_WITHOUT_WEIGHTS = ("tokenizer", "scheduler", "feature_extractor", "image_processor", "processor")

FIELDS = {
    "prompt": text_field(
        "Prompt",
        "What to draw. The default model reads only the first 77 tokens, about 55 words.",
        shortest=1,
        longest=4000,
        examples=["A lighthouse on a cliff at dusk"],
    ),
    "image_url": file_field("Starting picture", "It is redrawn towards the prompt.", media="image"),
    "aspect_ratio": choice_field(
        "Shape", "Auto is square, or follows the picture.", options=["auto", *ASPECT_RATIOS]
    ),
    "num_images": integer_field("Pictures", "Each has the next seed.", minimum=1, maximum=8, default=1),
    "seed": integer_field("Seed", "The same one gives the same picture.", minimum=0, maximum=2**32 - 1),
    "strength": number_field(
        "Strength", "How far the starting picture may change.", minimum=0.05, maximum=1, default=0.6
    ),
    "negative_prompt": text_field(
        "Avoid", "What to keep out of it. The default model ignores this.", longest=4000
    ),
    "size": integer_field(
        "Size", "The side of a square of its area. Left empty, the model's own.", minimum=32, maximum=2048
    ),
    "steps": integer_field(
        "Steps", "Left empty, the model's own. The default one takes at most 50.", minimum=1, maximum=150
    ),
    "guidance": number_field(
        "Guidance", "How closely to follow the prompt. Left empty, the pipeline's own.", minimum=0, maximum=30
    ),
    "model": text_field(
        "Model",
        "A diffusers pipeline, by hub name or folder. Left empty, the one in the settings.",
        longest=1000,
    ),
}


def check(values: Values, caller: Caller) -> Values | None:
    """A folder's name is made absolute, since the worker process starts elsewhere."""
    if not torch_extra.is_installed():
        ways = f"{torch_advice()} Or choose a hosted model."
        raise StudioError("extra_required", f"Drawing on this computer needs the torch extra. {ways}")
    name = _named_pipeline(values)
    if name in ("", DEFAULT_PIPELINE):
        return None
    if caller.is_agent:
        _require_downloaded(name)
    if caller.working_folder is None:
        return None
    # `Path` would raise for an unknown ~name or a very long one.
    folder = os.path.join(caller.working_folder, os.path.expanduser(name))  # noqa: PTH111, PTH118
    return {"model": folder} if os.path.isdir(folder) else None  # noqa: PTH112


def remark(values: Values) -> str:
    if _named_pipeline(values) not in ("", DEFAULT_PIPELINE):
        return ""
    limits = []
    if (values["negative_prompt"] or "").strip():
        limits.append("ignores Avoid (negative_prompt)")
    if len(_WORD_OR_SIGN.findall(values["prompt"])) > _MOST_PROMPT_WORDS:
        limits.append("reads only about the first 55 words of a prompt")
    return f"The default picture model {' and '.join(limits)}." if limits else ""


def downloads(values: Values) -> list[NeededDownload]:
    from mediastudio.backends.local.hub import on_disk

    name = _named_pipeline(values) or values["diffusion_model"] or DEFAULT_PIPELINE
    if on_disk(name) or _has_weights(name):
        return []
    if name == DEFAULT_PIPELINE:
        return [NeededDownload("the picture model", DEFAULT_PIPELINE_BYTES)]
    return [NeededDownload(f"the picture model {name}", None)]


def run(values: Values, folder: Path, report: Report) -> list[Path]:
    from PIL import ImageOps

    from mediastudio.backends.local.diffusion_pipelines import for_redrawing, load_pipeline
    from mediastudio.media.images import flatten, load_image

    if not values["prompt"].strip():
        raise StudioError("invalid_input", "The prompt is blank.")
    name = _named_pipeline(values) or values["diffusion_model"] or DEFAULT_PIPELINE
    pipeline = torch_extra.kept_loaded(("diffusion", name), lambda: load_pipeline(name, report))
    source = flatten(load_image(Path(values["image_url"])), "white") if values["image_url"] else None
    width, height = _size(values, _trained_side(pipeline), source)
    options = {"prompt": values["prompt"], "width": width, "height": height} | _tuning(values)
    if source:
        pipeline = for_redrawing(pipeline, name)
        options |= _starting_from(ImageOps.fit(source, (width, height)), values, pipeline)
    most_steps = pipeline.scheduler.config.get("original_inference_steps")  # Set for a distilled model.
    if most_steps and options.get("num_inference_steps", 0) > most_steps:
        raise StudioError("invalid_input", f"{Path(name).name} takes at most {most_steps} steps.")
    first_seed = secrets.randbelow(2**31) if values["seed"] is None else int(values["seed"])
    count = int(values["num_images"])
    files = []
    for number in range(count):
        picture = _draw(
            pipeline, options, seed=first_seed + number, number=number, count=count, report=report
        )
        if picture:
            target = folder / f"{number}.png"
            picture.save(target, compress_level=3)
            files.append(target)
    if not files:
        raise StudioError(
            "generation_failed", "The model's own safety check withheld the picture. Reword the prompt."
        )
    return files


def _named_pipeline(values: Values) -> str:
    return str(values["model"] or "").strip()


def _has_weights(name: str) -> bool:
    """Whether the cache has the weights of every part that the pipeline's index lists."""
    from mediastudio.backends.local.hub import cached_file

    if not (index := cached_file(name, "model_index.json")):
        return False
    return all(
        any((index.parent / part).glob("*.safetensors"))
        for part, loaded_by in json.loads(index.read_bytes()).items()
        if isinstance(loaded_by, list) and any(loaded_by) and not part.startswith(_PARTS_WITHOUT_WEIGHTS)
    )


def _require_downloaded(name: str) -> None:
    from mediastudio.backends.local.hub import cached_repos

    if name not in cached_repos():
        advice = (
            "Leave it out for the person's own choice, or give the hub name of one that they have downloaded."
        )
        raise InvalidInput([Problem(("model",), f"An agent cannot fetch a model or name a folder. {advice}")])


def _trained_side(pipeline: Any) -> int:
    unet = getattr(pipeline, "unet", None)
    latent = getattr(pipeline, "default_sample_size", None) or (unet and unet.config.sample_size)
    return latent * getattr(pipeline, "vae_scale_factor", 8) if isinstance(latent, int) else _USUAL_SIDE


def _size(values: Values, side: int, source: "Image | None") -> tuple[int, int]:
    """Any shape has the area of the square, since a model repeats itself on a larger one."""
    if values["aspect_ratio"] != "auto":
        across, down = map(int, values["aspect_ratio"].split(":"))
    else:
        across, down = source.size if source else (1, 1)
    side = values["size"] or side
    stretch = math.sqrt(max(1 / _WIDEST, min(_WIDEST, across / down)))
    width, height = (_GRID * max(1, round(length / _GRID)) for length in (side * stretch, side / stretch))
    return width, height


def _tuning(values: Values) -> dict[str, Any]:
    """What is left out is the pipeline's own default."""
    given = {
        "negative_prompt": values["negative_prompt"] or None,
        "num_inference_steps": values["steps"] and int(values["steps"]),
        "guidance_scale": values["guidance"],
    }
    return {name: value for name, value in given.items() if value is not None}


def _starting_from(picture: "Image", values: Values, pipeline: Any) -> dict[str, Any]:
    steps = values["steps"] or inspect.signature(pipeline.__call__).parameters["num_inference_steps"].default
    strength = values["strength"]
    if distilled_from := pipeline.scheduler.config.get("original_inference_steps"):
        # A distilled model runs every step, and they must fit in `strength` of its original ones.
        steps = min(steps, max(1, int(distilled_from * strength)))
    else:
        # Any other model runs only `strength` of the steps, which must come to at least one.
        steps = max(steps, math.floor(1 / strength) + 1)
    return {"image": picture, "strength": strength, "num_inference_steps": int(steps)}


def _draw(
    pipeline: Any, options: dict[str, Any], *, seed: int, number: int, count: int, report: Report
) -> "Image | None":
    """None for a picture that the model withholds."""
    import torch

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
    picture: Image = made.images[0]
    return None if any(getattr(made, "nsfw_content_detected", None) or ()) else picture


MODEL = LocalModel(
    id="local/image/diffusion",
    name="Diffusion",
    kind="image",
    category="text-to-image",
    description="A picture from a prompt, or from another picture. It needs the torch extra.",
    fields=FIELDS,
    required=["prompt"],
    settings=["diffusion_model"],
    check=check,
    remark=remark,
    downloads=downloads,
    download_fields=["model"],
    run=run,
)
