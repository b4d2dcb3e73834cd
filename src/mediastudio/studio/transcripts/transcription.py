"""Checking and pricing a transcription. Nothing is sent until its quotes are submitted as jobs."""

import asyncio
import dataclasses
import functools
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from mediastudio.backends.local.alignment.passage import TypedPassage
from mediastudio.backends.local.backend import LocalBackend
from mediastudio.backends.local.whisper.sizes import is_ready
from mediastudio.backends.text_models import HOSTED_TRANSCRIBE, LOCAL_TRANSCRIBE
from mediastudio.errors import Location, StudioError
from mediastudio.jobs.quote import Quote
from mediastudio.jobs.task_kind import free_model
from mediastudio.library.asset import Asset
from mediastudio.media.tracks import SoundTrack, choose_tracks
from mediastudio.settings import Settings
from mediastudio.studio.jobs.quotes import GroupQuote
from mediastudio.studio.library.assets import Assets
from mediastudio.studio.transcripts.languages import DEFAULT_SIZE, SIZES, language_code, language_name
from mediastudio.studio.transcripts.text_prices import TextPrices, check_backend
from mediastudio.studio.transcripts.typed_speech import TypedSpeech
from mediastudio.transcripts.parts import Span, spans_of
from mediastudio.transcripts.stored import unpacked_words
from mediastudio.transcripts.transcript import Word

TASK = "transcribe"
MOST_SPEAKERS = 20
MOST_NAMES = 100
LONGEST_NAME = 100
TYPED_REMARK = "This speech was made here, so it gets the words that were typed, timed against its sound."


class TranscribeOptions(NamedTuple):
    backend: str = "local"
    language: str = ""  # Empty to detect it. The hosted service takes it as a hint.
    size: str = ""  # This and the next two are for the local backend.
    speakers: int | None = None
    names: tuple[str, ...] = ()
    diarize: bool = True
    tag_audio_events: bool = True  # For the hosted backend.
    timestamps: bool = True  # Whether an agent wants them in its reply. They are always stored.
    track: int | None = None  # One sound track, from 1. None mixes them, or picks among languages.
    fresh: bool = False  # Pays for it again, although the same has been transcribed.
    recognise: bool = False  # Listens even to speech that we made, which otherwise gets its typed words.
    verbatim: bool = False  # Keeps fillers and repeated words, so that they can be cut. Local only.
    translate: bool = False  # Gives English, whatever is spoken. Local only.


