"""Operations on captions: the saved style, and what a transcript's captions are."""

import asyncio
from contextlib import suppress

from mediastudio.errors import StudioError
from mediastudio.store.notes import Notes
from mediastudio.studio.events import CaptionStyleChanged, Events
from mediastudio.timeline.caption_style import USUAL_STYLE, style_as_json, style_from_json
from mediastudio.timeline.model import Caption, CaptionStyle
from mediastudio.transcripts.captions import transcript_captions
from mediastudio.transcripts.cues import USUAL_LAYOUT, Layout
from mediastudio.transcripts.transcript import Transcript

_STYLE_NOTE = "caption_style"


class Captions:
    def __init__(self, notes: Notes, events: Events) -> None:
        self._notes = notes
        self._events = events

    async def style(self) -> CaptionStyle:
        """The saved style, which captions have unless they are given another."""
        saved = await asyncio.to_thread(self._notes.get, _STYLE_NOTE, {})
        with suppress(StudioError):  # A later version's backup may hold a style that this one cannot draw.
            return style_from_json(saved)
        return USUAL_STYLE

    async def save_style(self, style: CaptionStyle) -> None:
        checked = style_from_json(style_as_json(style))
        await asyncio.to_thread(self._notes.set, _STYLE_NOTE, style_as_json(checked))
        self._events.send(CaptionStyleChanged(checked))

    async def of_transcript(self, transcript: Transcript, layout: Layout = USUAL_LAYOUT) -> list[Caption]:
        """The captions that burning it in would draw, with the time of each word."""
        return await asyncio.to_thread(transcript_captions, transcript, layout)
