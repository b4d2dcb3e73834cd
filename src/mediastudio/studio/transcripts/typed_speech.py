"""Finding the text that an asset's speech was made from, by following its sources back."""

import asyncio
import math
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from mediastudio.backends.directions import SPEAKER
from mediastudio.backends.local.alignment.passage import TypedPassage
from mediastudio.backends.models import Model
from mediastudio.catalog.catalog import Catalog
from mediastudio.films.steps import FILM_TASK
from mediastudio.jobs.job import FACTS, Job, Origin
from mediastudio.jobs.records import JobRecords
from mediastudio.library.asset import Asset
from mediastudio.library.library import Library
from mediastudio.library.producers import BUILT_IN_NAME

# Where a speech model takes its words. If it has one of the others too, `prompt` describes the voice.
_TEXT_FIELDS = ("gen_text", "preview_text", "text", "script", "prompt")
# The service lists some speech models as text-to-audio, among those for music and noises.
_SPEECH_MODEL_ID = re.compile(r"\b(?:tts|kokoro)\b")
_PIPER_LANGUAGE = re.compile(r"[a-z]{2,3}(?=_[A-Z]{2}-)")
# Each of these lays the sound that it is given from the start of its video.
_NARRATING_MODELS = ("local/video/narrate", "local/video/pan-zoom", "local/video/audiogram")
_EDITS_THAT_KEEP_SPEECH = ("trim", "crop", "sound", "captions")
_LONGEST_CHAIN = 50
_PADDING = 0.1  # The seconds by which two formats of one sound may differ.


class TypedSpeech:
    def __init__(self, library: Library, jobs: JobRecords, catalog: Catalog) -> None:
        self._library = library
        self._jobs = jobs
        self._catalog = catalog

    async def passages_in(self, asset: Asset) -> list[TypedPassage]:
        """In order. There are none if any of its speech may be a person's, or its sources are gone."""
        models = {model.id: model for model in (await self._catalog.index()).models if model.kind == "audio"}
        return await asyncio.to_thread(self._passages, asset, models, _LONGEST_CHAIN)

    def _passages(self, asset: Asset, models: Mapping[str, Model], steps_left: int) -> list[TypedPassage]:
        def passages_of(source_id: object) -> list[TypedPassage]:
            found = self._library.records.with_ids([source_id]) if isinstance(source_id, str) else []
            return self._passages(found[0], models, steps_left - 1) if found and steps_left else []

        if asset.damage or asset.unconfirmed:
            return []
        if asset.derivation:
            return passages_of(asset.parent_id) if self._is_whole_copy(asset) else []
        if asset.edit:
            source = asset.source_id if asset.edit["name"] in _EDITS_THAT_KEEP_SPEECH else None
            start = asset.edit["options"].get("start") or 0
            return _moved(passages_of(source), start=start, end=start + (asset.info.duration or 0), to=0)
        if asset.job_id is None:  # It may have been exported from here, and then imported again.
            copies = self._library.records.with_content(asset.sha256)
            return passages_of(next((each.id for each in copies if _is_made_here(each)), None))
        job = self._jobs.with_ids([asset.job_id]).get(asset.job_id)
        if job is None or job.origin is Origin.COLLECTED:
            return []
        if job.task == FILM_TASK:
            return self._film_passages(job, passages_of)
        return _passages_of_result(asset, job, models.get(job.model_id), passages_of)

    def _film_passages(
        self, job: Job, passages_of: Callable[[object], list[TypedPassage]]
    ) -> list[TypedPassage]:
        """A clip's own sound counts as speech only where the film says so, as it does for the music."""
        film = job.input["film"]
        voices: list[object] = []
        passages = []
        for shot, media, span in zip(
            film["shots"], job.input["media"]["shots"], job.facts.get("shots", ()), strict=False
        ):
            seconds = span["end"] - span["start"]
            if media["speech"]:
                start = 0
                spoken = passages_of(media["speech"]) or [
                    _whole(recording, shot["narration"])
                    for recording in self._library.records.with_ids([media["speech"]])
                    if shot.get("narration") and not recording.damage
                ]
            elif shot.get("has_speech") and shot.get("volume", 1):
                start = shot.get("start", 0)
                seconds = min(seconds, shot.get("end", math.inf) - start)
                spoken = passages_of(media["picture"])
            else:
                continue
            if not spoken:
                return []
            if (voice := shot.get("voice") or film.get("voice")) not in voices:
                voices.append(voice)
            for passage in _moved(spoken, start=start, end=start + seconds, to=span["start"]):
                passage["speakers"] = passage["speakers"] or [f"Speaker {voices.index(voice) + 1}"]
                passages.append(passage)
        return passages

    def _is_whole_copy(self, derivative: Asset) -> bool:
        """A plug-in may do anything to the sound, and a conversion does not record which part it took."""
        assert derivative.derivation and derivative.parent_id
        parents = self._library.records.with_ids([derivative.parent_id])
        lost = (parents[0].info.duration or 0) - (derivative.info.duration or 0) if parents else math.inf
        return derivative.derivation.plugin == BUILT_IN_NAME and lost < _PADDING


