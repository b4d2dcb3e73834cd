"""Operations that make an asset from others: derivatives, quick edits and joins."""

import asyncio
import dataclasses
from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import Any, NamedTuple

from mediastudio.jobs.quote import Quote, ReusePolicy
from mediastudio.library.amounts import counted, first_few
from mediastudio.library.asset import PERSON, Asset
from mediastudio.library.derivatives import Offer
from mediastudio.library.framing import Framing, NotFramed
from mediastudio.library.library import Library
from mediastudio.library.producers import BUILT_IN_NAME
from mediastudio.media.progress import Report, unreported
from mediastudio.studio.batch import Failure, Outcome, Progress, unwatched
from mediastudio.studio.events import Events, LibraryChanged
from mediastudio.studio.free_work import FreeWork


class Reframed(NamedTuple):
    done: list[Asset]
    skipped: list[Failure]  # These fit already, or are no pictures or videos.
    failures: list[Failure]

    @property
    def outcome(self) -> Outcome[Asset]:
        return Outcome(self.done, self.failures)

    @property
    def sentence(self) -> str:
        """What was made, and what was skipped and why."""
        sentences = [f"Made {counted(len(self.done), 'file')}." if self.done else "Made nothing."]
        for code, reason in (
            ("nothing_to_do", "already that shape and size"),
            ("unsupported_type", "cannot be cropped or resized"),
        ):
            if names := [each.name for each in self.skipped if each.error.code == code]:
                sentences.append(f"Skipped {len(names):,} ({reason}): {first_few(names, 3)}.")
        return " ".join(sentences)


class Conversions:
    def __init__(self, library: Library, work: FreeWork, events: Events) -> None:
        self._work = work
        self._records = library.records
        self._derivatives = library.derivatives
        self._edits = library.edits
        self._plugins = library.plugins
        self._events = events

    async def derivatives(self, asset: Asset) -> list[Asset]:
        return self._records.derivatives_of(asset.id)

    async def offers(self, asset: Asset) -> list[Offer]:
        return await asyncio.to_thread(self._derivatives.offers, asset)

    async def offers_for_any(self, assets: Sequence[Asset]) -> list[Offer]:
        """The offers for a menu: whatever any of the assets converts to, except the format that it has."""
        found: dict[tuple[str, str], Offer] = {}
        one_of_each_type = {(each.info.mime_type, PurePath(each.filename).suffix): each for each in assets}
        for asset in one_of_each_type.values():
            for offer in await self.offers(asset):
                if (
                    not asset.filename.lower().endswith(f".{offer.key.format}")
                    or offer.key.plugin != BUILT_IN_NAME
                ):
                    found.setdefault((offer.key.plugin, offer.name), offer)
        return list(found.values())

    async def plugin_failures(self) -> list[str]:
        return await asyncio.to_thread(self._plugins.failures)

    async def convert(
        self,
        asset_id: str,
        format: str,
        options: Mapping[str, Any] | None = None,
        *,
        plugin: str = "",
        operation: str = "",
        report: Report = unreported,
        maker: str = PERSON,
        fresh: bool = True,
    ) -> Asset:
        """Makes a derivative. `plugin` and `operation` choose among several producers of one format.

        Unless `fresh`, one that its maker made in the same way is returned as it is.
        """
        quote = await self._quote(asset_id, format, options, plugin, operation)
        quote = quote if fresh else dataclasses.replace(quote, reuse=ReusePolicy.ANY)
        return (await self._work.do(quote, report, requester=maker)).assets[0]

    async def convert_all(
        self,
        asset_ids: Sequence[str],
        format: str,
        progress: Progress = unwatched,
        *,
        plugin: str = "",
        operation: str = "",
    ) -> Outcome[Asset]:
        async def quote(asset_id: str) -> Quote:
            return await self._quote(asset_id, format, None, plugin, operation)

        named = await asyncio.to_thread(self._records.names_of, asset_ids)
        jobs, failures = await self._work.do_each(named, quote, progress)
        return Outcome([asset for job in jobs for asset in job.assets], failures)

    async def edit(
        self, asset: Asset, name: str, options: Mapping[str, Any], report: Report = unreported
    ) -> Asset:
        """Makes a new asset by a quick edit. `name` is `crop`, `trim`, `frame` or `sound`."""
        quote = await self._work.quote("edit", {"asset": asset.id, "edit": name, "options": dict(options)})
        return (await self._work.do(quote, report)).assets[0]

    async def reframe_all(
        self, asset_ids: Sequence[str], framing: Framing, progress: Progress = unwatched
    ) -> Reframed:
        """Crops or resizes each asset into a new one. If it is canceled, those already made stay."""
        framing.check()

        async def quote(asset_id: str) -> Quote:
            options = framing.options_for(self._records.get(asset_id))
            return await self._work.quote("edit", {"asset": asset_id, "edit": "crop", "options": options})

        named = await asyncio.to_thread(self._records.names_of, list(dict.fromkeys(asset_ids)))
        jobs, troubles = await self._work.do_each(named, quote, progress)
        return Reframed(
            done=[asset for job in jobs for asset in job.assets],
            skipped=[each for each in troubles if isinstance(each.error, NotFramed)],
            failures=[each for each in troubles if not isinstance(each.error, NotFramed)],
        )

    async def join(self, asset_ids: Sequence[str], report: Report = unreported) -> Asset:
        """Makes a new asset of videos, or of sounds, in the order given."""
        quote = await self._work.quote("join", {"assets": list(asset_ids)})
        return (await self._work.do(quote, report)).assets[0]

    async def add_mask(self, asset: Asset, png: bytes) -> Asset:
        mask = await asyncio.to_thread(self._edits.add_mask, asset, png)
        self._events.send(LibraryChanged())
        return mask

    async def _quote(
        self, asset_id: str, format: str, options: Mapping[str, Any] | None, plugin: str, operation: str
    ) -> Quote:
        producer = {"format": format, "plugin": plugin, "operation": operation}
        return await self._work.quote(
            "convert", {"asset": asset_id, "options": dict(options or {}), **producer}
        )
