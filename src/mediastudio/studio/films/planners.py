"""Building a film's planner for whoever asks."""

import functools
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from mediastudio.backends.models import Voice
from mediastudio.errors import StudioError
from mediastudio.films.parts import PartFinder
from mediastudio.films.planner import FilmPlanner
from mediastudio.jobs.task_kind import TaskKinds
from mediastudio.library.asset import PERSON, Asset, is_asset_id
from mediastudio.library.records import AssetRecords
from mediastudio.runs.takes import Takes
from mediastudio.store.database import Database
from mediastudio.store.documents import Documents
from mediastudio.studio.looks.saved_palettes import SavedPalettes
from mediastudio.workflows.source_files import FindAsset, SourceFiles

if TYPE_CHECKING:
    from mediastudio.studio.voices.operations import Voices


class FilmPlanners:
    def __init__(
        self,
        database: Database,
        records: AssetRecords,
        kinds: TaskKinds,
        takes: Takes,
        voices: Callable[[], "Voices"],
    ) -> None:
        self._database = database
        self._records = records
        self._kinds = kinds
        self._takes = takes
        self._voices = voices

    def new(
        self, requester: str, find: FindAsset | None, awaited: Mapping[str, Any] | None = None
    ) -> FilmPlanner:
        files = SourceFiles(self._records, Documents(self._database, f"fetched_link:{requester}"), find)
        return FilmPlanner(
            parts=PartFinder(self._kinds, self._takes, files, requester),
            find_voice=self._voice,
            awaited=awaited,
            resolve_palette=SavedPalettes(self._database).resolved,
        )

    def for_step(self, requester: str, awaited: Mapping[str, Any]) -> FilmPlanner:
        """A workflow has brought its files into the library already, so this one reads no path."""
        return self.new(requester, functools.partial(self._asset_for, requester), awaited)

    async def _asset_for(self, requester: str, name: str) -> Asset:
        asset = self._records.get(name) if is_asset_id(name) else None
        if asset is None or (asset.temporary and requester not in (PERSON, asset.owner)):
            raise StudioError("file_not_found", f"{name[:200]} is no file from the library.")
        return asset

    async def _voice(self, name: str) -> Voice | None:
        [voice] = await self._voices().look_up([name])
        return voice
