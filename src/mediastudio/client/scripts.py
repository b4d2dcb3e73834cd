"""Speaking a script line by line, and saving it as one levelled recording."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypedDict, Unpack

from mediastudio.backends.text_models import USUAL_WHISPER
from mediastudio.client.arguments import FilePath, absolute
from mediastudio.client.connection import Confirm, Feature
from mediastudio.client.jobs import wait_for_success
from mediastudio.client.spending import Estimate
from mediastudio.errors import StudioError
from mediastudio.studio.requests.files import check_writable
from mediastudio.studio.requests.scripts import (
    PlannedScript,
    ScriptOptions,
    check_speakable,
    lines_json,
    plan_script,
)
from mediastudio.voices.export_report import ExportReport as ExportReport

if TYPE_CHECKING:
    from mediastudio.voices.check_marks import ScriptCheck
    from mediastudio.voices.plan import Plan
    from mediastudio.voices.script import Script

# A file, or lines. Each line is a speaker and words, as a pair or under the keys `speaker` and `text`.
ScriptSource = FilePath | Sequence[tuple[str, str] | Mapping[str, str]]


@dataclass(frozen=True)
class SpokenLine:
    speaker: str
    voice_id: str
    text: str
    chapter: str | None  # The heading above it.
    reads_as: str  # The words that the voice is given.
    heard: str | None = None  # What a check heard in its take.
    mark: str = ""  # How that differs from its words, if it does.


@dataclass(frozen=True)
class Recording:
    paths: list[Path]  # The mix, the speakers' tracks or the chapters, and any subtitles.
    loudness: float  # In LUFS, as measured.
    caution: str | None  # Why it is not cleared for commercial work.
    lines: list[SpokenLine]
    report: ExportReport | None  # What was measured in an M4B, or in the files of a preset.


class ScriptArguments(TypedDict, total=False):
    cast: Mapping[str, str]  # A voice by speaker. The others get free ones, or in prose the narrator's.
    model: str  # The model for hosted voices.
    speed: float
    pause: float  # Seconds between lines.
    title: str
    author: str
    cover: FilePath  # A picture's path, link or asset id.


class ScriptMethods(Feature):
    def speak_script(
        self,
        file: ScriptSource,
        output: FilePath,
        *,
        loudness: float | None = None,
        tracks: bool = False,
        subtitles: Literal["srt", "vtt"] | None = None,
        speaker_names: bool = True,
        preset: Literal["acx"] | None = None,
        check: bool = False,
        confirm: Confirm = False,
        **options: Unpack[ScriptArguments],
    ) -> Recording:
        """`file` is text, Markdown, Word, EPUB, PDF, CSV or subtitles, or a list of `(speaker, words)`.

        `output` is a sound file's path, or with a `preset` a folder. Lines that were spoken before are not
        spoken again. `tracks` saves a file for each speaker, and `speaker_names` is for subtitles. `check`
        listens to each take, and speaks a misread line again if that is free.
        """
        from mediastudio.voices.export_options import ExportOptions

        run = self._connection.run
        target = absolute(output)
        export = ExportOptions(
            loudness=loudness,
            tracks=tracks,
            subtitles=subtitles or "",
            replaces=True,
            preset=preset or "",
            name_speakers=speaker_names,
        )
        export.check(target)
        check_writable(target if preset else target.parent)
        script, plan, _remarks, _speech_note = self._plan_script(file, **options)
        self._connection.announce_downloads(
            [*plan.unspoken().model_uses, *([USUAL_WHISPER] if check else [])]
        )
        started = self._connection.run_paid(
            lambda consent: self._studio.speech_jobs.speak(plan.unspoken(), consent=consent), confirm
        )
        for job in wait_for_success(self._connection, [job.id for job in (*plan.coming(), *started)]):
            plan.note(job)
        checked = run(self._studio.script_checks.check(script)) if check else None
        if checked:
            script = checked.script
            plan = run(self._studio.speech_jobs.plan_script(script))
        saved = run(self._studio.script_exports.save(script, plan, target, export))
        return Recording(
            paths=saved.paths,
            loudness=saved.loudness,
            caution=saved.caution,
            lines=_spoken_lines(script, plan, checked),
            report=saved.report,
        )

    def script_lines(self, file: ScriptSource, **options: Unpack[ScriptArguments]) -> list[SpokenLine]:
        """The lines as `speak_script` would speak them. Nothing is spoken."""
        planned = self._plan_script(file, **options)
        return _spoken_lines(planned.script, planned.plan, checked=None)

    def estimate_script(self, file: ScriptSource, **options: Unpack[ScriptArguments]) -> Estimate:
        """The price of the lines that have yet to be spoken."""
        price = self._plan_script(file, **options).plan.unspoken()
        credits = None if None in price.estimates else sum(filter(None, price.estimates), Decimal(0))
        return Estimate(credits=credits, jobs=len(price.requests), sentence=price.sentence)

    def _plan_script(
        self,
        file: ScriptSource,
        cast: Mapping[str, str] | None = None,
        model: str | None = None,
        speed: float = 1.0,
        pause: float = 0.5,
        title: str | None = None,
        author: str | None = None,
        cover: FilePath | None = None,
    ) -> PlannedScript:
        source = absolute(file) if isinstance(file, str | os.PathLike) else [_as_pair(line) for line in file]
        options = ScriptOptions(
            cast=cast or {},
            model=model,
            speed=speed,
            pause=pause,
            title=title,
            author=author,
            cover=os.fspath(cover) if cover else None,
        )
        planned = self._connection.run(plan_script(self._studio, source, options))
        check_speakable(planned.plan)
        for remark in planned.remarks:
            self._connection.warn(remark)
        return planned


def _as_pair(line: object) -> tuple[str, str]:
    match line:
        case (str(speaker), str(text)) | {"speaker": str(speaker), "text": str(text)}:
            return speaker, text
        case {"text": str(text), **others} if not others:
            return "", text
    raise StudioError("invalid_input", f"A line is a speaker and their words, not {line!r:.80}.")


def _spoken_lines(script: "Script", plan: "Plan", checked: "ScriptCheck | None") -> list[SpokenLine]:
    marks = {place: checked.lines[place].summary for place in checked.marked} if checked else {}
    return [
        SpokenLine(
            speaker=row["speaker"],
            voice_id=row["voice_id"],
            text=row["text"],
            chapter=row["chapter"],
            reads_as=row["reads_as"],
            heard=row.get("heard"),
            mark=marks.get(place, ""),
        )
        for place, row in enumerate(lines_json(script, plan, checked))
    ]
