"""The menu of auditions that were kept."""

import functools
import time
from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.widgets.dialogs import new_menu, pop_below
from mediastudio.ui.widgets.formatting import ago
from mediastudio.ui.widgets.labels import menu_text
from mediastudio.voices.audition import Audition

MOST_LISTED = 30


async def offer_kept(link: StudioLink, anchor: QWidget, on_chosen: Callable[[Audition], None]) -> None:
    kept = (await link.run(link.studio.scripts.kept_auditions()))[:MOST_LISTED]
    winners = await link.run(link.studio.voices.find([each.ranking()[0] for each in kept]))
    menu = new_menu(anchor)
    for each, best in zip(kept, winners, strict=True):
        words = f"{best.name if best else 'A missing voice'} of {len(each.voice_ids)} · {each.phrase}"
        when = ago(time.time() - (each.kept_at or 0))
        menu.addAction(f"{menu_text(words, 60)}\t{when}", functools.partial(on_chosen, each))
    if not kept:
        menu.addAction("Rate the voices and press Keep, and the result stays here.").setEnabled(False)
    pop_below(menu, anchor)
