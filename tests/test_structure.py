"""Rules about the shape of the source, such as one class for each name and no import circles."""

import ast
import functools
import graphlib
from collections import defaultdict
from pathlib import Path

import pytest

import mediastudio

SOURCE = Path(mediastudio.__file__).parent


def module_name(path):
    return ".".join(path.relative_to(SOURCE.parent).with_suffix("").parts).removesuffix(".__init__")


@functools.cache
def source_modules():
    return {module_name(path): ast.parse(path.read_bytes()) for path in sorted(SOURCE.rglob("*.py"))}


def modules_of(layer):
    return {name: tree for name, tree in source_modules().items() if name.split(".")[1:2] == [layer]}


def repeated_class_names(modules):
    """A leading underscore does not make a name different: a search finds both."""
    homes = defaultdict(list)
    for name, tree in modules.items():
        for node in tree.body:
            if isinstance(node, ast.ClassDef):
                homes[node.name.lstrip("_")].append(name)
    return {class_name: names for class_name, names in homes.items() if len(names) > 1}


def imported_names(tree):
    """Counts imports inside functions and under TYPE_CHECKING too, since those only hide a circle."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def import_circle(modules):
    imports = {name: (set(imported_names(tree)) & modules.keys()) - {name} for name, tree in modules.items()}
    try:
        graphlib.TopologicalSorter(imports).prepare()
    except graphlib.CycleError as error:
        return error.args[1]
    return []


LAYERS = sorted(path.parent.name for path in SOURCE.glob("*/__init__.py"))


@pytest.mark.parametrize("layer", LAYERS)
def test_no_two_classes_in_a_layer_share_a_name(layer):
    assert repeated_class_names(modules_of(layer)) == {}


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_has_no_import_circle(layer):
    """The import linter keeps imports between layers pointing one way."""
    assert import_circle(modules_of(layer)) == []


def test_the_checks_see_through_underscores_and_hidden_imports():
    modules = {
        "app.list": ast.parse("class Rows: ...\nif TYPE_CHECKING:\n    from app.table import Table"),
        "app.table": ast.parse("class _Rows: ...\ndef fill():\n    from app import list"),
    }

    assert repeated_class_names(modules) == {"Rows": ["app.list", "app.table"]}
    assert set(import_circle(modules)) == {"app.list", "app.table"}


def names_used(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            yield node.id
        elif isinstance(node, ast.Attribute):
            yield node.attr
        elif isinstance(node, ast.keyword):
            yield node.arg


def test_only_start_up_knows_the_whole_workbench():
    importers = {
        name
        for name, tree in source_modules().items()
        if "mediastudio.ui.shell.workbench" in imported_names(tree)
    }
    assert importers == {"mediastudio.ui.shell.lifetime"}


def test_the_queue_panel_looks_at_no_task_kind_and_compares_no_model_id():
    queue = {
        name: tree for name, tree in modules_of("ui").items() if name.startswith("mediastudio.ui.queue.")
    }
    assert queue
    for name, tree in queue.items():
        comparisons = (node for node in ast.walk(tree) if isinstance(node, ast.Compare))
        assert "task" not in names_used(tree), name
        assert not any("model_id" in names_used(comparison) for comparison in comparisons), name


def test_the_window_never_gives_consent_in_advance_or_decides_when_to_ask():
    """It passes the gate what the person saw or agreed to. These names would go round that."""
    forbidden = {"FULL_CONSENT", "to_anything", "needs_confirmation", "submit_group", "submit_batch"}
    used = {name: forbidden.intersection(names_used(tree)) for name, tree in modules_of("ui").items()}
    assert {name: found for name, found in used.items() if found} == {}
