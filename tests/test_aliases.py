"""The names of earlier releases lead to today's things."""

import importlib

import pytest

from mediastudio import aliases
from tests.support.driving import title

pytestmark = pytest.mark.fast


def module_at(path):
    return importlib.import_module(f"mediastudio.{path}")


@pytest.mark.parametrize(("old_path", "new_path"), aliases.MOVED_MODULES.items())
def test_a_moved_module_offers_all_that_the_new_one_defines(old_path, new_path):
    new = module_at(new_path)
    for name, value in vars(new).items():
        if getattr(value, "__module__", None) == new.__name__:
            assert getattr(module_at(old_path), name) is value


@pytest.mark.parametrize(("old", "new"), aliases.RENAMED_NAMES.items())
def test_a_renamed_class_is_the_same_class(old, new):
    old_path, old_name = old.split(":")
    new_path, new_name = new.split(":")
    assert getattr(module_at(old_path), old_name) is getattr(module_at(new_path), new_name)


def test_a_name_that_never_existed_is_still_an_error():
    with pytest.raises(ImportError):
        from mediastudio.studio.transcribing import Whims  # noqa: F401


async def test_old_operations_and_attributes_work(studio):
    assert studio.transcribing is studio.transcription
    assert (await studio.models.shelf()).index.models
    assert (await title(studio)).is_reading is False
