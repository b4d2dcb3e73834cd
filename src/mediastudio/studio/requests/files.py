"""The files that a person names: by an asset's id, a link, a path or a place in Drive."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset, is_asset_id
from mediastudio.library.query import Query
from mediastudio.studio.batch import Outcome, Progress, for_each, unwatched

if TYPE_CHECKING:
    from mediastudio.library.framing import Framing
    from mediastudio.studio.library.conversions import Reframed
    from mediastudio.studio.studio import Studio

ASSET_KINDS = ("image", "video", "audio", "document")

_LINK = re.compile("https?://", re.IGNORECASE)


async def asset_named(studio: "Studio", name: str, backend: str = "local") -> Asset:
    """A link's or a path's file comes into the library.

    For the hosted backend, a name that is no file on this computer is looked for in Drive.
    """
    from mediastudio.studio.hosted.drive_files import may_be_in_drive

    if is_asset_id(name):
        return await studio.assets.get(name)
    if backend == "hosted" and may_be_in_drive(name) and not os.path.lexists(name):
        return await studio.drive_files.import_file(name)
    if _LINK.match(name):
        return await studio.assets.import_url(name)
    return await studio.assets.import_file(Path(name).expanduser())


async def import_sources(
    studio: "Studio",
    sources: Sequence[str],
    tags: Sequence[str] = (),
    collection: str | None = None,
    progress: Progress = unwatched,
) -> Outcome[Asset]:
    """Each source is a file, a folder or a link. One that fails does not stop the rest."""
    labels: list[tuple[Literal["tag", "collection"], str]] = [("tag", tag) for tag in tags]
    if collection:
        labels.append(("collection", collection))
    for kind, name in labels:
        await studio.curation.spelling(kind, name)  # This refuses a bad name before the work.
    links = [(source, source) for source in sources if _LINK.match(source)]
    paths = [Path(source).expanduser() for source in sources if not _LINK.match(source)]
    files = await studio.assets.import_paths(paths, progress)
    fetched = await for_each(links, lambda link, _report: studio.assets.import_url(link), progress)
    imported = files.done + fetched.done
    for kind, name in labels:
        await studio.curation.label([asset.id for asset in imported], kind, name)
    return Outcome(done=imported, failures=files.failures + fetched.failures)


async def reframe_files(
    studio: "Studio", names: Sequence[str], framing: "Framing", progress: Progress = unwatched
) -> "Reframed":
    """Each name is an asset's id, a file, a folder or a link. One that fails does not stop the rest."""
    framing.check()
    imported = await import_sources(
        studio, [name for name in names if not is_asset_id(name)], progress=progress
    )
    asset_ids = [*filter(is_asset_id, names), *(asset.id for asset in imported.done)]
    reframed = await studio.conversions.reframe_all(asset_ids, framing, progress)
    return reframed._replace(failures=imported.failures + reframed.failures)


async def find_assets(studio: "Studio", query: Query, limit: int) -> list[Asset]:
    """The query's tag and collection may be in any letter case."""
    if query.tag:
        query = query._replace(tag=await studio.curation.spelling("tag", query.tag))
    if query.collection:
        query = query._replace(collection=await studio.curation.spelling("collection", query.collection))
    return await studio.browsing.find(query, limit)


def names_folder(output: str) -> bool:
    """Whether a place to save in is a folder: one that exists, or a name that ends with a slash."""
    return output.endswith(("/", os.sep)) or Path(output).expanduser().is_dir()


def check_writable(folder: Path) -> None:
    """Refuses now what would otherwise fail after the work is done and paid for."""
    nearest = next(place for place in (folder, *folder.parents) if place.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise StudioError("file_error", f"Cannot write in {nearest}: it is not a folder, or is read-only.")
