"""Which of a film's files lie elsewhere on the disk.

A film may be a stranger's, and can name any path. The files beside it came with it.
"""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from mediastudio.errors import InvalidInput, Problem
from mediastudio.films.film import Film, FilmScope
from mediastudio.films.plan import FilmPlan
from mediastudio.workflows.source_files import SourceFile, path_named
from mediastudio.workflows.templates import texts_in


def outside_among(files: Iterable[SourceFile], film: Film) -> list[str]:
    """A link on the disk counts as the file that it leads to."""
    folder = film.folder and os.path.realpath(film.folder)
    paths = dict.fromkeys(Path(os.path.realpath(file.path)) for file in files if file.path)
    return [str(path) for path in paths if not (folder and path.is_relative_to(folder))]


def sent_from_outside(plan: FilmPlan, scope: FilmScope) -> list[str]:
    """Those that a hosted model still to be run takes, itself or through the picture that it animates."""
    paid = (each for each in plan.parts_in(scope) if each.part.is_missing and not each.part.is_free)
    shots = (plan.shots[each.place] for each in paid if each.role != "speech")
    files = (file for shot in shots for part in shot.parts.values() for file in part.files.values())
    return outside_among(files, plan.film)


def check_hides_no_path(plan: FilmPlan) -> None:
    """For an agent's film, which the person may open with their own right to the disk.

    A draft passes over an input that cannot be checked, and any text in that may turn out to name a file.
    """
    if problems := list(_paths_in_unchecked_inputs(plan)):
        raise InvalidInput(problems)


def _paths_in_unchecked_inputs(plan: FilmPlan) -> Iterator[Problem]:
    for place, planned in enumerate(plan.shots):
        shot = planned.shot
        for role, where, values in (
            ("picture", ("input",), shot.input),
            ("animation", ("animate", "input"), shot.animate.input if shot.animate else {}),
        ):
            if any(name == role and part.model for name, part in planned.parts.items()):
                continue
            for location, text in texts_in(values, ("shots", place, *where)):
                if path_named(text, folder=None):
                    yield Problem(location, "Give an asset's id. Tools take no paths on the disk.")
