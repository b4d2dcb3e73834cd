"""Speaking a script line by line, and saving it as one levelled recording."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypedDict, Unpack

from mediastudio.client.arguments import FilePath, absolute
from mediastudio.client.connection import Confirm, Feature
from mediastudio.client.jobs import wait_for_success
from mediastudio.client.spending import Estimate
from mediastudio.studio.requests.files import check_writable
from mediastudio.studio.requests.speech import cast_script, check_speakable

if TYPE_CHECKING:
    from mediastudio.voices.plan import Plan
    from mediastudio.voices.script import Script


@dataclass(frozen=True)
class Recording:
    paths: list[Path]  # The mix or the speakers' tracks, and any subtitles.
    loudness: float  # In LUFS, as measured.
    caution: str | None  # Why it is not cleared for commercial work.


class ScriptArguments(TypedDict, total=False):
    cast: Mapping[str, str]  # A voice by speaker. Whoever is left out gets a free one.
    model: str  # The model for hosted voices.
    speed: float
    pause: float  # Seconds between lines.


class ScriptMethods(Feature):
    def speak_script(
        self,
        file: FilePath,
        output: FilePath,
        *,
        loudness: float = -16,
        tracks: bool = False,
        subtitles: Literal["srt", "vtt"] | None = None,
        confirm: Confirm = False,
        **options: Unpack[ScriptArguments],
    ) -> Recording:
        """`file` is text, Markdown, Word, CSV or subtitles, and `output` a sound file's path.

        Lines that were spoken before are not spoken again. `tracks` saves a file for each speaker.
        """
        from mediastudio.voices.export_options import ExportOptions

        target = absolute(output)
        export = ExportOptions(loudness=loudness, tracks=tracks, subtitles=subtitles or "", replaces=True)
        export.check(target)
        check_writable(target.parent)
        script, plan = self._plan_script(file, **options)
        started = self._connection.run_paid(
            lambda consent: self._studio.speech_jobs.speak(plan.unspoken(), consent=consent), confirm
        )
        for job in wait_for_success(self._connection, [job.id for job in (*plan.coming(), *started)]):
            plan.note(job)
        saved = self._connection.run(self._studio.script_exports.save(script, plan, target, export))
        return Recording(paths=saved.paths, loudness=saved.loudness, caution=saved.caution)

    def estimate_script(self, file: FilePath, **options: Unpack[ScriptArguments]) -> Estimate:
        """The price of the lines that have yet to be spoken."""
        _script, plan = self._plan_script(file, **options)
        price = plan.unspoken()
        credits = None if None in price.estimates else sum(filter(None, price.estimates), Decimal(0))
        return Estimate(credits=credits, jobs=len(price.requests), sentence=price.sentence)

    def _plan_script(
        self,
        file: FilePath,
        cast: Mapping[str, str] | None = None,
        model: str | None = None,
        speed: float = 1.0,
        pause: float = 0.5,
    ) -> "tuple[Script, Plan]":
        run = self._connection.run
        script = run(self._studio.scripts.read(absolute(file), quoted_speech=False))
        script = run(
            cast_script(
                self._studio, script, cast=cast or {}, other_voices=(), model=model, speed=speed, pause=pause
            )
        )
        plan = run(self._studio.speech_jobs.plan_script(script))
        check_speakable(plan)
        for remark in dict.fromkeys(line.remark for line in plan.sayings if line.remark):
            self._connection.warn(remark)
        return script, plan
