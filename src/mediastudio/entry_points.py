"""Loading what other packages add through entry points. One that is broken is skipped, and never fatal."""

import logging
from collections.abc import Callable
from importlib.metadata import entry_points
from typing import Any, NamedTuple

log = logging.getLogger(__name__)


class LoadedPlugins(NamedTuple):
    plugins: list[Any]
    failures: dict[
        str, str
    ]  # A sentence for each that was skipped, by the object that its entry point names.


def load_plugins(group: str, check: Callable[[Any], None]) -> LoadedPlugins:
    """An entry point names an object, or a class that takes no arguments. `check` raises to refuse one."""
    plugins = []
    failures = {}
    for entry in sorted(entry_points(group=group), key=lambda entry: entry.name):
        try:
            found = entry.load()
            plugin = found() if isinstance(found, type) else found
            check(plugin)
        except (Exception, SystemExit) as error:
            failures[entry.value] = f"The plugin {entry.name} was skipped ({type(error).__name__}: {error})."
            log.warning("%s", failures[entry.value], exc_info=True)
        else:
            plugins.append(plugin)
    return LoadedPlugins(plugins, failures)
