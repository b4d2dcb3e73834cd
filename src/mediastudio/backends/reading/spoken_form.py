"""What a local voice says for a written text: "$49.95" as "forty-nine dollars and ninety-five cents"."""

import re
from collections.abc import Sequence

from mediastudio.backends.reading.changes import SpokenForm
from mediastudio.backends.reading.markup import without_markup

# English anywhere else follows British habits.
_AMERICAN_REGIONS = ("", "us", "ca", "ph")


def spoken_form(text: str, locale: str) -> SpokenForm:
    """`locale` is a code such as `en-GB`. Directions such as [pause] stay as they are.

    In a language other than English only markup is removed, and eSpeak reads the numbers in its own way.
    """
    plain = without_markup(text)
    language, region, *_ = [*locale.lower().replace("_", "-").split("-"), ""]
    if language != "en":
        return plain
    # Compiling the rules takes a moment, which a program that never speaks should not spend.
    from mediastudio.backends.reading.english import english_form

    return plain.then(english_form(plain.text, is_british=region not in _AMERICAN_REGIONS))


def for_speech_model(text: str, locale: str) -> SpokenForm:
    """The spoken form, spelled so that eSpeak says it right: it takes the A of "A M" for the article."""
    changes = spoken_form(text, locale).changes
    return SpokenForm.of(text, [each._replace(said=re.sub(r"\bA\b", "Eh", each.said)) for each in changes])


def locale_of(languages: Sequence[str]) -> str:
    """The most exact of a voice's languages, which comes last."""
    return languages[-1] if languages else ""
