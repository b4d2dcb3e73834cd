"""The operation that saves a spoken script as a finished recording."""

import functools
import itertools
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mediastudio.library.asset import Asset, joined_cautions
from mediastudio.library.disk import write_whole
from mediastudio.library.library import Library
from mediastudio.library.names import clean_name
from mediastudio.library.shelf import Staged
from mediastudio.media.probe import probe
from mediastudio.media.progress import Report, in_thread, part_of, unreported
from mediastudio.studio.events import Events, LibraryChanged
from mediastudio.voices.finish import Finish, takes_of
from mediastudio.voices.mixdown import Mixdown, Part
from mediastudio.voices.plan import Plan
from mediastudio.voices.script import Line, Script
from mediastudio.voices.subtitles import subtitle_text, subtitles_of


class Exported(NamedTuple):
    paths: list[Path]
    loudness: float  # Of the mix, as measured.
    caution: str | None
    assets: list[Asset]  # If it was also added to the library.


class ScriptExports:
    def __init__(self, library: Library, scratch: Path, events: Events) -> None:
        self._library, self._scratch, self._events = library, scratch, events

    async def save(
        self, script: Script, plan: Plan, target: Path, finish: Finish, report: Report = unreported
    ) -> Exported:
        """Tracks and subtitles go beside `target`, and are named after it."""
        finish.check(target)
        exported = await in_thread(
            functools.partial(self._save, script, takes_of(script, plan), target, finish), report
        )
        if exported.assets:
            self._events.send(LibraryChanged())
        return exported

    def _save(
        self,
        script: Script,
        takes: Sequence[tuple[Line, Asset]],
        target: Path,
        finish: Finish,
        report: Report,
    ) -> Exported:
        path_of = self._library.files.path
        parts = [
            Part(line.speaker, line.text, path_of(take), script.pause_after(line)) for line, take in takes
        ]
        mixdown = Mixdown(parts, finish.loudness, part_of(report, 2))
        endings = _endings(
            [*dict.fromkeys(part.speaker for part in parts)] if finish.tracks else [], target.suffix
        )
        extra = [f".{finish.subtitles}"] if finish.subtitles else []
        stem = target.stem if finish.replaces else _free_stem(target, [*endings.values(), *extra])
        paths, assets = [], []
        for done, (speaker, ending) in enumerate(endings.items()):
            caution = joined_cautions(take.caution for line, take in takes if speaker in (None, line.speaker))
            writing = part_of(part_of(report, 2, 1), len(endings), done)
            write = functools.partial(mixdown.write, speaker=speaker, comment=caution or "", report=writing)
            paths.append(write_whole(target.with_name(stem + ending), write))
            assets += [self._shelve(paths[-1], caution)] if finish.to_library else []
        for ending in extra:
            text = subtitle_text([*subtitles_of(mixdown)], finish.subtitles)
            write_text = functools.partial(Path.write_text, data=text, encoding="utf-8")
            paths.append(write_whole(target.with_name(stem + ending), write_text))
        return Exported(paths, mixdown.loudness, joined_cautions(take.caution for _, take in takes), assets)

    def _shelve(self, path: Path, caution: str | None) -> Asset:
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            copy = Path(shutil.copy(path, folder))
            return self._library.shelf.add(Staged.of(copy, path.name, probe(copy)), caution=caution)


def _endings(speakers: Sequence[str], suffix: str) -> dict[str | None, str]:
    """What follows the stem in each track's name. The numbers keep apart names that clean up alike."""
    named = {
        name: clean_name(f"{n}-{name[:40].replace('/', '-')}{suffix}", "")
        for n, name in enumerate(speakers, 1)
    }
    return {speaker: f"-{name}" for speaker, name in named.items()} or {None: suffix}


def _free_stem(target: Path, endings: Sequence[str]) -> str:
    """One number for all the files, so that they still belong together."""
    stems = (f"{target.stem}-{number}" if number > 1 else target.stem for number in itertools.count(1))
    return next(stem for stem in stems if not any(target.with_name(stem + end).exists() for end in endings))
