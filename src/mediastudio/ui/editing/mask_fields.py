"""Which picture of a form a mask field belongs to."""

from typing import NamedTuple

from mediastudio.catalog.fields import Field, Kind

# Among several pictures, these are the ones that get changed. The others guide or are references.
_MAIN_NAMES = ("inpaint_image_url", "image_url", "image_urls", "image")


class MaskTarget(NamedTuple):
    picture: Field
    holder: Field  # The object that has the picture field: the whole form, or a part of it.


def mask_target_of(mask: Field, root: Field) -> MaskTarget | None:
    """Finds the main picture in the nearest object around `mask`. None if `mask` is not a picture mask."""
    if mask.media != "image" or "mask" not in mask.name.lower():
        return None
    for holder in _around(mask, root) or ():
        pictures = [f for f in holder.children if f.file_media == "image" and "mask" not in f.name.lower()]
        if pictures and holder.kind is Kind.OBJECT:
            return MaskTarget(min(pictures, key=lambda picture: _rank(picture, mask)), holder)
    return None


def _around(inner: Field, outer: Field) -> list[Field] | None:
    """The fields that contain `inner`, from the innermost out, or None if `outer` does not contain it."""
    if inner is outer:
        return []
    for child in outer.children:
        if (found := _around(inner, child)) is not None:
            return [*found, outer]
    return None


def _rank(picture: Field, mask: Field) -> tuple[bool, int, bool]:
    # A shared prefix pairs fields such as reference_mask_urls and reference_image_urls.
    prefix = mask.name.lower().partition("mask")[0]
    place = _MAIN_NAMES.index(picture.name) if picture.name in _MAIN_NAMES else len(_MAIN_NAMES)
    return not (prefix and picture.name.lower().startswith(prefix)), place, not picture.required
