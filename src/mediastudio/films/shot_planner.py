"""Working out one shot: its files, the parts that models make, and its length."""

import math
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from mediastudio.backends.hosted import speech as hosted_speech
from mediastudio.backends.local.speech.inputs import PIPER
from mediastudio.backends.models import Voice
from mediastudio.catalog.file_limits import KIND_WORDS
from mediastudio.catalog.form import Values, replaced
from mediastudio.catalog.quantities import seconds
from mediastudio.errors import StudioError
from mediastudio.films import model_fit
from mediastudio.films.film import Film, Shot
from mediastudio.films.lengths import ClipLengths, Need
from mediastudio.films.parts import Part, PartFinder, PartRequest
from mediastudio.films.plan import Role, ShotPlan
from mediastudio.films.timing import (
    BREATH,
    SLOWEST_READING,
    check_line_could_fit,
    check_narration_fits,
    has_words,
    reading_seconds,
    shot_seconds,
)
from mediastudio.jobs.job import DEFAULT_TASK, SPEAK_TASK
from mediastudio.jobs.task_kind import work_key
from mediastudio.runs.step import joined_text, result_of, text_parts
from mediastudio.workflows.cell import CellState
from mediastudio.workflows.source_files import SourceFile
from mediastudio.workflows.templates import texts_in

FindVoice = Callable[[str], Awaitable[Voice | None]]


