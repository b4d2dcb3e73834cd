"""Settings: defaults, then `config.toml` in the data folder, then the environment."""

import ipaddress
import tomllib
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

from pydantic import Field, ValidationError, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict

from mediastudio.errors import StudioError

MIB = 1024 * 1024
DATABASE_ASSET_LIMIT = 16 * MIB
ENV_PREFIX = "MEDIASTUDIO_"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=ENV_PREFIX, env_ignore_empty=True, frozen=True)

    service_url: str = "https://api.corespeed.io/mcp"
    hosted_parallel_jobs: int = Field(4, ge=1, le=32)
    confirm_above_credits: Decimal = Field(Decimal(500), ge=0)
    worker_idle_seconds: float = Field(300, gt=0)
    asset_store_mode: Literal["auto", "data_url", "local"] = "auto"
    asset_store_auto_threshold_bytes: int = Field(MIB, ge=0, le=DATABASE_ASSET_LIMIT)
    asset_store_max_bytes: int | None = Field(None, gt=0)

    @property
    def largest_asset(self) -> int:
        default = DATABASE_ASSET_LIMIT if self.asset_store_mode == "data_url" else 2048 * MIB
        return self.asset_store_max_bytes or default

    @field_validator("service_url")
    @classmethod
    def _key_travels_safely(cls, url: str) -> str:
        parts = urlsplit(url.strip())
        local = parts.scheme == "http" and _is_loopback(parts.hostname or "")
        if not parts.hostname or parts.port == 0 or not (parts.scheme == "https" or local):
            raise ValueError("must be an https URL; http is allowed only for loopback")
        return url.strip()

    @field_validator("asset_store_max_bytes")
    @classmethod
    def _fits_the_database(cls, size: int | None, info: ValidationInfo) -> int | None:
        if info.data.get("asset_store_mode") == "data_url" and (size or 0) > DATABASE_ASSET_LIMIT:
            raise ValueError(f"must be at most {DATABASE_ASSET_LIMIT} in data_url mode")
        return size

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings  # The file's values arrive as arguments, and the first wins.


def load_settings(config: Path) -> Settings:
    try:
        return Settings(**_read_config(config))
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0])
        if first["type"] == "extra_forbidden":
            known = ", ".join(Settings.model_fields)
            raise StudioError(
                "bad_setting", f"{config} has an unknown setting {name}. Use: {known}."
            ) from None
        reason = first["msg"].removeprefix("Value error, ").removeprefix("Input ")
        where = f"{ENV_PREFIX}{name.upper()}, or {name} in {config.name}"
        raise StudioError("bad_setting", f"Bad setting ({where}): {reason}.") from None


def _read_config(config: Path) -> dict[str, Any]:
    if not config.exists():
        return {}
    try:
        values = tomllib.loads(config.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise StudioError("bad_setting", f"{config} is not valid TOML in UTF-8: {error}") from None
    return {name.lower().removeprefix(ENV_PREFIX.lower()): value for name, value in values.items()}


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
