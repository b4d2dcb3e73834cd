"""Operations on captions: the saved style, and what a transcript's captions are."""

import asyncio
from collections.abc import Sequence
from typing import Any

from mediastudio.store.notes import Notes
from mediastudio.studio.events import CaptionStyleChanged, Events
from mediastudio.timeline.caption_style import (
    STYLE_NOTE,
    USUAL_STYLE,
    saved_style,
    style_as_json,
    style_from_json,
)
from mediastudio.timeline.model import Caption, CaptionStyle
from mediastudio.transcripts.captions import transcript_captions
from mediastudio.transcripts.cues import USUAL_LAYOUT, Layout
from mediastudio.transcripts.transcript import Transcript


class Captions:
    def __init__(self, notes: Notes, events: Events) -> None:
        self._notes = notes
        self._events = events

    async def style(self, unsaved: CaptionStyle = USUAL_STYLE) -> CaptionStyle:
        """The saved style, which captions have unless they are given another, or else `unsaved`."""
        return saved_style(await asyncio.to_thread(self._notes.get, STYLE_NOTE), unsaved)

    async def save_style(self, style: CaptionStyle) -> None:
        checked = style_from_json(style_as_json(style))
        await asyncio.to_thread(self._notes.set, STYLE_NOTE, style_as_json(checked))
        self._events.send(CaptionStyleChanged(checked))

    async def of_transcript(self, transcript: Transcript, layout: Layout = USUAL_LAYOUT) -> list[Caption]:
        """The captions that burning it in would draw, with the time of each word."""
        return await asyncio.to_thread(transcript_captions, transcript, layout)


def caption_rows(captions: Sequence[Caption]) -> list[list[Any]]:
    """Captions as the task kind `burn-captions` takes them."""
    return [
        [each.start, each.end, each.text, [[word.start, word.end, word.text] for word in each.words]]
        for each in captions
    ]
