"""`local/video/audiogram`: a recording's waveform as video, with a cover, a title and captions."""

from pathlib import Path

from mediastudio.backends.local.drawing.appearance import (
    CAPTIONS_FIELD,
    FONT_FIELD,
    LOGO_CORNER_FIELD,
    LOGO_FIELD,
    PALETTE_FIELD,
    RESOLUTION_FIELD,
    caption_style_field,
)
from mediastudio.backends.local.extending import (
    LocalModel,
    Report,
    Values,
    choice_field,
    file_field,
    text_field,
)

FIELDS = {
    "audio_url": file_field("Sound", "The recording, or a video to take the sound of.", media="audio"),
    "image_url": file_field("Cover", "Shown above the waveform.", media="image"),
    "title": text_field("Title", "Shown throughout.", longest=200),
    "captions": CAPTIONS_FIELD,
    "caption_style": caption_style_field(usual_look="plain"),
    "palette": PALETTE_FIELD,
    "font": FONT_FIELD,
    "logo_url": LOGO_FIELD,
    "aspect_ratio": choice_field("Shape", options=["1:1", "16:9", "9:16", "4:5", "4:3"]),
    "resolution": RESOLUTION_FIELD,
    "logo_position": LOGO_CORNER_FIELD,
}


def run(values: Values, folder: Path, report: Report) -> list[Path]:
    from mediastudio.backends.local.drawing.audiogram import AudiogramLook, audiogram_timeline
    from mediastudio.backends.local.drawing.canvas import frame_size
    from mediastudio.backends.local.drawing.captions import chosen_style
    from mediastudio.backends.local.drawing.rendering import render_result

    look = AudiogramLook(
        size=frame_size(values["aspect_ratio"], values["resolution"]),
        palette=values["palette"],
        font=values["font"],
        title=values["title"] or "",
        cover=Path(values["image_url"]) if values["image_url"] else None,
        logo=Path(values["logo_url"]) if values["logo_url"] else None,
        logo_corner=values["logo_position"],
    )
    timeline = audiogram_timeline(
        sound=Path(values["audio_url"]),
        caption_text=values["captions"] or "",
        caption_style=chosen_style(values, usual_look="plain"),
        look=look,
        backdrop=folder / "backdrop.png",
    )
    return render_result(timeline, folder / "audiogram.mp4", report, values["hardware_encoding"])


MODEL = LocalModel(
    id="local/video/audiogram",
    name="Audiogram",
    kind="video",
    category="audio-to-video",
    description="A video of a recording's waveform, with optional cover and captions.",
    fields=FIELDS,
    required=["audio_url"],
    run=run,
    settings=["hardware_encoding", "saved_caption_style"],
)
