"""The geometry of a crop box, in whole pixels of the true picture."""

from typing import NamedTuple

Size = tuple[int, int]
# A handle of the box, across and down: -1 is the first edge, 1 the second and 0 neither.
Grip = tuple[int, int]


class _AxisDrag(NamedTuple):
    """One direction of a drag."""

    anchor: float
    share: float  # How much of the length lies before the anchor.
    length: float
    room: float


class CropBox(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @property
    def size(self) -> Size:
        return self.right - self.left, self.bottom - self.top

    def point(self, grip: Grip) -> tuple[float, float]:
        width, height = self.size
        return self.left + width * (grip[0] + 1) / 2, self.top + height * (grip[1] + 1) / 2

    def moved(self, across: float, down: float, bounds: Size) -> "CropBox":
        return _placed(self.left + across, self.top + down, *self.size, bounds)

    def shaped(self, ratio: float, bounds: Size) -> "CropBox":
        """The largest box with that `ratio`, centred as near to this one as the bounds allow."""
        width = min(bounds[0], bounds[1] * ratio)
        x, y = self.point((0, 0))
        return _placed(x - width / 2, y - width / ratio / 2, width, width / ratio, bounds)

    def dragged(self, grip: Grip, x: float, y: float, ratio: float | None, bounds: Size) -> "CropBox":
        """The box with the edges of `grip` moved to a point, while the opposite edges stay."""
        across = _axis_drag(self.left, self.right, grip=grip[0], to=x, limit=bounds[0])
        down = _axis_drag(self.top, self.bottom, grip=grip[1], to=y, limit=bounds[1])
        width = across.length
        height = down.length
        if ratio:
            wanted = max(width * abs(grip[0]), height * ratio * abs(grip[1]))
            width = min(wanted, across.room, down.room * ratio)
            height = width / ratio
        width = round(width)
        height = round(height)
        return _placed(
            across.anchor - width * across.share, down.anchor - height * down.share, width, height, bounds
        )


def _axis_drag(first: int, second: int, grip: int, to: float, limit: int) -> _AxisDrag:
    if not grip:
        return _AxisDrag(anchor=(first + second) / 2, share=0.5, length=second - first, room=limit)
    anchor = first if grip > 0 else second
    share, room = (1, anchor) if to < anchor else (0, limit - anchor)
    return _AxisDrag(anchor=anchor, share=share, length=min(abs(to - anchor), room), room=room)


def _placed(left: float, top: float, width: float, height: float, bounds: Size) -> CropBox:
    across = max(1, min(round(width), bounds[0]))
    down = max(1, min(round(height), bounds[1]))
    x = max(0, min(round(left), bounds[0] - across))
    y = max(0, min(round(top), bounds[1] - down))
    return CropBox(x, y, x + across, y + down)
