"""Turning lines and their voices into priced requests to speech models. It blocks."""

import functools
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mediastudio.backends.directions import DIRECTION, PAUSES, ignored_sentence, without_directions
from mediastudio.backends.hosted import speech
from mediastudio.backends.models import Model, Voice
from mediastudio.backends.writing_systems import cannot_read
from mediastudio.catalog.estimate import estimate
from mediastudio.catalog.form import Form, Values
from mediastudio.errors import StudioError
from mediastudio.voices.line_reading import LineReading, line_reading
from mediastudio.voices.plan import PlannedLine, SpeechRequest, key_of
from mediastudio.voices.pronunciations import Pronouncer, Pronunciation
from mediastudio.voices.script import LONGEST_LINE, MOST_LINES, Delivery, Line, as_dialogue


class _Essentials(NamedTuple):
    """All that a plan uses of a voice. Starring or downloading it changes none of this."""

    id: str
    name: str
    languages: tuple[str, ...]
    model_id: str | None
    licensed: bool
    revision: str


class SpeechPlanner:
    def __init__(
        self, models: Mapping[str, Model | StudioError], delivery: Delivery, pronouncer: Pronouncer
    ) -> None:
        """`models` has each model that is needed, or why it is out of reach."""
        self._models = models
        self._delivery = delivery
        self._pronouncer = pronouncer
        self._form = functools.cache(lambda model: Form(model.input_schema or {}))
        # A keystroke changes one line, and the others are not planned again.
        self._remembered_line = functools.lru_cache(2 * MOST_LINES)(self._line)

    def line(self, voice: Voice | None, line: Line) -> PlannedLine:
        essentials = voice and _Essentials(
            id=voice.id,
            name=voice.name,
            languages=voice.languages,
            model_id=voice.model_id,
            licensed=voice.licensed,
            revision=voice.revision,
        )
        return self._remembered_line(essentials, line.text, line.respellings, line.role == "heading")

    def _line(
        self,
        essentials: _Essentials | None,
        written: str,
        respellings: tuple[Pronunciation, ...],
        is_heading: bool,
    ) -> PlannedLine:
        voice = Voice(**essentials._asdict()) if essentials else None
        reading = line_reading(written, respellings, self._pronouncer, voice=voice, is_heading=is_heading)
        return self._checked_line(voice, reading)._replace(reads_as=reading.reads_as, changes=reading.changes)

    def _checked_line(self, voice: Voice | None, reading: LineReading) -> PlannedLine:
        text = reading.given
        if not any(sign.isalnum() for sign in text):
            return PlannedLine()
        if voice is None:
            return PlannedLine(problem="Its voice is no longer here. Choose another.")
        if len(text) > LONGEST_LINE:
            return PlannedLine(problem=f"A line can have {LONGEST_LINE:,} characters. Split it with Enter.")
        garbling = cannot_read(voice.name, voice.languages, text)
        if not voice.model_id:  # The hosted models read every script, in the voice's accent.
            return self._planned_line(
                [voice], reading, garbling and f"{voice.name} is not listed for this language."
            )
        planned = PlannedLine(problem=garbling) if garbling else self._planned_line([voice], reading, "")
        has_words = any(sign.isalnum() for sign in without_directions(reading.reads_as))
        return planned if has_words or text.lower() in PAUSES else PlannedLine(remark=planned.remark)

    def scene(self, lines: Sequence[Line], cast: Mapping[str, Voice | None]) -> PlannedLine:
        """The whole script as one hosted call."""
        readings = [(line, line_reading(line.text, line.respellings, self._pronouncer)) for line in lines]
        said = [(line, reading) for line, reading in readings if reading.given]
        text, speakers = as_dialogue([line._replace(text=reading.given) for line, reading in said])
        written, _ = as_dialogue([line._replace(text=reading.written) for line, reading in said])
        voices = [voice for speaker in speakers if (voice := cast[speaker]) and not voice.model_id]
        if not said or len(voices) < len(speakers):
            return PlannedLine(problem="A scene needs words, and a hosted voice for every speaker.")
        if len({voice.is_own for voice in voices}) > 1:
            return PlannedLine(problem="A scene cannot mix your own voices with the library's.")
        reading = LineReading(written=written, given=text, reads_as=text)
        return self._planned_line(voices, reading, "")._replace(reads_as=text)

    def _planned_line(self, voices: Sequence[Voice], reading: LineReading, remark: str) -> PlannedLine:
        text = reading.given
        model = self._models[voices[0].model_id or self._delivery.hosted_model]
        if isinstance(model, StudioError):
            return PlannedLine(problem=model.message)
        form = self._form(model)
        if form.prompt and len(text) > (longest := form.prompt.schema.get("maxLength", len(text))):
            return PlannedLine(
                problem=f"{model.name} takes {longest:,} characters a call, and this has {len(text):,}."
            )
        pace = self._pace(form)
        ids = [voice.id for voice in voices]
        values = {"text": text, speech.VOICE: ids if len(ids) > 1 else ids[0], **pace}
        remarks = [remark, ignored_sentence(model.name, reading.reads_as) if model.is_local else ""]
        if self._delivery.speed != 1 and not pace:
            remarks.append(f"{model.name} has no speed to set.")
        # A local take is kept only while its line reads the same. A hosted one reads as it is given.
        read_as = {"reads_as": reading.reads_as} if reading.reads_as != text else {}
        # A blend that is changed keeps its id, and its earlier takes are in another voice.
        revised = {"revision": voices[0].revision} if voices[0].revision else {}
        request = SpeechRequest(
            model=model,
            values=values,
            key=key_of(model.id, values | read_as | revised),
            estimate=estimate(model.price, form, values),
            size=len(text.encode(errors="replace")),
            has_surcharge=any(voice.licensed for voice in voices),
            written=reading.written,
        )
        return PlannedLine(request, remark=" ".join(filter(None, remarks)))

    def _pace(self, form: Form) -> Values:
        speed = float(self._delivery.speed)
        pause = float(self._delivery.sentence_pause)
        pace: Values = {"sentence_pause": pause} if form.root.child("sentence_pause") else {}
        if speed != 1 and form.root.child("speed"):
            return pace | {"speed": speed}
        return pace | ({"prosody": {"speed": speed}} if speed != 1 and form.root.child("prosody") else {})


def directions_of(model: Model) -> list[str]:
    """The directions that a model knows: the documented ones, and any that its descriptions name."""
    if model.is_local:
        return [*PAUSES]
    text = (model.input_schema or {}).get("properties", {}).get("text", {})
    named = DIRECTION.findall(f"{model.description} {text.get('description', '')} {text.get('examples', '')}")
    own = [tag for tag in named if len(tag) < 40 and not tag.startswith(("</", "<|", "['", '["'))]
    return [*dict.fromkeys([*own, *speech.DIRECTIONS])]
