"""A model's card: what it is, and the person's own record with it."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu, QWidget, QWidgetAction

from mediastudio.backends.models import Model
from mediastudio.catalog.money import estimate_text, rate_text
from mediastudio.jobs.job import Job
from mediastudio.library.amounts import size_text
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.widgets.clickable import ClickableFrame
from mediastudio.ui.widgets.formatting import duration_text
from mediastudio.ui.widgets.labels import Label, WrappingLabel
from mediastudio.ui.widgets.layout import column, row
from mediastudio.ui.widgets.menus import new_menu, pop_below
from mediastudio.ui.widgets.thumbnail import Thumbnail

if TYPE_CHECKING:
    from mediastudio.jobs.history import ModelRecord

WIDTH = 340


async def show_model_card(
    anchor: QWidget, link: StudioLink, model: Model, open_job: Callable[[Job], None]
) -> None:
    record = await link.run(link.studio.jobs.record_of(model.id))
    menu = new_menu(anchor)
    card = QWidget()
    download = f" · about {size_text(model.to_download)} to download" if model.to_download else ""
    about = WrappingLabel(f"{model.id} · {rate_text(model.price)}{download}", "muted")
    layout = column(
        WrappingLabel(model.name, "heading"),
        about,
        WrappingLabel(model.description[:600], "small"),
        on=card,
        margins=12,
    )
    if record.runs:
        layout.addLayout(
            row(
                *(
                    column(Label(value, "heading"), Label(name, "muted"), spacing=0)
                    for name, value in _figures(model, record)
                )
            )
        )
        layout.addLayout(row(*(_tile(menu, link, job, open_job) for job in record.latest), None, spacing=2))
    else:
        layout.addWidget(WrappingLabel("You have not run this model yet.", "muted"))
    card.setFixedSize(WIDTH, layout.totalHeightForWidth(WIDTH))
    action = QWidgetAction(menu)
    action.setDefaultWidget(card)
    menu.addAction(action)
    pop_below(menu, anchor)


def _figures(model: Model, record: "ModelRecord") -> list[tuple[str, str]]:
    cost = "Unknown" if record.usual_credits is None else estimate_text(record.usual_credits)
    return [
        ("Your runs", f"{record.runs:,}"),
        ("Failed", f"{record.failures:,}"),
        ("Usual time", duration_text(record.usual_seconds) if record.usual_seconds else "Unknown"),
        ("Usual cost", "Free" if model.is_local else cost),
    ]


def _tile(menu: QMenu, link: StudioLink, job: Job, open_job: Callable[[Job], None]) -> ClickableFrame:
    tile = ClickableFrame()
    tile.setAccessibleName(job.assets[0].filename)
    thumbnail = Thumbnail(link, width=72, height=54)
    row(thumbnail, on=tile, margins=1)
    thumbnail.show_asset(job.assets[0])
    tile.opened.connect(functools.partial(open_job, job))
    tile.opened.connect(menu.close)
    return tile
