"""Operations that gather what a film is made from: files, scripts and voices."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from mediastudio.backends.local.speech.inputs import DEFAULT_VOICE
from mediastudio.backends.models import Voice
from mediastudio.errors import StudioError
from mediastudio.films import starting
from mediastudio.films.film import Film, FilmScope
from mediastudio.films.plan import FilmPlan
from mediastudio.jobs.job import new_id
from mediastudio.library.asset import Asset, is_asset_id, joined_cautions
from mediastudio.media.progress import Report
from mediastudio.studio.batch import Failure, Progress, for_each, unwatched
from mediastudio.studio.films.store import FilmStore
from mediastudio.studio.library.assets import Assets
from mediastudio.studio.transcripts.captions import Captions
from mediastudio.studio.voices.operations import Voices
from mediastudio.studio.voices.speech_jobs import SpeechJobs
from mediastudio.timeline.caption_style import USUAL_STYLE
from mediastudio.voices.dialogue import lines_in
from mediastudio.voices.importing import read_script
from mediastudio.voices.licences import caution_of
from mediastudio.voices.script import Line, Script, within_limit
from mediastudio.workflows.templates import unused_name

_SCRIPT_SUFFIXES = (".txt", ".md", ".markdown", ".docx", ".csv", ".tsv", ".srt", ".vtt")
_MEDIA_KINDS = ("image", "video", "audio")


class FilmMaterial(NamedTuple):
    assets: list[Asset]  # Pictures, clips and sounds, in the order in which they were given.
    lines: list[Line]  # Of any scripts among the files.
    failures: list[Failure]


class FilmSources:
    def __init__(
        self, store: FilmStore, assets: Assets, captions: Captions, voices: Voices, speech_jobs: SpeechJobs
    ) -> None:
        self._store = store
        self._assets = assets
        self._captions = captions
        self._voices = voices
        self._speech_jobs = speech_jobs

    async def blank(self, name: str = starting.UNTITLED) -> Film:
        """A film with no shots, which is not stored yet. Its captions have the saved style, if any."""
        style = await self._captions.style()
        return Film(
            id=new_id("flm"),
            name=unused_name(name, [each.name for each in await self._store.listing()]),
            captions=replace(style, look="highlight") if style == USUAL_STYLE else style,
        )

    async def from_script(self, script: Script) -> Film:
        """Takes that were paid for become the shots' recordings, so that none is paid for again."""
        script = script.fully_cast()
        plan = await self._speech_jobs.plan_script(script)
        chosen = {place: plan.take(place, line.take) for place, line in enumerate(script.lines)}
        paid = {place: take.assets[0] for place, take in chosen.items() if take and not take.is_local}
        return starting.from_script(await self.blank(script.title), script, paid)

    async def lines_in(self, text: str) -> list[Line]:
        return await asyncio.to_thread(lines_in, within_limit(text))

    async def gather(self, sources: Sequence[Path | str], progress: Progress = unwatched) -> FilmMaterial:
        """Takes files, folders, links and assets' ids. Media enter the library, and scripts are read."""
        material = FilmMaterial(assets=[], lines=[], failures=[])

        async def take(source: Path | str, report: Report) -> None:
            if isinstance(source, Path) and source.is_dir():
                found, failures = await self._assets.import_paths([source], progress)
                material.assets.extend(asset for asset in found if asset.kind in _MEDIA_KINDS)
                material.failures.extend(failures)
            elif isinstance(source, Path) and source.suffix.lower() in _SCRIPT_SUFFIXES:
                material.lines.extend(await asyncio.to_thread(read_script, source))
            elif (asset := await self._asset(source, report)).kind in _MEDIA_KINDS:
                material.assets.append(asset)
            elif asset.info.is_text:
                material.lines.extend(await asyncio.to_thread(read_script, await self._assets.path(asset)))
            else:
                message = f"{asset.filename} is no picture, clip, sound or script."
                raise StudioError("unsupported_type", message)

        named = [(source.name if isinstance(source, Path) else "a file", source) for source in sources]
        material.failures.extend((await for_each(named, take, progress)).failures)
        return material

    async def voice(self, name: str) -> Voice | None:
        """The voice that a film or a shot names, if it is known here. No name is the usual voice."""
        [voice] = await self._voices.find([name.strip() or DEFAULT_VOICE])
        return voice

    async def voices_to_download(self, plan: FilmPlan) -> list[Voice]:
        """Those that speaking the film's free lines and stand-ins would download first."""
        names = {
            (role == "speech" and (shot.shot.voice or plan.film.voice).strip()) or DEFAULT_VOICE
            for shot in plan.shots
            for role, part in shot.parts.items()
            if role in ("speech", "stand-in") and part.is_free and part.is_missing
        }
        found = await self._voices.find(sorted(names)) if names else []
        return list({voice.id: voice for voice in found if voice and voice.to_download}.values())

    async def caution_on(self, plan: FilmPlan) -> str:
        """Why the finished film would not be cleared for commercial work, or nothing."""
        parts = (each.part for each in plan.parts_in(FilmScope()))
        assets = [*(file.asset for file in plan.source_files()), *(part.asset for part in parts)]
        unspoken = (shot for shot in plan.shots if "speech" in shot.parts and not shot.parts["speech"].asset)
        names = {shot.shot.voice or plan.film.voice or DEFAULT_VOICE for shot in unspoken}
        voices = await self._voices.find(sorted(names)) if names else []
        cautions = [*(asset.caution for asset in assets if asset), *map(caution_of, filter(None, voices))]
        return joined_cautions(cautions) or ""

    async def _asset(self, source: Path | str, report: Report) -> Asset:
        if isinstance(source, Path):
            return await self._assets.import_file(source, report=report)
        return await (self._assets.get(source) if is_asset_id(source) else self._assets.import_url(source))
