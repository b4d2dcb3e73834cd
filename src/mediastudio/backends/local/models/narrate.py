"""`local/video/narrate`: a video with narration laid over it, and captions drawn into it."""

from pathlib import Path

from mediastudio.backends.local.drawing.appearance import CAPTION_STYLE_FIELD, CAPTIONS_FIELD
from mediastudio.backends.local.extending import (
    LocalModel,
    Report,
    Values,
    choice_field,
    file_field,
    number_field,
)
from mediastudio.errors import StudioError

FIELDS = {
    "video_url": file_field("Video", "It lasts at least as long as the narration.", media="video"),
    "audio_url": file_field("Narration", "Speech or music, from the start of the video.", media="audio"),
    "captions": CAPTIONS_FIELD,
    "caption_style": CAPTION_STYLE_FIELD,
    "when_shorter": choice_field(
        "If the video is shorter", "Hold keeps its last frame.", options=["hold", "loop"]
    ),
    "background": number_field(
        "The video's own sound",
        "How loud it is under the narration.",
        minimum=0,
        maximum=1,
        default=0.25,
        ui={"field": "percent"},
    ),
}


def run(values: Values, folder: Path, report: Report) -> list[Path]:
    from mediastudio.backends.local.drawing.captions import chosen_style
    from mediastudio.backends.local.drawing.narration import captioned_timeline, narrated_timeline
    from mediastudio.backends.local.drawing.rendering import render_result

    video = Path(values["video_url"])
    caption_text = values["captions"] or ""
    style = chosen_style(values, usual_look="boxed")
    if values["audio_url"]:
        timeline = narrated_timeline(
            video=video,
            narration=Path(values["audio_url"]),
            caption_text=caption_text,
            style=style,
            loops=values["when_shorter"] == "loop",
            background=values["background"],
        )
    elif caption_text.strip():
        timeline = captioned_timeline(video=video, caption_text=caption_text, style=style)
    else:
        raise StudioError("invalid_input", "Give a narration, captions or both.")
    return render_result(timeline, folder / "narrated.mp4", report, values["hardware_encoding"])


MODEL = LocalModel(
    id="local/video/narrate",
    name="Narration and captions",
    kind="video",
    category="video-to-video",
    description="Lays a narration over any video, draws captions into it, or both.",
    fields=FIELDS,
    required=["video_url"],
    run=run,
    settings=["hardware_encoding", "saved_caption_style"],
)
