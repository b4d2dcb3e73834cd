"""Turning lines and their voices into priced requests to speech models. It blocks."""

import functools
from collections.abc import Mapping, Sequence

from mediastudio.backends.directions import DIRECTION, PAUSES, SPEAKER, ignored_sentence, without_directions
from mediastudio.backends.hosted import speech
from mediastudio.backends.models import Model, Voice
from mediastudio.backends.writing_systems import cannot_read
from mediastudio.catalog.estimate import estimate
from mediastudio.catalog.form import Form, Values
from mediastudio.errors import StudioError
from mediastudio.voices.plan import PlannedLine, SpeechRequest, key_of
from mediastudio.voices.pronunciations import Pronouncer
from mediastudio.voices.script import LONGEST_LINE, Delivery, Line, as_dialogue


class SpeechPlanner:
    def __init__(
        self, models: Mapping[str, Model | StudioError], delivery: Delivery, pronouncer: Pronouncer
    ) -> None:
        """`models` has each model that is needed, or why it is out of reach."""
        self._models = models
        self._delivery = delivery
        self._pronouncer = pronouncer
        self._form = functools.cache(lambda model: Form(model.input_schema or {}))

    def line(self, voice: Voice | None, text: str) -> PlannedLine:
        text = self._as_said(text)
        if not any(sign.isalnum() for sign in text):
            return PlannedLine()
        if voice is None:
            return PlannedLine(problem="Its voice is no longer here. Choose another.")
        if len(text) > LONGEST_LINE:
            return PlannedLine(problem=f"A line can have {LONGEST_LINE:,} characters. Split it with Enter.")
        garbling = cannot_read(voice.name, voice.languages, text)
        if not voice.model_id:  # The hosted models read every script, in the voice's accent.
            return self._planned_line(
                [voice], text, garbling and f"{voice.name} is not listed for this language."
            )
        planned = PlannedLine(problem=garbling) if garbling else self._planned_line([voice], text, "")
        has_words = any(sign.isalnum() for sign in without_directions(text))
        return planned if has_words or text.lower() in PAUSES else PlannedLine(remark=planned.remark)

    def scene(self, lines: Sequence[Line], cast: Mapping[str, Voice | None]) -> PlannedLine:
        """The whole script as one hosted call."""
        said = [line._replace(text=text) for line in lines if (text := self._as_said(line.text))]
        text, speakers = as_dialogue(said)
        voices = [voice for speaker in speakers if (voice := cast[speaker]) and not voice.model_id]
        if not said or len(voices) < len(speakers):
            return PlannedLine(problem="A scene needs words, and a hosted voice for every speaker.")
        if len({voice.is_own for voice in voices}) > 1:
            return PlannedLine(problem="A scene cannot mix your own voices with the library's.")
        return self._planned_line(voices, text, "")

    def _as_said(self, text: str) -> str:
        """Applies the pronunciations, and drops any speaker's marker, which would change the voice."""
        return " ".join(SPEAKER.sub(" ", self._pronouncer.apply(text)).split())

    def _planned_line(self, voices: Sequence[Voice], text: str, remark: str) -> PlannedLine:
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
        remarks = [remark, ignored_sentence(model.name, text) if model.is_local else ""]
        if self._delivery.speed != 1 and not pace:
            remarks.append(f"{model.name} has no speed to set.")
        request = SpeechRequest(
            model=model,
            values=values,
            key=key_of(model.id, values),
            estimate=estimate(model.price, form, values),
            size=len(text.encode(errors="replace")),
            has_surcharge=any(voice.licensed for voice in voices),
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
