"""Operations that keep scripts and auditions, and read scripts from files."""

import asyncio
import dataclasses
import time
from pathlib import Path
from typing import TYPE_CHECKING

from mediastudio.errors import StudioError
from mediastudio.jobs.job import new_id
from mediastudio.jobs.records import JobRecords
from mediastudio.media.info import SVG
from mediastudio.store.database import Database
from mediastudio.store.documents import Documents
from mediastudio.studio.library.assets import Assets
from mediastudio.voices.audition import Audition
from mediastudio.voices.plan import KEY_PREFIX
from mediastudio.voices.script import Script

if TYPE_CHECKING:
    from mediastudio.voices.documents.document import Cover
    from mediastudio.voices.importing import ScriptFile

_PRESENT = "present"


class Scripts:
    def __init__(self, database: Database, assets: Assets, records: JobRecords) -> None:
        self._records = records
        self._assets = assets
        self._scripts = Documents(database, "script")
        self._auditions = Documents(database, "audition")
        self._saving = asyncio.Lock()  # Or an older save could overtake a newer one.

    async def all(self) -> list[Script]:
        """Every script, the latest changed first."""
        return await asyncio.to_thread(lambda: [*map(Script.from_json, self._scripts.all().values())])

    async def get(self, script_id: str) -> Script | None:
        body = await asyncio.to_thread(self._scripts.get, script_id)
        return Script.from_json(body) if body else None

    async def save(self, script: Script) -> None:
        async with self._saving:
            await asyncio.to_thread(self._scripts.put, script.id, script.as_json(), script.cover or None)

    async def delete(self, script_id: str) -> None:
        """Deletes a script. Its takes stay in the library."""
        async with self._saving:
            self._scripts.delete(script_id)

    async def read(self, path: Path, *, quoted_speech: bool = True) -> Script:
        """A new script from a file, not yet saved, and with no voices. Its cover enters the library.

        Without `quoted_speech`, a quotation stays in its paragraph's line.
        """
        read = await asyncio.to_thread(self._read, path, quoted_speech)
        title = read.title or path.stem
        return Script(
            id=new_id("script"),
            title=title,
            lines=tuple(read.lines),
            author=read.author,
            cover=await self._cover_id(read.cover, title) if read.cover else "",
        )

    def _read(self, path: Path, quoted_speech: bool) -> "ScriptFile":
        from mediastudio.voices.importing import read_script_file
        from mediastudio.voices.quoted_speech import with_quoted_speech

        read = read_script_file(path)
        if not (quoted_speech and read.is_document):
            return read
        return read._replace(lines=with_quoted_speech(read.lines, self._records.hosted_prompts(KEY_PREFIX)))

    async def _cover_id(self, cover: "Cover", title: str) -> str:
        """A book whose cover is no picture is still worth reading."""
        name = f"{title[:80].replace('/', ' ')} cover{cover.suffix}"
        try:
            asset = await self._assets.import_bytes(cover.content, name)
        except StudioError:
            return ""
        return asset.id if asset.kind == "image" and asset.info.mime_type != SVG else ""

    async def audition(self) -> Audition:
        """The audition that the person is working on."""
        return Audition.from_json(body) if (body := self._auditions.get(_PRESENT)) else Audition()

    async def save_audition(self, audition: Audition) -> None:
        self._auditions.put(_PRESENT, dataclasses.asdict(audition))

    async def keep_audition(self, audition: Audition) -> None:
        """Keeps an audition for later, in place of one with the same phrase and voices."""
        kept = dataclasses.replace(audition, is_hidden=False, kept_at=time.time())
        self._auditions.put(_name_of(kept), dataclasses.asdict(kept))

    async def kept_auditions(self) -> list[Audition]:
        return [Audition.from_json(body) for name, body in self._auditions.all().items() if name != _PRESENT]


def _name_of(audition: Audition) -> str:
    return repr((audition.phrase, sorted(audition.voice_ids), audition.hosted_model))
