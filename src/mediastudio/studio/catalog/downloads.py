"""Operations that say what local work would download, so that every front end can announce it first."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from mediastudio.backends.local.backend import LocalBackend
from mediastudio.backends.local.speech.inputs import DEFAULT_VOICE, PIPER
from mediastudio.backends.models import ModelUse, NeededDownload, Voice
from mediastudio.backends.text_models import LOCAL_UNDERSTAND
from mediastudio.library.amounts import size_text
from mediastudio.library.library import Library
from mediastudio.studio.events import Event, Events, JobChanged, VoicesChanged

if TYPE_CHECKING:
    from mediastudio.films.film import Film

_MOST_NAMED = 3


def download_sentence(downloads: Sequence[NeededDownload]) -> str:
    """Empty if there are none."""
    if not downloads:
        return ""
    if len(downloads) <= _MOST_NAMED:
        *others, last = (f"{each.name} ({_size_in_words(each.size)})" for each in downloads)
        return f"The first use downloads {', '.join(others)}{' and ' if others else ''}{last}."
    total = _size_in_words(sum(each.size or 0 for each in downloads))
    unknown = sum(each.size is None for each in downloads)
    rest = f", not counting {unknown} whose size is not known beforehand" if unknown else ""
    return f"The first use downloads {len(downloads)} voices and models: {total}{rest}."


def rough_size_text(size: int) -> str:
    """Such as `63 MB` or `1.6 GB`. A download's size is not known any more closely."""
    return size_text(round(size, -6) if size >= 1_000_000 else size).replace(".0 ", " ")


def _size_in_words(size: int | None) -> str:
    if size is None:
        return "its size is not known beforehand"
    return f"about {rough_size_text(size)}"


class ModelDownloads:
    """Each notice is one sentence, which is empty if nothing would be downloaded. None uses the network."""

    def __init__(
        self,
        local: LocalBackend,
        library: Library,
        find_voice: Callable[[str], Voice | None],
        on_change: Callable[[], None],
        events: Events,
    ) -> None:
        """`find_voice` blocks. `on_change` is called when a model has come, gone or been chosen."""
        self._local = local
        self._library = library
        self._find_voice = find_voice
        self._on_change = on_change
        self._downloading: set[str] = set()  # The ids of the jobs that have begun a download.
        events.subscribe(self._on_event)

    async def notice(self, uses: Sequence[ModelUse]) -> str:
        """For models with their input. Hosted ones are passed over."""
        return await asyncio.to_thread(self.sentence, uses)

    async def film_notice(self, film: "Film") -> str:
        return await asyncio.to_thread(lambda: self.sentence(self.uses_in_film(film)))

    def uses_in_film(self, film: "Film") -> list[ModelUse]:
        """It blocks. A line in a paid voice is first spoken in the usual local one, to time its shot."""
        narrated = (shot for shot in film.shots if shot.narration.strip() and not shot.recording)
        uses = []
        for name in dict.fromkeys((shot.voice or film.voice).strip() or DEFAULT_VOICE for shot in narrated):
            voice = self._find_voice(name)
            if voice and not voice.model_id:
                uses.append(ModelUse(PIPER, {}))
            elif voice:
                uses.append(ModelUse(str(voice.model_id), {"voice_id": voice.id}))
            else:
                uses.append(ModelUse(PIPER, {"voice_id": name}))
        return uses + [ModelUse(shot.model, shot.input) for shot in film.shots if shot.model]

    def look_again(self) -> None:
        self._local.forget_download_sizes()
        self._on_change()

    def sentence(self, uses: Iterable[ModelUse]) -> str:
        """Like `notice`, but it blocks."""
        return download_sentence(self._local.needed_downloads(map(self._with_transcript, uses)))

    def _with_transcript(self, use: ModelUse) -> ModelUse:
        """A question about a recording needs Whisper only if the recording has no transcript."""
        if use.model_id != LOCAL_UNDERSTAND or use.values.get("kind") != "audio":
            return use
        listed = self._library.transcripts.of_asset(str(use.values.get("media")))
        return use._replace(values=use.values | {"transcript": listed and "stored"})

    def _on_event(self, event: Event) -> None:
        if isinstance(event, VoicesChanged):
            self.look_again()
        elif isinstance(event, JobChanged) and event.job.is_local:
            job = event.job
            if job.progress and job.progress.text.startswith("Downloading"):
                self._downloading.add(job.id)
            if job.is_finished and job.id in self._downloading:
                self._downloading.remove(job.id)
                self.look_again()
