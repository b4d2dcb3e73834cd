"""What a command's own environment says about the account and about spending."""

import os
from typing import Any, NamedTuple

from mediastudio.backends.hosted.credentials import KEY_VARIABLE, ApiKey
from mediastudio.errors import StudioError
from mediastudio.folders import DataFolder
from mediastudio.settings import ENV_PREFIX, load_settings

_SETTINGS = ("service_url", "daily_budget_credits", "confirm_above_credits", "agent_allowance")


class CallerSettings(NamedTuple):
    fingerprint: str | None  # Of its key, which never leaves the process.
    settings: dict[str, Any]

    @classmethod
    def from_environment(cls, folder: DataFolder) -> "CallerSettings | None":
        key = os.environ.get(KEY_VARIABLE, "").strip()
        given = [name for name in _SETTINGS if os.environ.get(ENV_PREFIX + name.upper(), "").strip()]
        if not key and not given:
            return None
        settings = load_settings(folder.config)
        fingerprint = ApiKey.pasted(key).fingerprint if key else None
        return cls(fingerprint, {name: getattr(settings, name) for name in given})


class Mismatch(NamedTuple):
    """The owner's word that it does not work on a command's terms."""

    warning: str
    refusal: StudioError | None  # For paid work, if the command's terms might not have allowed it.
    keyless: StudioError | None  # To say instead of `not_connected`, if only the command has a key.
