"""What the transcript's player can play: the whole recording or its edit, each with its clock."""

import asyncio
import dataclasses
import math
from typing import NamedTuple

from mediastudio.library.asset import Asset
from mediastudio.timeline.model import Timeline
from mediastudio.transcripts.cutting import struck_places
from mediastudio.transcripts.edit_clock import EditClock, after_cuts
from mediastudio.transcripts.transcript import Transcript
from mediastudio.ui.players.loading import load_timeline
from mediastudio.ui.studio_link import StudioLink

RECORDING_CLOCK = EditClock([(0, math.inf)])


class Playable(NamedTuple):
    timeline: Timeline
    clock: EditClock = RECORDING_CLOCK
    skipped_words: frozenset[int] = frozenset()

    @property
    def is_edit(self) -> bool:
        return self.clock is not RECORDING_CLOCK


def are_in_step(one: EditClock, other: EditClock) -> bool:
    return one.lead == other.lead and one.kept == other.kept


async def load_recording(link: StudioLink, asset: Asset, transcript: Transcript) -> Playable:
    path = await link.run(link.studio.assets.reading_path(asset))
    return Playable(await load_timeline(path, transcript.language))


async def load_edit(link: StudioLink, asset: Asset, transcript: Transcript) -> Playable:
    timeline, clock = await link.run(link.studio.cuts.assemble(asset, transcript))
    return Playable(timeline, clock, frozenset(await asyncio.to_thread(struck_places, transcript)))


async def with_captions(link: StudioLink, playable: Playable, transcript: Transcript) -> Playable:
    """A video gets the captions that burning them in would draw."""
    if playable.is_edit:
        transcript = await asyncio.to_thread(after_cuts, transcript, playable.clock)
    timeline = dataclasses.replace(
        playable.timeline,
        captions=tuple(await link.run(link.studio.captions.of_transcript(transcript))),
        caption_style=await link.run(link.studio.captions.style()),
    )
    return playable._replace(timeline=timeline)


def with_captions_of(playable: Playable, earlier: Playable | None) -> Playable:
    """The earlier captions stand in until new ones are worked out, if their times still hold."""
    if earlier is None or not are_in_step(playable.clock, earlier.clock):
        return playable
    timeline = dataclasses.replace(
        playable.timeline,
        captions=earlier.timeline.captions,
        caption_style=earlier.timeline.caption_style,
    )
    return playable._replace(timeline=timeline)
