"""What the forms of the Films workspace share."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from mediastudio.films.film import Shot
from mediastudio.ui.films.draft import FilmDraft
from mediastudio.ui.films.file_choice import FileChoice
from mediastudio.ui.films.lookups import FilmLookups
from mediastudio.ui.films.maker import FilmMaker
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.widgets.status_area import StatusArea


@dataclass(frozen=True)
class FilmContext:
    link: StudioLink
    draft: FilmDraft
    lookups: FilmLookups
    files: FileChoice
    maker: FilmMaker
    status_area: StatusArea
    connect_account: Callable[[], None]

    @property
    def shot(self) -> Shot:
        """The chosen shot, or an empty one while the film has none."""
        return self.draft.shot or Shot()

    def shot_field(
        self, name: str, is_typed: bool = False
    ) -> tuple[Callable[[], Any], Callable[[Any], None]]:
        """How a form reads and writes one field of the chosen shot."""

        def write(value: Any) -> None:
            self.draft.edit_shot(replace(self.shot, **{name: value}), typed_in=name if is_typed else None)

        return lambda: getattr(self.shot, name), write

    def film_field(
        self, name: str, is_typed: bool = False
    ) -> tuple[Callable[[], Any], Callable[[Any], None]]:
        def write(value: Any) -> None:
            self.draft.change(name if is_typed else None, **{name: value})

        return lambda: getattr(self.draft.film, name), write

    def edit_later(self) -> Callable[[Callable[[Shot], Shot]], None]:
        """For a change that waits on a dialog or an import. It goes to the shot that is chosen now."""
        shot_id = self.shot.id

        def edit(change: Callable[[Shot], Shot]) -> None:
            for shot in self.draft.film.shots:
                if shot.id == shot_id:
                    self.draft.edit_shot(change(shot))

        return edit
