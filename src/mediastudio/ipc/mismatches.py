"""Comparing a command's terms with those of the owner that does its work."""

from mediastudio.backends.hosted.credentials import KEY_VARIABLE
from mediastudio.errors import StudioError
from mediastudio.ipc.caller_settings import CallerSettings, Mismatch
from mediastudio.ipc.channel import Role
from mediastudio.settings import ENV_PREFIX
from mediastudio.studio.studio import Studio

_OWNERS = {
    Role.COMMAND: ("Another running `mediastudio` command", "Let it finish"),
    Role.SERVER: ("The running `mediastudio serve`", "Stop it with `mediastudio serve --stop`"),
    Role.WINDOW: ("The open Media Studio window", "Close the window"),
}


async def mismatch_of(terms: CallerSettings, studio: Studio, role: Role) -> Mismatch | None:
    unmet, binding = await _unmet_settings(terms, studio)
    if terms.fingerprint and terms.fingerprint != await studio.account.fingerprint():
        unmet.insert(0, KEY_VARIABLE)
    if not unmet:
        return None
    owner, way_on = _OWNERS[role]

    def error(code: str, cause: str) -> StudioError:
        return StudioError(code, f"{owner} {cause} {way_on}, and try again.")

    ignored = f"does this work with its own key and settings, and ignores your {', '.join(unmet)}."
    unsent = f"would not keep to your {' or '.join(binding)}, so no paid job was sent."
    lacks_key = terms.fingerprint and not studio.account.has_key
    return Mismatch(
        f"{owner} {ignored} {way_on} to use yours.",
        error("settings_differ", unsent) if binding else None,
        error("not_connected", f"has no key, and cannot use your {KEY_VARIABLE}.") if lacks_key else None,
    )


async def _unmet_settings(terms: CallerSettings, studio: Studio) -> tuple[list[str], list[str]]:
    """The variables that the owner does not follow, and those of them that forbid paid work."""
    limits = await studio.money.limits()
    ours = {
        "service_url": studio.account.service_url,
        "daily_budget_credits": limits.daily_budget,
        "confirm_above_credits": limits.confirm_above,
        "agent_allowance": studio.agents.usual_allowance,
    }
    unmet = [name for name, value in terms.settings.items() if value != ours[name]]
    budget = terms.settings.get("daily_budget_credits")
    is_stricter = budget is not None and (limits.daily_budget is None or budget < limits.daily_budget)
    binding = [
        name for name in unmet if name == "service_url" or (name == "daily_budget_credits" and is_stricter)
    ]
    return [*map(_variable, unmet)], [*map(_variable, binding)]


def _variable(name: str) -> str:
    return ENV_PREFIX + name.upper()
