"""A recording of any length into timed words, as a stream."""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from mediastudio.backends.local.whisper import store
from mediastudio.backends.local.whisper.language import detect
from mediastudio.backends.local.whisper.listener import Listener
from mediastudio.backends.local.whisper.network import WhisperModel
from mediastudio.backends.local.whisper.sizes import LANGUAGES, SIZES
from mediastudio.backends.local.whisper.timing import on_recording
from mediastudio.backends.local.whisper.voice import FRAME_SECONDS, Frames, rated_frames
from mediastudio.backends.local.whisper.windows import windows
from mediastudio.backends.protocol import Progress, Report
from mediastudio.errors import StudioError
from mediastudio.media.audio import Samples
from mediastudio.media.probe import probe
from mediastudio.media.speech import RATE, require_sound, speech_blocks
from mediastudio.transcripts.transcript import Word

_READING = 0.05  # Its share of the progress, which so moves through silence too.

_loaded: dict[Path, WhisperModel] = {}  # One at most.


class Recognition(NamedTuple):
    language: str  # The one most spoken. Empty if it was to be detected and nobody speaks.
    duration: float


class _Passage(NamedTuple):
    """What one window gave."""

    words: list[Word]
    language: str  # Of the latest words so far.
    seconds: float
    end: float


def recognise(
    path: Path,
    size: str,
    language: str,
    names: Sequence[str],
    on_words: Callable[[list[Word]], None],
    report: Report,
    track: int | None = None,
) -> Recognition:
    """An empty `language` is detected. `on_words` and `report` are called on the caller's thread."""
    if size not in SIZES:
        raise StudioError("invalid_input", f"Whisper has no size {size!r}. Choose from {', '.join(SIZES)}.")
    if language and language not in LANGUAGES:
        raise StudioError("invalid_input", f"Whisper has no language {language!r}. Give a code such as en.")
    require_sound(path, track=track)
    network = _network(size, report)
    if language and not network.knows(language):
        message = f"Whisper {size} does not know {LANGUAGES[language]}. Choose large-v3-turbo or large-v3."
        raise StudioError("invalid_input", message)
    return _Run(network, language, names, on_words, report).through(path, track)


def _network(size: str, report: Report) -> WhisperModel:
    if (folder := store.fetched(size, report)) not in _loaded:
        _loaded.clear()  # First, so that two models are never in memory together.
        report(Progress(f"Loading Whisper {size}"))
        try:
            _loaded[folder] = WhisperModel(folder)
        except RuntimeError:  # The converted copy is damaged.
            store.discard(size)
            _loaded[folder] = WhisperModel(store.fetched(size, report))
    return _loaded[folder]


class _Run:
    """This thread reads the file and finds the speech, a few windows ahead of those that recognise it."""

    def __init__(
        self,
        network: WhisperModel,
        language: str,
        names: Sequence[str],
        on_words: Callable[[list[Word]], None],
        report: Report,
    ) -> None:
        self._network = network
        self._language = language
        self._names = names
        self._on_words = on_words
        self._report = report
        self._pending: deque[Future[_Passage]] = deque()
        self._spoken: Counter[str] = Counter()
        self._samples = 0
        self._expected = self._recognised = self._latest = 0.0

    def through(self, path: Path, track: int | None) -> Recognition:
        self._expected = probe(path).duration or 0
        pool = ThreadPoolExecutor(self._network.lanes)
        previous = None
        try:
            for window in windows(rated_frames(self._blocks(path, track))):
                self._pending.append(previous := pool.submit(self._passage, window, previous))
                self._deliver(leaving=2 * self._network.lanes)
            self._deliver(leaving=0)
        finally:
            pool.shutdown(cancel_futures=True)
        self._report(Progress("Transcribing", 1))
        language = max(self._spoken, key=self._spoken.__getitem__, default=self._language)
        return Recognition(language, self._samples / RATE)

    def _blocks(self, path: Path, track: int | None) -> Iterator[Samples]:
        for block in speech_blocks(path, track):
            self._samples += len(block)
            self._deliver(leaving=len(self._pending))
            yield block

    def _passage(self, window: Frames, previous: Future[_Passage] | None) -> _Passage:
        sound = self._network.encode(window.samples.ravel())
        if language := self._language:
            decoded = self._network.decode(sound, self._network.tokenizer(language))
        else:
            language, decoded = detect(self._network, window, sound, lambda: _language_of(previous))
        words = on_recording(
            Listener(self._network, language, self._names).hear(window, sound, decoded), window
        )
        end = float(window.places[-1]) * FRAME_SECONDS
        return _Passage(words, language if words else _language_of(previous), window.spoken_seconds, end)

    def _deliver(self, leaving: int) -> None:
        """Hands over what is ready, and waits for more until no more than `leaving` windows are under way."""
        while self._pending and (len(self._pending) > leaving or self._pending[0].done()):
            passage = self._pending.popleft().result()
            self._recognised = passage.end
            if passage.words:
                self._spoken[passage.language] += round(passage.seconds * 1000)
                self._on_words([self._in_order(word) for word in passage.words])
            self._report_progress()
        if self._samples:
            self._report_progress()

    def _in_order(self, word: Word) -> Word:
        read = self._samples / RATE
        self._latest = min(max(self._latest, round(word.start, 3)), read)
        return word._replace(start=self._latest, end=min(max(self._latest, round(word.end, 3)), read))

    def _report_progress(self) -> None:
        done = _READING * self._samples / RATE + (1 - _READING) * self._recognised
        self._report(Progress("Transcribing", min(1, done / self._expected) if self._expected else None))


def _language_of(passage: Future[_Passage] | None) -> str:
    return passage.result().language if passage else ""
