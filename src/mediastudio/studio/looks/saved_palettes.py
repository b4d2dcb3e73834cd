"""The palettes that the person has named, and turning such a name into its colours. These methods block."""

from typing import Any, NamedTuple

from mediastudio.catalog.form import Form, Values
from mediastudio.errors import InvalidInput, Problem, StudioError
from mediastudio.store.database import Database
from mediastudio.store.documents import Documents
from mediastudio.timeline.caption_style import HOW_TO_WRITE_COLOUR, colour_code
from mediastudio.timeline.palettes import HOW_TO_WRITE, PALETTES, Palette, palette_of, read_palette
from mediastudio.workflows.templates import compared

MOST_PALETTES = 50
LONGEST_NAME = 40


class SavedPalette(NamedTuple):
    name: str
    colours: Palette


class SavedPalettes:
    def __init__(self, database: Database) -> None:
        # Each is a document of its own, so that restoring a backup adds its palettes to those that are here.
        self._documents = Documents(database, "palette")

    def all(self) -> list[SavedPalette]:
        """In the order of their names."""
        stored = sorted(self._documents.all().items())
        return [SavedPalette(body["name"], Palette(*body["colours"])) for _key, body in stored]

    def get(self, name: str) -> SavedPalette | None:
        """In any letter case."""
        body = self._documents.get(compared(name))
        return SavedPalette(body["name"], Palette(*body["colours"])) if body else None

    def put(self, name: str, colours: str, in_place_of: str | None) -> SavedPalette:
        saved = SavedPalette(_checked_name(name), palette_of(self.resolved(colours)))
        taken = self.get(saved.name)
        if taken and in_place_of is not None and compared(in_place_of) != compared(taken.name):
            raise StudioError("name_taken", f"You have a palette called {taken.name} already.")
        if not taken and not in_place_of and len(self.all()) >= MOST_PALETTES:
            raise StudioError(
                "too_large", f"You can save at most {MOST_PALETTES} palettes. Remove one first."
            )
        self._documents.put(compared(saved.name), {"name": saved.name, "colours": list(saved.colours)})
        if in_place_of and not taken:
            self._documents.delete(compared(in_place_of))
        return saved

    def remove(self, name: str) -> SavedPalette:
        if (saved := self.get(name)) is None:
            yours = ", ".join(each.name for each in self.all()) or "none"
            raise StudioError("palette_not_found", f"You have no palette “{name[:40]}”. Yours are: {yours}.")
        self._documents.delete(compared(name))
        return saved

    def resolved(self, text: str) -> str:
        """A built-in palette's name, or else four colour codes.

        A job holds this and never a saved name, so editing a palette cannot make an old result look current.
        """
        if (word := text.strip().lower()) in PALETTES:
            return word
        if colours := read_palette(text):
            return colours.codes
        if saved := self.get(text):
            return saved.colours.codes
        names = ", ".join([*PALETTES, *(each.name for each in self.all())])
        raise StudioError("invalid_input", f"Must be one of {names}, or {HOW_TO_WRITE}.")

    def resolved_in(self, form: Form, values: Values) -> Values:
        """`values` with each palette resolved and each colour as its code."""
        changes: dict[str, Any] = {}
        for field in form.fields:
            if not field.takes_colours or not isinstance(text := values.get(field.name), str):
                continue
            try:
                changes[field.name] = self.resolved(text) if field.hint == "palette" else _colour(text)
            except StudioError as error:
                raise InvalidInput([Problem((field.name,), error.message)]) from None
        return values | changes


def _checked_name(typed: str) -> str:
    name = " ".join(typed.split())
    if not name:
        raise StudioError("invalid_input", "Give the palette a name.")
    if len(name) > LONGEST_NAME or not name.isprintable():
        raise StudioError(
            "invalid_input", f"A palette's name is plain text of at most {LONGEST_NAME} letters."
        )
    if read_palette(name):
        raise StudioError(
            "invalid_input", f"“{name}” already means a palette or a colour. Choose another name."
        )
    return name


def _colour(text: str) -> str:
    if code := colour_code(text):
        return code
    raise StudioError("invalid_input", f"Must be {HOW_TO_WRITE_COLOUR}.")
