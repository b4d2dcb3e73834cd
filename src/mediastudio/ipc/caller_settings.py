"""What a caller's environment says about the account and about spending, and where the owner differs."""

import os
from decimal import Decimal
from typing import TYPE_CHECKING, NamedTuple

from mediastudio.backends.hosted.credentials import KEY_VARIABLE, ApiKey
from mediastudio.errors import StudioError
from mediastudio.folders import DataFolder
from mediastudio.ipc.owner import Role
from mediastudio.settings import ENV_PREFIX, load_settings

if TYPE_CHECKING:
    from mediastudio.studio.studio import Studio

_SETTINGS = ("service_url", "daily_budget_credits", "confirm_above_credits", "agent_allowance")
_OWNER_NAMES = {
    Role.COMMAND: "Another running `mediastudio` command",
    Role.SERVER: "The running `mediastudio serve`",
    Role.WINDOW: "The open Media Studio window",
}
_HOW_TO_END_OWNER = {
    Role.COMMAND: "Let it finish",
    Role.SERVER: "Stop it with `mediastudio serve --stop`",
    Role.WINDOW: "Close the window",
}


class CallerSettings(NamedTuple):
    fingerprint: str | None  # Of its key, which never leaves the process.
    settings: dict[str, Decimal | str | None]

    @classmethod
    def from_environment(cls, folder: DataFolder) -> "CallerSettings | None":
        """None if the environment sets no key and no setting about spending."""
        key = os.environ.get(KEY_VARIABLE, "").strip()
        given = [name for name in _SETTINGS if os.environ.get(_variable(name), "").strip()]
        if not key and not given:
            return None
        settings = load_settings(folder.config)
        return cls(
            fingerprint=ApiKey.pasted(key).fingerprint if key else None,
            settings={name: getattr(settings, name) for name in given},
        )


class Mismatch(NamedTuple):
    """The owner's notice that it works with another key or other settings than the caller has."""

    warning: str
    refusal: StudioError | None  # For paid work, if the caller's settings might not have allowed it.
    keyless: StudioError | None  # To say instead of `not_connected`, if only the caller has a key.


async def mismatch_of(caller: CallerSettings, studio: "Studio", role: Role) -> Mismatch | None:
    ignored, binding = await _ignored_settings(caller, studio)
    if caller.fingerprint and caller.fingerprint != await studio.account.fingerprint():
        ignored.insert(0, KEY_VARIABLE)
    if not ignored:
        return None
    owner = _OWNER_NAMES[role]
    advice = _HOW_TO_END_OWNER[role]

    def error(code: str, cause: str) -> StudioError:
        return StudioError(code, f"{owner} {cause} {advice}, and try again.")

    warning = f"does this work with its own key and settings, and ignores your {', '.join(ignored)}."
    unsent = f"would not keep to your {' or '.join(binding)}, so no paid job was sent."
    no_key = f"has no key, and cannot use your {KEY_VARIABLE}."
    return Mismatch(
        warning=f"{owner} {warning} {advice} to use yours.",
        refusal=error("settings_differ", unsent) if binding else None,
        keyless=error("not_connected", no_key) if caller.fingerprint and not studio.account.has_key else None,
    )


async def _ignored_settings(caller: CallerSettings, studio: "Studio") -> tuple[list[str], list[str]]:
    """The variables that the owner does not follow, and those of them that forbid paid work."""
    limits = await studio.money.limits()
    ours = {
        "service_url": studio.account.service_url,
        "daily_budget_credits": limits.daily_budget,
        "confirm_above_credits": limits.confirm_above,
        "agent_allowance": studio.agents.usual_allowance,
    }
    ignored = [name for name, value in caller.settings.items() if value != ours[name]]
    budget = caller.settings.get("daily_budget_credits")
    is_stricter = isinstance(budget, Decimal) and (
        limits.daily_budget is None or budget < limits.daily_budget
    )
    binding = [
        name for name in ignored if name == "service_url" or (name == "daily_budget_credits" and is_stricter)
    ]
    return [_variable(name) for name in ignored], [_variable(name) for name in binding]


def _variable(name: str) -> str:
    return ENV_PREFIX + name.upper()
