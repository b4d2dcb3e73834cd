import pytest

from mediastudio import entry_points


class _Entry:
    def __init__(self, plugin):
        self.name = "fake"
        self.value = repr(plugin)
        self.load = lambda: plugin


@pytest.fixture
def plug_in(monkeypatch):
    """Gives any studio that has not yet loaded its plugins these, in place of the installed ones."""

    def install(producers=(), refiners=()):
        groups = {"mediastudio.producers": producers, "mediastudio.refiners": refiners}
        monkeypatch.setattr(entry_points, "entry_points", lambda group: [*map(_Entry, groups.get(group, ()))])

    return install
