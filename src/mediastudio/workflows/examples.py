"""The workflows that ship with the studio. Each runs on this computer for nothing, and has sample rows."""

import copy
import dataclasses
from collections.abc import Sequence

from mediastudio.workflows.document import Json, read_workflow
from mediastudio.workflows.tables import numbered_table
from mediastudio.workflows.workflow import Sheet

_TITLE_CARD = "local/image/title-card"
_PIPER = "local/speech/piper"

_PRODUCT_CLIPS = {
    "name": "Product clips",
    "description": "A narrated clip for each product, from its name and tagline. It downloads one voice.",
    "inputs": {"voice": "john"},
    "steps": [
        {"id": "card", "model": _TITLE_CARD, "input": {"text": "{name}", "subtitle": "{tagline}"}},
        {"id": "speech", "model": _PIPER, "input": {"text": "{name}. {tagline}.", "voice_id": "{voice}"}},
        {
            "id": "clip",
            "model": "local/video/pan-zoom",
            "input": {"image_url": "{card}", "audio_url": "{speech}"},
        },
    ],
    "save": {"clip": "{name}"},
}
_PRODUCTS = [
    ("name", "tagline"),
    ("Cove kettle", "Boils before you find a cup"),
    ("Heath blanket", "Warm on the coldest porch"),
    ("Ridge flask", "Hot from dawn to the summit"),
]

_CARD_TEXT = {"text": "{event}", "subtitle": "{when}", "palette": "{palette}"}
_EVENT_POSTERS = {
    "name": "Event posters",
    "description": "Each event as a square post, a tall story and a small JPEG banner. It downloads nothing.",
    "inputs": {"palette": "dusk"},
    "steps": [
        {"id": "post", "model": _TITLE_CARD, "input": _CARD_TEXT | {"aspect_ratio": "1:1"}},
        {"id": "story", "model": _TITLE_CARD, "input": _CARD_TEXT | {"aspect_ratio": "9:16"}},
        {"id": "wide", "model": _TITLE_CARD, "input": _CARD_TEXT},
        {
            "id": "banner",
            "task": "convert",
            "input": {"file": "{wide}", "format": "jpg", "options": {"width": 1200}},
        },
    ],
    "save": {"post": "{event}/post", "story": "{event}/story", "banner": "{event}/banner"},
}
_EVENTS = [
    ("event", "when", "palette"),
    ("Night market", "Friday from 6 pm", "ember"),
    ("Seed swap", "Saturday at 10 am", "forest"),
    ("Harbour swim", "Sunday at sunrise", "ocean"),
]

_SPOKEN_TIPS = {
    "name": "Spoken tips",
    "description": "Each tip read aloud, as a captioned waveform video and an MP3. It downloads one voice.",
    "inputs": {"voice": "john"},
    "steps": [
        {"id": "speech", "model": _PIPER, "input": {"text": "{tip}", "voice_id": "{voice}"}},
        {
            "id": "video",
            "model": "local/video/audiogram",
            "input": {"audio_url": "{speech}", "title": "{title}", "captions": "{tip}", "resolution": "720p"},
        },
        {"id": "mp3", "task": "convert", "input": {"file": "{speech}", "format": "mp3"}},
    ],
    "save": {"video": "{title}", "mp3": "{title}"},
}
_TIPS = [
    ("title", "tip"),
    ("Quiet rooms", "Record among coats and curtains. Soft things soak up the echo."),
    ("Window light", "Face a window, and turn the ceiling lamp off."),
    ("Steady shots", "Hold each shot for ten seconds. You can always cut it shorter."),
]


def example_sheets() -> list[Sheet]:
    return [
        _sheet(_PRODUCT_CLIPS, _PRODUCTS),
        event_posters(),
        _sheet(_SPOKEN_TIPS, _TIPS),
    ]


def event_posters() -> Sheet:
    return _sheet(_EVENT_POSTERS, _EVENTS)


def _sheet(document: Json, lines: Sequence[Sequence[str]]) -> Sheet:
    table = dataclasses.replace(numbered_table(lines[0], lines[1:]), source="Sample")
    return Sheet(read_workflow(copy.deepcopy(document)), table)
