"""An asset's text: its own, or what was extracted from it. These methods block."""

import codecs
import dataclasses
import logging
from contextlib import suppress
from typing import NamedTuple

from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.library.derivatives import Derivatives
from mediastudio.library.integrity import Integrity
from mediastudio.library.records import AssetRecords
from mediastudio.library.stores import Stores
from mediastudio.media.info import PDF, WORD
from mediastudio.media.progress import Report, unreported

log = logging.getLogger(__name__)

INLINE_BYTES = 512 * 1024  # What may be attached to a conversation whole.
PREVIEW_BYTES = 8 * 1024  # What is shown beside a card.
PAGE_BYTES = 24_000

_LONGEST_CHARACTER = 4
_LASTING = ("no_text", "encrypted_file", "unreadable_file", "too_large")


class _NotText(StudioError):
    """Its type says text, and its bytes do not."""


class TextPage(NamedTuple):
    text: str
    next_offset: int | None


class Texts:
    def __init__(
        self, records: AssetRecords, stores: Stores, integrity: Integrity, derivatives: Derivatives
    ) -> None:
        self._records = records
        self._stores = stores
        self._derivatives = derivatives
        self._integrity = integrity

    def extract(self, asset: Asset, report: Report = unreported) -> Asset:
        """Gives a PDF or a Word file its Markdown. Failing to never fails the asset, whose note says why."""
        try:
            if asset.info.mime_type in (PDF, WORD):
                self.holder(asset, report)
        except (StudioError, OSError) as error:
            log.info("No text from %s: %s", asset.id, error)
            return dataclasses.replace(asset, note=self._records.get(asset.id).note)
        return asset

    def holder(self, asset: Asset, report: Report = unreported) -> Asset:
        """The asset itself if it is text, or else its Markdown, which is made if it is missing."""
        if asset.info.is_text:
            return asset
        if found := self._markdown(asset):
            return found
        if asset.note or asset.info.mime_type not in (PDF, WORD):
            raise StudioError("no_text", asset.note or f"{asset.filename} has no text.")
        try:
            return self._derivatives.create(asset, self._derivatives.offer_for(asset, "md"), {}, report)
        except StudioError as error:
            if error.code not in _LASTING:
                raise
            self._records.change(asset.id, note=error.message)
            raise StudioError("no_text", error.message) from error

    def inline(self, asset: Asset) -> str | None:
        """An asset's whole text, or else its Markdown. None if neither is text of up to `INLINE_BYTES`."""
        for holder in (self.holder(asset), self._markdown(asset)):
            if holder and holder.size <= INLINE_BYTES:
                with suppress(_NotText):
                    return self.page(holder, 0, INLINE_BYTES).text
        return None

    def preview(self, asset: Asset) -> TextPage:
        return self.page(asset, 0, PREVIEW_BYTES)

    def page(self, asset: Asset, offset: int = 0, size: int = PAGE_BYTES) -> TextPage:
        """At most `size` bytes of the text, ending on a whole character."""
        holder = self.holder(asset)
        if not 0 <= offset <= holder.size:
            raise StudioError("invalid_input", f"The text of {asset.filename} has no place {offset}.")
        self._integrity.require_whole(holder)
        with self._stores[holder.mode].open(holder.sha256) as file:
            if b"\0" in file.read(4096):  # A producer's word for its result's type is not proof.
                raise _NotText("no_text", f"{holder.filename} is not text.")
            file.seek(offset)
            content = file.read(max(size, _LONGEST_CHARACTER))  # Or a page might never get further.
        is_last = offset + len(content) >= holder.size
        decoder = codecs.getincrementaldecoder("utf-8" if offset else "utf-8-sig")("replace")
        text = decoder.decode(content, is_last)
        return TextPage(text, None if is_last else offset + len(content) - len(decoder.getstate()[0]))

    def _markdown(self, asset: Asset) -> Asset | None:
        made = self._records.derivatives_of(asset.id)
        return next((each for each in made if each.derivation and each.derivation.format == "md"), None)