def _passages_of_result(
    asset: Asset, job: Job, model: Model | None, passages_of: Callable[[object], list[TypedPassage]]
) -> list[TypedPassage]:
    """`passages_of` gives those of the asset that a value of the job's input names."""
    if job.model_id in _NARRATING_MODELS:
        narration = passages_of(job.input.get("audio_url") or job.input.get("video_url"))
        return _moved(narration, start=0, end=asset.info.duration or 0, to=0)
    if job.task == "join":
        parts = [passages_of(part) for part in job.input["assets"]]
        return _joined(parts, (job.result or {}).get(FACTS, {}).get("shots", []))
    if job.task == "mix-script":
        return [_script_passage(asset, job)]
    if job.task == "speak" or _is_speech_model(model):
        return _spoken_passage(asset, job)
    return []


def _is_made_here(asset: Asset) -> bool:
    return bool(asset.job_id or asset.edit or asset.derivation)


def _is_speech_model(model: Model | None) -> bool:
    if model is None:
        return False
    is_named_so = bool(_SPEECH_MODEL_ID.search(model.id))
    return model.category == "text-to-speech" or (model.category == "text-to-audio" and is_named_so)


def _spoken_passage(asset: Asset, job: Job) -> list[TypedPassage]:
    texts = (job.input.get(name) for name in _TEXT_FIELDS)
    text = next((each for each in texts if isinstance(each, str) and each.strip()), None)
    if text is None or asset.kind != "audio":
        return []
    language = _PIPER_LANGUAGE.match(str(job.input.get("voice_id")))
    passage = _whole(asset, text, language=language[0] if language else "")
    # A script's take has its line as its prompt, and the respelled line as its input.
    if job.task == "speak" and job.prompt and job.prompt.strip() != text.strip():
        return [{**passage, "text": job.prompt, "respelled": text}]
    return [passage]


def _script_passage(asset: Asset, job: Job) -> TypedPassage:
    lines = job.input["lines"]
    names = list(dict.fromkeys(line["speaker"] for line in lines))
    if job.input["tracks"]:  # The job's results are then a track for each speaker, in this order.
        names = [names[asset.job_output or 0]]
    heard = [line for line in lines if line["speaker"] in names]

    def dialogue(field: str) -> str:
        texts = ((line["speaker"], line.get(field, line["text"])) for line in heard)
        return "".join(f"<|speaker:{names.index(name)}|>{SPEAKER.sub(' ', text)}" for name, text in texts)

    passage = _whole(asset, dialogue("text"), speakers=names)
    if any("respelled" in line for line in heard):
        passage["respelled"] = dialogue("respelled")
    return passage


def _whole(asset: Asset, text: str, *, language: str = "", speakers: Sequence[str] = ()) -> TypedPassage:
    return TypedPassage(
        sound=asset.id,
        text=text,
        language=language,
        speakers=list(speakers),
        start=0,
        end=asset.info.duration or 0,
        at=0,
    )


def _joined(parts: Sequence[list[TypedPassage]], shots: Sequence[dict[str, Any]]) -> list[TypedPassage]:
    if not all(parts):
        return []
    return [
        passage
        for part, shot in zip(parts, shots, strict=False)
        for passage in _moved(part, start=0, end=shot["end"] - shot["start"], to=shot["start"])
    ]


def _moved(passages: Sequence[TypedPassage], *, start: float, end: float, to: float) -> list[TypedPassage]:
    """What is left of them when the part from `start` to `end` is cut out, and placed at `to`."""
    moved: list[TypedPassage] = []
    for passage in passages:
        at = max(passage["at"], start)
        first = passage["start"] + at - passage["at"]
        last = min(passage["end"], first + end - at)
        if first < last:
            moved.append({**passage, "start": first, "end": last, "at": to + at - start})
    return moved
