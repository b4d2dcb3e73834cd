"""The lineage as a small graph, from the oldest source at the top to what was made from the asset."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from mediastudio.library.asset import Asset
from mediastudio.library.lineage import Lineage
from mediastudio.ui.library.asset_text import origin_text
from mediastudio.ui.library.asset_tile import AssetTile
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.theme.theme import colour
from mediastudio.ui.widgets.labels import Label
from mediastudio.ui.widgets.layout import column, restyle, row

WIDEST = 4  # The most nodes that are shown in one generation.
DEEPEST = 3  # The generations that are shown each way. Opening a node shows what is beyond.


class LineageGraph(QWidget):
    def __init__(self, link: StudioLink, lineage: Lineage, on_open: Callable[[Asset], object]) -> None:
        super().__init__()
        self.nodes: dict[str, AssetTile] = {}
        self._edges = lineage.edges
        layout = column(on=self, spacing=18)
        for depth, generation in lineage.generations.items():
            if abs(depth) <= DEEPEST:
                shown = generation if len(generation) <= WIDEST else generation[1 - WIDEST :]
                tiles = [self._node(link, asset, depth == 0, on_open) for asset in shown]
                more = [Label(f"+{len(generation) - len(shown)}", "muted")] if shown != generation else []
                layout.addLayout(row(None, *tiles, *more, None, spacing=2))
            elif abs(depth) == DEEPEST + 1:
                beyond = Label("And earlier steps" if depth < 0 else "And later steps", "muted")
                layout.addWidget(beyond, 0, Qt.AlignmentFlag.AlignHCenter)

    def _node(
        self, link: StudioLink, asset: Asset, is_own: bool, on_open: Callable[[Asset], object]
    ) -> AssetTile:
        caption = "In trash" if asset.trashed_at else origin_text(asset)
        self.nodes[asset.id] = node = AssetTile(link, asset, caption, on_open, width=56)
        restyle(node, "chosen", is_own)
        return node

    def paintEvent(self, event: QPaintEvent) -> None:
        path = QPainterPath()
        for source, made in self._edges:
            if source in self.nodes and made in self.nodes:
                above, below = (self.nodes[end].geometry().toRectF() for end in (source, made))
                start = QPointF(above.center().x(), above.bottom())
                end = QPointF(below.center().x(), below.top())
                path.moveTo(start)
                path.cubicTo(start + QPointF(0, 12), end - QPointF(0, 12), end)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.strokePath(path, QPen(colour("muted"), 1.2))
