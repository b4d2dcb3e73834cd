"""Making, finding and exporting transcripts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack

from mediastudio.backends.text_models import USUAL_WHISPER
from mediastudio.client.arguments import FilePath, absolute, as_list
from mediastudio.client.assets import Asset, File, name_of, public_asset
from mediastudio.client.connection import Confirm, Connection, Feature
from mediastudio.client.edits import Clip, CutArguments, Edit, change_edit
from mediastudio.client.jobs import Job, start_run, wait_for_success
from mediastudio.client.spending import Estimate, estimate_of
from mediastudio.library.transcripts import OpenedTranscript
from mediastudio.runs.run import RunPlan
from mediastudio.studio.requests.files import asset_named
from mediastudio.studio.requests.transcripts import (
    in_language,
    subtitle_layout,
    transcript_named,
    translate_transcript,
)
from mediastudio.timeline.caption_style import style_as_json, style_from_json
from mediastudio.transcripts.cues import USUAL_LAYOUT
from mediastudio.transcripts.phrases import Moment, span_between
from mediastudio.transcripts.transcript import Word


@dataclass(frozen=True)
class Transcript:
    id: str
    asset: Asset  # The recording.
    text: str = field(repr=False)
    words: tuple[Word, ...] = field(repr=False)  # None at all means that there is no speech.
    speakers: tuple[str, ...]  # Their names. `Word.speaker` is a place in this.
    language: str
    notes: tuple[str, ...]  # Such as that the speaker labels are rough.
    missing_parts: tuple[int, ...]  # Of a long recording: those that are not transcribed yet.
    _opened: OpenedTranscript = field(repr=False, compare=False)
    _connection: Connection = field(repr=False, compare=False)
    _translation: str = field(default="", repr=False, compare=False)  # Its language, if this is one.

    def save(
        self,
        path: FilePath,
        *,
        line_length: int | None = None,
        lines: int = USUAL_LAYOUT.lines,
        name_speakers: bool = False,
        captions: Mapping[str, Any] | None = None,
    ) -> Path:
        """The extension picks `txt`, `md`, `docx`, `json`, `srt` or `vtt`. `mp4` burns a video's captions in.

        The options shape subtitles. `captions`, such as `{"style": "highlight"}`, overrides the saved style.
        """
        layout = subtitle_layout(line_length=line_length, lines=lines, name_speakers=name_speakers)
        exports = self._connection.studio.transcript_exports
        work = exports.save(
            self._opened.listed.asset,
            self._opened.transcript,
            absolute(path),
            layout,
            style=dict(captions or {}),
        )
        return self._connection.run(work)

    def translate(self, language: str = "en", subtitles: FilePath | None = None) -> "Transcript":
        """Stores and returns a translation: from an SRT or WebVTT file, or else into English by Whisper."""
        file = absolute(subtitles) if subtitles else None
        self._connection.announce_downloads([] if file else [USUAL_WHISPER])
        self._connection.run(translate_transcript(self._connection.studio, self.id, language, file))
        return Transcripts(self._connection).get(self.id, language=language)

    def shift(self, seconds: float, *, since: float = 0) -> "Transcript":
        """Moves its stored subtitles from `since` on, and returns it so. A negative number is earlier."""
        self._connection.run(
            self._connection.studio.editing.shift_cues(self.id, seconds, since, self._translation)
        )
        return Transcripts(self._connection).get(self.id, language=self._translation)

    def remove_translation(self, language: str) -> None:
        self._connection.run(self._connection.studio.translations.remove(self.id, language))

    def cut(self, **changes: Unpack[CutArguments]) -> Edit:
        """Changes its stored edit, or raises and changes nothing. With no changes, it reads the edit."""
        return change_edit(self._connection, self.id, changes)

    def clip(self, start: Moment, end: Moment | None = None) -> Clip:
        """Each is a time, or words. With no `end`, it is the words at `start`. Stored cuts are left out."""
        latest = self._connection.run(self._connection.studio.transcripts.open(self.id))
        return Clip(*span_between(latest.transcript, start, end), latest, self._connection)


class TranscribeArguments(TypedDict, total=False):
    backend: Literal["local", "hosted"]  # Local by default. Hosted costs credits.
    language: str  # A code such as `en`. Detected by default.
    speakers: int  # Local: how many people speak.
    size: str  # Local: Whisper's size, such as `base`.
    names: Sequence[str]  # Local: names and terms to favour.
    track: int  # One sound track, from 1.
    verbatim: bool  # Local: keep fillers such as "um", to cut them later.
    translate: bool  # Local: write it in English, whatever is spoken.
    fresh: bool  # Hosted: pay again, although the same has been transcribed.
    recognise: bool  # Listen even to speech that was made here, which otherwise gets its typed words.


class TranscribeMethods(Feature):
    def transcribe(
        self, file: File, *, confirm: Confirm = False, **options: Unpack[TranscribeArguments]
    ) -> Transcript:
        """Transcribes a recording or a video, with word times and speakers."""
        jobs = start_run(self._connection, self._plan_transcription(file, options), confirm)
        wait_for_success(self._connection, [job.id for job in jobs])
        return Transcripts(self._connection).of_job(jobs[0].id)

    def estimate_transcription(self, file: File, **options: Unpack[TranscribeArguments]) -> Estimate:
        return estimate_of(self._connection, self._plan_transcription(file, options))

    def _plan_transcription(self, file: File, given: TranscribeArguments) -> RunPlan:
        from mediastudio.studio.transcripts.transcription import TranscribeOptions

        fields: dict[str, Any] = {**given, "names": tuple(as_list(given.get("names", ())))}
        options = TranscribeOptions(**fields)
        asset = self._connection.run(asset_named(self._studio, name_of(file), options.backend))
        return RunPlan.of(self._connection.run(self._studio.transcription.quote(asset, options)))


class Transcripts(Feature):
    def get(self, transcript: str | Asset, *, original: bool = False, language: str = "") -> Transcript:
        """By its own id, or by its recording.

        `original` gives it as it was before any correction, and `language` gives its translation into that.
        """
        opened = self._connection.run(transcript_named(self._studio, name_of(transcript), original))
        return replace(self._public(in_language(opened, language)), _translation=language)

    def of_job(self, job: Job | str) -> Transcript:
        """What a transcription's job has made, for instance after a retry."""
        from mediastudio.studio.tasks.text_task import transcript_id

        stored = self._connection.run(self._studio.jobs.get(job.id if isinstance(job, Job) else job))
        return self.get(transcript_id(stored))

    def search(self, words: str = "") -> dict[str, Asset]:
        """The ids of those in which the words are said, or whose file has that name, with each recording."""
        found = self._connection.run(self._studio.transcripts.listing(words))
        return {summary.id: public_asset(summary.asset, self._connection) for summary in found}

    def import_subtitles(self, file: File, subtitles: FilePath) -> Transcript:
        """Takes an SRT or WebVTT file as the transcript of `file`."""
        run = self._connection.run
        asset = run(asset_named(self._studio, name_of(file)))
        return self._public(run(self._studio.transcripts.import_subtitles(asset, absolute(subtitles))))

    def caption_style(self, **changes: Any) -> dict[str, Any]:
        """The saved style of burned-in captions. Changes, such as `style="highlight"`, are saved first."""
        style = style_from_json(changes, self._connection.run(self._studio.captions.style()))
        if changes:
            self._connection.run(self._studio.captions.save_style(style))
        return style_as_json(style)

    def _public(self, opened: OpenedTranscript) -> Transcript:
        return Transcript(
            id=opened.listed.id,
            asset=public_asset(opened.listed.asset, self._connection),
            text=opened.transcript.text,
            words=opened.transcript.words,
            speakers=opened.transcript.speakers,
            language=opened.transcript.language,
            notes=opened.transcript.notes,
            missing_parts=opened.listed.missing_parts,
            _opened=opened,
            _connection=self._connection,
        )
