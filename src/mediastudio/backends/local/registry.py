"""Every local model: the built-in ones, and those that other packages add by an entry point."""

import asyncio
import json
import logging
import re
from functools import cached_property
from typing import Any

from mediastudio.backends.local.extending import Caller, LocalModel, Values
from mediastudio.backends.local.models import (
    audiogram,
    check_takes,
    diffusion,
    kokoro,
    narrate,
    pan_zoom,
    piper,
    title_card,
    transcribe,
    understand,
    voice_blend,
)
from mediastudio.backends.models import KINDS, is_local
from mediastudio.backends.protocol import Refused
from mediastudio.entry_points import LoadedPlugins, load_plugins
from mediastudio.errors import StudioError
from mediastudio.settings import MODEL_SETTINGS

log = logging.getLogger(__name__)

ENTRY_POINT_GROUP = "mediastudio.models"

_IN_CATALOG = [
    piper.MODEL,
    kokoro.MODEL,
    voice_blend.MODEL,
    title_card.MODEL,
    diffusion.MODEL,
    pan_zoom.MODEL,
    narrate.MODEL,
    audiogram.MODEL,
]
# These make text. Their own task kinds prepare their input, so the catalog offers no form for them.
_FOR_TASKS = [transcribe.MODEL, understand.MODEL, check_takes.MODEL]
_BUILT_IN = {model.id: model for model in _IN_CATALOG + _FOR_TASKS}

# Ids of two parts, such as local/convert, are kept for Media Studio's own tasks.
_PLUGIN_ID = re.compile(r"local/[a-z0-9][a-z0-9_.-]*/[a-z0-9][a-z0-9_.-]*")


class ModelRegistry:
    """Plugins are imported on first use, and never in order to find a built-in model."""

    def in_catalog(self) -> list[LocalModel]:
        return _IN_CATALOG + self.plugins()

    def plugins(self) -> list[LocalModel]:
        return self._loaded.plugins

    def plugin_failures(self) -> list[str]:
        return sorted(self._loaded.failures.values())

    def find(self, model_id: str) -> LocalModel | None:
        if model_id in _BUILT_IN:
            return _BUILT_IN[model_id]
        if not is_local(model_id):
            return None
        return next((model for model in self.plugins() if model.id == model_id), None)

    def get(self, model_id: str) -> LocalModel:
        if model := self.find(model_id):
            return model
        raise self._not_found(model_id)

    async def load(self, model_id: str) -> LocalModel:
        """Like `get`, with plugins imported in a thread, since one may be slow to import."""
        return _BUILT_IN.get(model_id) or await asyncio.to_thread(self.get, model_id)

    async def get_from_catalog(self, model_id: str) -> LocalModel:
        model = await self.load(model_id)
        if model in _FOR_TASKS:
            raise await asyncio.to_thread(self._not_found, model_id)
        return model

    async def checked(self, model_id: str, values: Values, caller: Caller) -> Values:
        """The values to queue, once the model's own check has passed. A hosted model has none."""
        model = self.find(model_id)
        if model is None or model.check is None:
            return values
        try:
            changes = await asyncio.to_thread(model.check, model.with_defaults(values), caller)
            return values | (changes or {})
        except StudioError:
            raise
        except Exception as error:
            log.exception("The check of %s failed", model_id)
            message = f"{model.name} could not check its input ({type(error).__name__}: {error})."
            raise StudioError("model_unusable", message) from error

    def remark(self, model_id: str, values: Values) -> str:
        """Empty for a model that has nothing to say, is hosted, or has been uninstalled since its job ran."""
        model = self.find(model_id)
        if model is None or model.remark is None:
            return ""
        try:
            return str(model.remark(model.with_defaults(values)) or "")
        except Exception:  # Every listing of jobs asks for remarks, so one plugin's fault must not stop it.
            log.exception("The remark of %s failed", model_id)
            return ""

    @cached_property
    def _loaded(self) -> LoadedPlugins:
        taken_ids = set(_BUILT_IN)

        def check(model: Any) -> None:
            _check_description(model)
            if model.id in taken_ids:
                raise ValueError(f"another model has the id {model.id}")
            taken_ids.add(model.id)

        return load_plugins(ENTRY_POINT_GROUP, check)

    def _not_found(self, model_id: str) -> Refused:
        known = ", ".join(model.id for model in self.in_catalog())
        sentences = [f"There is no model {model_id}. The local ones are {known}.", *self.plugin_failures()]
        return Refused("model_not_found", " ".join(sentences))


def _check_description(model: Any) -> None:
    if not isinstance(model, LocalModel):
        raise TypeError("it should be a LocalModel")
    if not all(isinstance(text, str) for text in (model.id, model.name, model.category, model.description)):
        raise TypeError("its id, name, category and description should be strings")
    if not _PLUGIN_ID.fullmatch(model.id):
        raise ValueError(f"its id should be like local/image/my-model, not {model.id}")
    if model.kind not in KINDS:
        raise ValueError(f"its kind should be one of {', '.join(KINDS)}")
    if not callable(model.run):
        raise TypeError("its run should be a function")
    if not (model.preview is None or callable(model.preview)):
        raise TypeError("its preview should be a function")
    if not all(isinstance(field, dict) for field in model.fields.values()):
        raise TypeError("each of its fields should be a JSON schema")
    if undeclared := set(model.required) - set(model.fields):
        raise ValueError(f"it requires {', '.join(sorted(undeclared))} and has no such field")
    if unknown := set(model.settings) - {*MODEL_SETTINGS, "voice_folders", "hardware_encoding"}:
        raise ValueError(f"Media Studio gives models no setting {', '.join(sorted(unknown))}")
    json.dumps(model.catalog_entry().input_schema, allow_nan=False)  # Agents get the schema as JSON.
