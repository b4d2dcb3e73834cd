"""Renaming a collection, which is a label on each of its assets."""

from mediastudio.library.marks import LONGEST_LABEL
from mediastudio.library.query import Query
from mediastudio.studio.studio import Studio
from mediastudio.ui.link import Link
from mediastudio.ui.widgets.dialogs import ask_text, confirm
from mediastudio.ui.widgets.tasks import Tasks


async def rename_collection(tasks: Tasks, link: Link, old: str) -> str:
    """Returns the new name, or nothing if the person leaves it as it is."""
    typed = await ask_text(tasks, "Rename the collection", "Name", old, "Rename", LONGEST_LABEL)
    if not typed or typed == old:
        return ""
    known = await link.run(link.studio.curation.spelling("collection", typed))
    if known != old and known in (await link.run(link.studio.browsing.facets())).collections:
        warning = f"There is a collection “{known}” already. The assets of “{old}” would join it."
        if not await confirm(tasks, "Merge the collections?", warning, "Merge"):
            return ""
    return await link.run(_relabel(link.studio, old, typed))


async def _relabel(studio: Studio, old: str, new: str) -> str:
    curation, browsing, ids = studio.curation, studio.browsing, list[str]()
    for trashed in (False, True):
        listing = await browsing.listing(Query(collection=old, trashed=trashed), grouped=False)
        ids += await browsing.ids_of(listing.numbers.tolist())
    # The new label goes on first, so that a crash loses nothing. But a label keeps its first spelling,
    # so for a change of case alone the old one has to be gone.
    if await curation.spelling("collection", new) == old:
        await curation.unlabel(ids, "collection", old)
        await curation.label(ids, "collection", new)
    else:
        await curation.label(ids, "collection", new)
        await curation.unlabel(ids, "collection", old)
    return await curation.spelling("collection", new)
