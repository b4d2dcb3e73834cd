"""Asking for a collection's new name."""

from mediastudio.library.labels import LONGEST_LABEL
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.widgets.dialogs import ask_text, confirm
from mediastudio.ui.widgets.tasks import Tasks


async def rename_collection(tasks: Tasks, link: StudioLink, old: str) -> str:
    """Returns the new name, or nothing if the person leaves it as it is."""
    typed = await ask_text(tasks, "Rename the collection", "Name", old, "Rename", LONGEST_LABEL)
    if not typed or typed == old:
        return ""
    known = await link.run(link.studio.curation.spelling("collection", typed))
    if known != old and known in (await link.run(link.studio.browsing.facets())).collections:
        warning = f"There is a collection “{known}” already. The assets of “{old}” would join it."
        if not await confirm(tasks, "Merge the collections?", warning, "Merge"):
            return ""
    return await link.run(link.studio.curation.rename_collection(old, typed))
