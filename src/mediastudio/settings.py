"""Settings: defaults, then `config.toml` in the data folder, then the environment."""

import dataclasses
import ipaddress
import os
import re
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

from mediastudio.errors import StudioError

MIB = 1024 * 1024
DATABASE_ASSET_LIMIT = 16 * MIB
MODEL_SETTINGS = ("whisper_size", "speaker_encoder", "vision_model", "diffusion_model")
ENV_PREFIX = "MEDIASTUDIO_"
IMAGE_TYPES = tuple(
    f"image/{name}" for name in ["png", "jpeg", "webp", "gif", "avif", "heic", "tiff", "bmp", "svg+xml"]
)
_SHORT_TYPES = {"jpg": "jpeg", "tif": "tiff", "svg": "svg+xml", "heif": "heic"}


def _within(default: Any, **bounds: int) -> Any:
    return dataclasses.field(default=default, metadata=bounds)  # pydantic reads its limits from there.


@dataclass(frozen=True)
class Settings:
    service_url: str = "https://api.corespeed.io/mcp"
    hosted_parallel_jobs: int = _within(4, ge=1, le=32)
    confirm_above_credits: Decimal = dataclasses.field(default=Decimal(500), metadata={"ge": 0})
    daily_budget_credits: Decimal | None = dataclasses.field(default=None, metadata={"ge": 0})
    agent_allowance: Decimal = dataclasses.field(default=Decimal(0), metadata={"ge": 0})
    agent_calls_per_minute: int = _within(20_000, ge=1)
    worker_idle_seconds: float = _within(300.0, gt=0)
    speaker_encoder: str = ""  # A hub name or a path. Empty is the default model, here and below.
    whisper_size: Literal["", "tiny", "base", "small", "medium", "large-v3-turbo", "large-v3"] = ""
    vision_model: str = ""
    diffusion_model: str = ""
    hardware_encoding: bool = True
    asset_store_mode: Literal["auto", "data_url", "local"] = "auto"
    asset_store_auto_threshold_bytes: int = _within(MIB, ge=0, le=DATABASE_ASSET_LIMIT)
    asset_store_max_bytes: int | None = _within(None, gt=0)
    allowed_image_types: tuple[str, ...] = IMAGE_TYPES

    def __post_init__(self) -> None:
        if unknown := [name for name in self.allowed_image_types if name not in IMAGE_TYPES]:
            raise _bad("allowed_image_types", f"has {unknown[0]}, and there are: {', '.join(IMAGE_TYPES)}")
        if not _key_travels_safely(self.service_url):
            raise _bad("service_url", "should be an https URL; http is allowed only for loopback")
        if self.asset_store_mode == "data_url" and self.largest_asset > DATABASE_ASSET_LIMIT:
            raise _bad("asset_store_max_bytes", f"should be at most {DATABASE_ASSET_LIMIT} in data_url mode")

    @property
    def largest_asset(self) -> int:
        """The most bytes that an agent may bring in or make as one asset."""
        default = DATABASE_ASSET_LIMIT if self.asset_store_mode == "data_url" else 2048 * MIB
        return self.asset_store_max_bytes or default

    @property
    def largest_own_asset(self) -> int | None:
        """The most bytes in one asset of the person's. None means that only the disk limits them."""
        return self.largest_asset if self.asset_store_mode == "data_url" else self.asset_store_max_bytes


_NAMES = [field.name for field in dataclasses.fields(Settings)]


def load_settings(config: Path) -> Settings:
    from_environment = {name: os.environ.get(ENV_PREFIX + name.upper(), "").strip() for name in _NAMES}
    return _validated(_read_config(config) | {name: text for name, text in from_environment.items() if text})


def save_settings(config: Path, **changes: Decimal | str | None) -> Settings:
    """Writes to the file, keeping its comments. None or no text removes one. Returns what is now in force."""
    import tomlkit

    before = load_settings(config)
    changes = {name: value for name, value in changes.items() if value != getattr(before, name)}
    _validated({name: value for name, value in changes.items() if value is not None})
    document = tomlkit.parse(config.read_text(encoding="utf-8-sig") if config.exists() else "")
    for name, value in changes.items():
        if os.environ.get(variable := ENV_PREFIX + name.upper(), "").strip():
            raise StudioError(
                "bad_setting", f"{variable} is set in the environment, which wins. Unset it first."
            )
        for written in [key for key in document if _name_of(key) == name]:
            del document[written]
        if value not in (None, ""):
            document[name] = value if isinstance(value, str) else tomlkit.value(f"{value:f}")
    draft = config.with_suffix(".new")
    draft.write_text(tomlkit.dumps(document), encoding="utf-8")
    draft.replace(config)
    return load_settings(config)


def _name_of(key: str) -> str:
    return key.lower().removeprefix(ENV_PREFIX.lower())


def _validated(chosen: dict[str, Any]) -> Settings:
    if not chosen:
        return Settings()  # This spares most starts the import below.
    import pydantic

    if isinstance(types := chosen.get("allowed_image_types"), str | list):
        chosen = chosen | {"allowed_image_types": _image_types(str(types))}
    try:
        return pydantic.TypeAdapter(Settings).validate_python(chosen)
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        raise _bad(str(first["loc"][0]), first["msg"].removeprefix("Input ")) from None


def _image_types(written: str) -> list[str]:
    """Reads MIME types from a list with any separator, in which `PNG` or `.jpg` will do for one."""
    names = (word.removeprefix("image/") for word in re.findall(r"[\w/+*-]+", written.lower()))
    return [name if "/" in name else f"image/{_SHORT_TYPES.get(name, name)}" for name in names]


def _read_config(config: Path) -> dict[str, Any]:
    if not config.exists():
        return {}
    import tomllib

    try:
        written = tomllib.loads(config.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise StudioError("bad_setting", f"{config} is not valid TOML in UTF-8: {error}") from None
    values = {_name_of(key): value for key, value in written.items()}
    if unknown := [name for name in values if name not in _NAMES]:
        message = f"{config} has an unknown setting {unknown[0]}. There are: {', '.join(_NAMES)}."
        raise StudioError("bad_setting", message)
    return values


def _bad(name: str, reason: str) -> StudioError:
    return StudioError("bad_setting", f"{ENV_PREFIX}{name.upper()} ({name} in config.toml) {reason}.")


def _key_travels_safely(url: str) -> bool:
    try:
        parts = urlsplit(url)
        if not parts.hostname or parts.port == 0 or parts.scheme not in ("http", "https"):
            return False
        is_named_safe = parts.scheme == "https" or parts.hostname == "localhost"
        return is_named_safe or ipaddress.ip_address(parts.hostname).is_loopback
    except ValueError:
        return False