class Transcription:
    def __init__(
        self,
        assets: Assets,
        pricing: TextPrices,
        local: LocalBackend,
        settings: Settings,
        typed_speech: TypedSpeech,
    ) -> None:
        self._typed_speech = typed_speech
        self._assets = assets
        self._pricing = pricing
        self._local = local
        self.usual_size = settings.whisper_size or DEFAULT_SIZE

    async def quote(self, asset: Asset, wishes: TranscribeOptions = TranscribeOptions()) -> list[Quote]:  # noqa: B008
        """A quote for each part of the recording, to be submitted as one run."""
        check_options(wishes)
        values: dict[str, Any] = {"media": asset.id, "language": language_code(wishes.language)}
        values |= {"diarize": wishes.diarize, "timestamps": wishes.timestamps}
        path = await self.sound_of(asset)
        values |= await self.track_values(asset, wishes.track, values["language"])
        if wishes.backend == "local":
            may_be_typed = not wishes.recognise and not wishes.translate
            if may_be_typed and (passages := await self._typed_speech.passages_in(asset)):
                return [self._quote_typed(asset, values, passages)]
            size = self._size_for(wishes)
            values |= {"size": size, "names": _tidy_names(wishes), "speakers": wishes.speakers}
            # These are left out when off, so that the key is that of a job from before they existed.
            switches = {"verbatim": wishes.verbatim, "translate": wishes.translate}
            values |= {name: True for name, is_on in switches.items() if is_on}
            model = free_model(LOCAL_TRANSCRIBE, f"Whisper {size}")
            return [self._pricing.quote(TASK, model, values, asset.filename, asset)]
        model = await self._pricing.hosted(HOSTED_TRANSCRIBE)
        spans = await asyncio.to_thread(_spans, path, asset.info.duration or 0, values.get("track"))
        parts = [
            {"start": start, "end": end, "seconds": end - start, "part": [number, len(spans)]}
            for number, (start, end) in enumerate(spans, 1)
        ]
        tagging = {"tag_audio_events": wishes.tag_audio_events}
        return [
            self._pricing.quote(TASK, model, values | tagging | part, asset.filename, asset, wishes.fresh)
            for part in parts
        ]

    def _size_for(self, wishes: TranscribeOptions) -> str:
        size = wishes.size.strip().lower() or self.usual_size
        if wishes.translate and size in SIZES and not SIZES[size].can_translate:
            message = f"Whisper {size} was not trained to translate. Choose another size, such as medium."
            raise StudioError("invalid_input", message)
        return size

    def _quote_typed(self, asset: Asset, values: dict[str, Any], passages: list[TypedPassage]) -> Quote:
        model = free_model(LOCAL_TRANSCRIBE, "Typed words")
        quote = self._pricing.quote(TASK, model, values | {"typed": passages}, asset.filename, asset)
        sounds: dict[Location, str] = {
            ("typed", place, "sound"): passage["sound"] for place, passage in enumerate(passages)
        }
        return dataclasses.replace(quote, assets=quote.assets | sounds, remark=TYPED_REMARK)

    async def quote_length(self, seconds: float, wishes: TranscribeOptions) -> Quote:
        """The price for a recording that is yet to be made. This quote cannot be submitted."""
        check_options(wishes)
        if wishes.backend == "local":
            model = free_model(LOCAL_TRANSCRIBE, f"Whisper {self._size_for(wishes)}")
        else:
            model = await self._pricing.hosted(HOSTED_TRANSCRIBE)
        return self._pricing.quote(TASK, model, {"seconds": seconds}, prompt="", asset=None)

    async def total(self, quotes: Sequence[Quote]) -> GroupQuote:
        return self._pricing.total(quotes)

    async def sound_of(self, asset: Asset) -> Path:
        """The asset's file. Raises if it has no sound."""
        if asset.kind not in ("audio", "video") or not asset.info.duration:
            raise StudioError("no_sound", f"{asset.filename} has no sound track: it is no sound or video.")
        await asyncio.to_thread(
            _require_sound, path := await self._assets.checked_path(asset), asset.filename
        )
        return path

    async def tracks(self, asset: Asset) -> list[SoundTrack]:
        """Its sound tracks, for choosing among."""
        if asset.kind not in ("audio", "video") or not asset.info.duration:
            return []
        return await asyncio.to_thread(_tracks_of, await self._assets.reading_path(asset))

    async def track_values(
        self, asset: Asset, number: int | None = None, language: str = ""
    ) -> dict[str, Any]:
        """What a job needs in order to hear one track and to say so. Nothing, if it hears them all."""
        tracks = await self.tracks(asset)
        chosen = choose_tracks(tracks, asset.filename, number, language)
        if len(chosen) == len(tracks):
            return {}
        [taken] = chosen
        others = ", ".join(track_name(track) for track in tracks if track != taken)
        note = (
            f"This is sound track {track_name(taken)} of {asset.filename}. "
            f"To hear another, transcribe it again and choose the track: {others}."
        )
        return {"track": taken.number, "track_note": note}

    async def ready_sizes(self) -> list[str]:
        """The sizes of Whisper that need no download."""
        return await asyncio.to_thread(lambda: [size for size in SIZES if is_ready(size)])

    async def so_far(self, job_id: str) -> tuple[Word, ...]:
        """What a running local job has recognised."""

        def read() -> tuple[Word, ...]:
            try:
                return unpacked_words(self._local.words_so_far(job_id).read_text(encoding="utf-8"))
            except FileNotFoundError:
                return ()

        return await asyncio.to_thread(read)


def track_name(track: SoundTrack) -> str:
    """Such as `2 (French, Commentary)`."""
    details = dict.fromkeys(filter(None, [language_name(track.language), track.title]))
    return f"{track.number} ({', '.join(details)})" if details else str(track.number)


def names_in(text: str) -> tuple[str, ...]:
    """The names in a list as people type it."""
    return tuple(re.split("[,;\n，、]", text))


def check_options(options: TranscribeOptions) -> None:
    check_backend(options.backend)
    language_code(options.language)
    if options.track is not None and options.track < 1:
        raise StudioError("invalid_input", "Sound tracks are numbered from 1.")
    if options.backend == "hosted":
        if options.verbatim or options.translate:
            wish = "translate" if options.translate else "be asked to keep fillers"
            raise StudioError("invalid_input", f"The hosted service cannot {wish}. Use the local backend.")
        return
    names = _tidy_names(options)
    size = options.size.strip().lower()
    if size and size not in SIZES:
        raise StudioError("invalid_input", f"There is no size {size[:40]}. There are: {', '.join(SIZES)}.")
    if options.speakers is not None and not 1 <= options.speakers <= MOST_SPEAKERS:
        raise StudioError("invalid_input", f"The number of speakers is from 1 to {MOST_SPEAKERS}.")
    if len(names) > MOST_NAMES or not all(len(name) <= LONGEST_NAME and name.isprintable() for name in names):
        raise StudioError(
            "invalid_input", f"Give up to {MOST_NAMES} names, of {LONGEST_NAME} letters at most."
        )


def _tidy_names(options: TranscribeOptions) -> list[str]:
    return list(dict.fromkeys(filter(None, (" ".join(name.split()) for name in options.names))))


def _require_sound(path: Path, name: str) -> None:
    from mediastudio.media.speech import require_sound

    require_sound(path, name)


def _tracks_of(path: Path) -> list[SoundTrack]:
    from mediastudio.media.containers import tracks_of

    return tracks_of(path)


@functools.lru_cache(maxsize=64)  # The path names the content, and a dialog asks again at each change.
def _spans(path: Path, duration: float, track: int | None) -> list[Span]:
    return spans_of(path, duration, track)