class ShotPlanner:
    """A part's input refers to another part by that one's `identity`."""

    def __init__(self, parts: PartFinder, find_voice: FindVoice, awaited: Mapping[str, Any]) -> None:
        """`awaited` has the texts that stand in the film for results of a workflow's earlier steps."""
        self._parts = parts
        self._find_voice = find_voice
        self._awaited = awaited

    async def plan(self, film: Film, shot: Shot, fresh: Collection[str] = ()) -> ShotPlan:
        files: dict[str, SourceFile] = {}
        problem = None
        if shot.title is None and not shot.file and not shot.model:
            problem = StudioError(
                "invalid_input", "It has no picture yet. Give it a file, a title or a model."
            )
        for name, kinds in ((shot.file, ("image", "video")), (shot.recording, ("audio", "video"))):
            try:
                files |= await self.file(name, film, kinds)
            except StudioError as error:
                problem = problem or error
        parts = await self._lines(film, shot, "speech" in fresh)
        spoken, is_exact = _spoken_seconds(shot, parts, files)
        need = self._need(shot, spoken, is_exact, parts.get("speech"))
        note = ""
        if shot.model:
            parts["picture"], note = await self._visual(
                film, shot.model, shot.input, need, fresh="picture" in fresh
            )
        if shot.animate and (shot.file or shot.model):
            parts["animation"], note = await self._animation(
                film, shot, parts.get("picture"), files, need, fresh
            )
        clip = await self._clip_seconds(shot, parts, files)
        try:
            if spoken is not None and not is_exact and shot.narration not in self._awaited:
                check_line_could_fit(shot, spoken)
            _check_times(shot, spoken if is_exact else None, clip)
        except StudioError as error:
            problem = problem or error
        if shot.recording and not has_words(shot.narration) and film.captions:
            note = f"{note} Its recording has no captions until its words are given.".strip()
        visible = parts.get("animation") or parts.get("picture")
        is_clip_known = not visible or visible.is_made or clip is None
        return ShotPlan(
            shot=shot,
            seconds=shot_seconds(shot, spoken, clip, film.fps),
            parts=parts,
            files=files,
            problem=problem,
            note=note,
            is_timed=shot.duration is not None or (is_clip_known if spoken is None else is_exact),
            spoken=spoken,
            clip=clip,
        )

    async def file(self, name: str | None, film: Film, kinds: Sequence[str]) -> dict[str, SourceFile]:
        """The file under its name, if one is named. Raises if it is missing, or of another kind."""
        if not name or name in self._awaited:
            return {}
        file = await self._parts.files.named(name, film.folder)
        if file.asset and file.asset.damage:
            raise StudioError(
                f"asset_{file.asset.damage}", f"{file.name} is {file.asset.damage} in the library."
            )
        if file.info and (file.info.kind not in kinds or not (file.info.width or file.info.duration)):
            wanted = " or ".join(KIND_WORDS[kind] for kind in kinds)
            raise StudioError("unreadable_file", f"{file.name} cannot be read as {wanted}.")
        return {name: file}

    async def _lines(self, film: Film, shot: Shot, is_fresh: bool) -> dict[Role, Part]:
        if shot.recording or not (has_words(shot.narration) or shot.narration in self._awaited):
            return {}
        text = " ".join(shot.narration.split())
        voice_name = (shot.voice or film.voice).strip()
        model_id = film.voice_model or hosted_speech.USUAL_MODEL
        try:
            voice = await self._find_voice(voice_name) if voice_name else None
            if voice_name and voice is None and not film.voice_model:
                model_id = PIPER  # A draft must not pass over a mistyped name.
                raise StudioError("voice_not_found", f"There is no voice “{voice_name[:80]}”.")
            model_id = (voice and voice.model_id) or (model_id if voice_name else PIPER)
            speech = await self._line(model_id, text, voice.id if voice else voice_name, is_fresh)
        except StudioError as error:
            speech = Part(CellState.INVALID, model_id, error=error)
        if speech.is_free or speech.shown:
            return {"speech": speech}
        return {"stand-in": await self._line(PIPER, text, "", is_fresh=False), "speech": speech}

    async def _line(self, model_id: str, text: str, voice_id: str, is_fresh: bool) -> Part:
        model, form = await self._parts.model(model_id)
        text_field = "text" if form.root.child("text") or not form.prompt else form.prompt.name
        voice_field = "voice" if form.root.child("voice") and not form.root.child("voice_id") else "voice_id"
        values = {text_field: text} | ({voice_field: voice_id} if voice_id else {})
        signature = work_key(SPEAK_TASK, model_id, ["line", self._with_awaited(values)])
        request = PartRequest(model, SPEAK_TASK, self._with_awaited(values), signature, is_fresh=is_fresh)
        return await self._parts.find(request)

    def _need(self, shot: Shot, spoken: float | None, is_exact: bool, speech: Part | None) -> Need | None:
        if shot.duration is not None or (spoken is None and shot.end):
            fixed = shot.start + shot.duration if shot.duration else shot.end or 0
            return Need(fixed, at_most=fixed)
        if spoken is None:
            return None
        besides = shot.start + BREATH
        if is_exact:
            return Need(spoken + besides, at_most=spoken + besides, is_narrated=True)
        is_unknown = shot.narration in self._awaited or shot.recording in self._awaited
        return Need(
            seconds=math.inf if is_unknown else spoken + besides,
            at_most=math.inf if is_unknown else spoken * SLOWEST_READING + besides,
            is_narrated=True,
            speech=speech if speech and speech.model else None,
            besides_speech=besides,
        )

    async def _animation(
        self,
        film: Film,
        shot: Shot,
        picture: Part | None,
        files: Mapping[str, SourceFile],
        need: Need | None,
        fresh: Collection[str],
    ) -> tuple[Part, str]:
        assert shot.animate is not None
        own = files.get(shot.file or "")
        if (picture and picture.model is None) or not (picture or own or shot.file in self._awaited):
            return Part(CellState.STOPPED, shot.animate.model), ""
        kind = (
            picture.model.kind
            if picture and picture.model
            else own.info.kind
            if own and own.info
            else "image"
        )
        if kind != "image":
            error = StudioError("invalid_input", "Only a picture can be animated, and this is a video.")
            return Part(CellState.INVALID, shot.animate.model, error=error), ""
        start: Any = shot.file
        if picture:
            start = picture.asset.id if picture.is_made and picture.asset else result_of(picture.identity)
        return await self._visual(
            film,
            shot.animate.model,
            shot.animate.input,
            need,
            fresh="animation" in fresh,
            start=(start, picture.signature if picture else own.content if own else self._awaited[start]),
        )

    async def _visual(
        self,
        film: Film,
        model_id: str,
        given: Values,
        need: Need | None,
        fresh: bool,
        start: tuple[Any, object] | None = None,
    ) -> tuple[Part, str]:
        """The part, and a note on its length. `start` is the picture to animate, and what tells it apart."""
        try:
            model, form = await self._parts.model(model_id)
            if model.kind not in ("image", "video"):
                raise StudioError("invalid_input", f"{model.name} makes no picture or video.")
            values = model_fit.with_look(form, given, film.look)
            described = [self._with_awaited(values), film.references, film.aspect_ratio, start and start[1]]
            if start:
                values = model_fit.with_start_picture(model, form, values, start[0])
            values = self._with_awaited(model_fit.with_references(form, values, film.references))
            lengths = ClipLengths(model, form, values, need if model.kind == "video" else None)
            shapes = model_fit.shapes_on_offer(form, values, film.aspect_ratio)
            waits_for = need.speech.signature if need and need.speech else None
            request = PartRequest(
                model=model,
                task=DEFAULT_TASK,
                values=values,
                signature=work_key(DEFAULT_TASK, model_id, ["shot", described, waits_for or lengths.asked]),
                folder=film.folder,
                variants=[shape | length for shape in shapes for length in lengths.serving()],
                is_fresh=fresh,
            )
            part = await self._parts.find(request)
        except StudioError as error:
            return Part(CellState.INVALID, model_id, error=error), ""
        # It is not made, nor under way at a known length, so its line is to decide its length.
        if not any(job.key in part.keys for job in part.takes) and (deferred := lengths.deferred()):
            part = replace(part, values=part.values | deferred, keys=())
        return part, "" if part.is_made else lengths.note()

    async def _clip_seconds(
        self, shot: Shot, parts: Mapping[Role, Part], files: Mapping[str, SourceFile]
    ) -> float | None:
        """The length of its video, or what its model is expected to make. None for a still."""
        visible = parts.get("animation") or parts.get("picture")
        if visible is None:
            file = files.get(shot.file or "")
            return file.info.duration if file and file.info and file.info.kind == "video" else None
        if visible.asset:
            return visible.asset.info.duration if visible.asset.kind == "video" else None
        if visible.model is None or visible.model.kind != "video":
            return None
        _model, form = await self._parts.model(visible.model_id)
        return float(seconds(form, visible.values) or 0) or None

    def _with_awaited(self, values: Values) -> Values:
        """Puts a reference in place of each text that stands for an earlier step's result."""
        changes = {}
        for place, text in texts_in(values):
            for stand_in, reference in self._awaited.items():
                if text.startswith(stand_in):  # The look may follow it.
                    rest = text.removeprefix(stand_in)
                    changes[place] = joined_text([*text_parts(reference), rest]) if rest else reference
        return replaced(values, changes) if changes else values


def _spoken_seconds(
    shot: Shot, parts: Mapping[Role, Part], files: Mapping[str, SourceFile]
) -> tuple[float | None, bool]:
    """The length of its narration, and whether that is the real one's. None for a shot that has none."""
    if shot.recording:
        file = files.get(shot.recording)
        return (file.info.duration, True) if file and file.info else (reading_seconds(shot.narration), False)
    if (speech := parts.get("speech")) is None:
        return None, True
    heard = speech.asset or (parts["stand-in"].asset if "stand-in" in parts else None)
    return heard.info.duration if heard else reading_seconds(shot.narration), speech.is_made


def _check_times(shot: Shot, spoken: float | None, clip: float | None) -> None:
    if spoken is not None:
        check_narration_fits(shot, spoken)
    if clip is not None and shot.start >= clip:
        raise StudioError("invalid_input", f"It starts at {shot.start:g} s, and its clip has {clip:.1f} s.")
