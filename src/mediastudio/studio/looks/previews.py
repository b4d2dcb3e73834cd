"""Operations that draw something to look at, with no job and nothing added to the library."""

import asyncio
import functools
import logging
from typing import TYPE_CHECKING, NamedTuple

from mediastudio.backends.local.extending import LocalModel
from mediastudio.backends.local.registry import ModelRegistry
from mediastudio.catalog.file_limits import file_problem
from mediastudio.catalog.form import Form, Values, replaced
from mediastudio.errors import InvalidInput, Location, Problem, StudioError
from mediastudio.library.asset import is_asset_id
from mediastudio.store.database import Database
from mediastudio.studio.library.assets import Assets
from mediastudio.studio.looks.saved_palettes import SavedPalettes
from mediastudio.timeline.model import CaptionStyle, Size, Typeface
from mediastudio.timeline.palettes import USUAL_PALETTE

if TYPE_CHECKING:
    from PIL import Image

log = logging.getLogger(__name__)

_SAMPLES_KEPT = 256
_TYPE_SHARE = 0.5  # Of a typeface sample's height.


class DrawnPicture(NamedTuple):
    pixels: bytes  # RGBA, row by row.
    size: Size


class ModelPreview(NamedTuple):
    picture: DrawnPicture
    left_out: list[str]  # The labels of the fields whose files only a job would fetch.


class LookPreviews:
    def __init__(self, database: Database, models: ModelRegistry, assets: Assets) -> None:
        self._palettes = SavedPalettes(database)
        self._models = models
        self._assets = assets

    async def is_offered_by(self, model_id: str) -> bool:
        model = await asyncio.to_thread(self._models.find, model_id)
        return model is not None and model.preview is not None

    async def of_model(self, model_id: str, values: Values, longest_side: int) -> ModelPreview:
        """What a local model would make of this input. It refuses an input as queuing it would."""
        model = await self._models.load(model_id)
        form = Form(model.catalog_entry().input_schema or {})
        if problems := await asyncio.to_thread(form.check, values):
            raise InvalidInput(problems)
        values = await asyncio.to_thread(self._palettes.resolved_in, form, values)
        paths: dict[Location, str | None] = {}
        left_out = []
        for file in form.files(values):
            if not is_asset_id(file.value):
                paths[file.location] = None
                left_out.append(file.field.label)
                continue
            asset = await self._assets.get(file.value)
            if problem := file_problem(file.field, asset.info, asset.size):
                raise InvalidInput([Problem(file.location, problem)])
            paths[file.location] = str(await self._assets.reading_path(asset))
        picture = await asyncio.to_thread(_preview, model, replaced(values, paths), longest_side)
        return ModelPreview(picture, left_out)

    async def of_palette(self, palette: str, size: Size) -> DrawnPicture:
        """Its background."""
        return await asyncio.to_thread(_palette_sample, palette, size)

    async def of_typeface(self, font: Typeface, size: Size) -> DrawnPicture:
        """Its name in its own letters, which are white on nothing."""
        return await asyncio.to_thread(_typeface_sample, font, size)

    async def of_captions(self, style: CaptionStyle, size: Size) -> DrawnPicture:
        return await asyncio.to_thread(_caption_sample, style, size)


def _preview(model: LocalModel, values: Values, longest_side: int) -> DrawnPicture:
    if model.preview is None:
        raise StudioError("invalid_input", f"{model.name} has no preview.")
    try:
        picture = model.preview(model.with_defaults(values)).copy()
    except StudioError:
        raise
    except Exception as error:  # A plugin's fault must not take the form with it.
        log.exception("The preview of %s failed", model.id)
        message = f"{model.name} could not draw a preview ({type(error).__name__}: {error})."
        raise StudioError("model_unusable", message) from error
    picture.thumbnail((longest_side, longest_side))
    return _drawn(picture)


@functools.lru_cache(_SAMPLES_KEPT)
def _palette_sample(palette: str, size: Size) -> DrawnPicture:
    from mediastudio.backends.local.drawing.canvas import gradient

    return _drawn(gradient(palette, size))


@functools.lru_cache(_SAMPLES_KEPT)
def _typeface_sample(font: Typeface, size: Size) -> DrawnPicture:
    from mediastudio.media.typeset import Paragraph, typeset

    return _drawn(typeset([Paragraph(font.title())], size, size[1] * _TYPE_SHARE, font=font))


@functools.lru_cache(_SAMPLES_KEPT)
def _caption_sample(style: CaptionStyle, size: Size) -> DrawnPicture:
    from mediastudio.backends.local.drawing.canvas import gradient
    from mediastudio.timeline.caption_preview import caption_sample

    return _drawn(caption_sample(style, size, behind=gradient(USUAL_PALETTE, size)))


def _drawn(picture: "Image.Image") -> DrawnPicture:
    return DrawnPicture(picture.convert("RGBA").tobytes(), picture.size)
