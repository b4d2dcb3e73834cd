"""`local/video/pan-zoom`: a moving shot from a still."""

from pathlib import Path

from mediastudio.backends.local.drawing.appearance import ASPECT_RATIOS, RESOLUTION_FIELD
from mediastudio.backends.local.extending import (
    LocalModel,
    Report,
    Values,
    choice_field,
    file_field,
    number_field,
)

FIELDS = {
    "image_url": file_field("Picture", "The still to move over.", media="image"),
    "audio_url": file_field("Sound", "Narration or music.", media="audio"),
    "motion": choice_field(
        "Motion", options=["zoom_in", "zoom_out", "pan_left", "pan_right", "pan_up", "pan_down"]
    ),
    "duration": number_field(
        "Duration in seconds", "Left empty, the length of the sound, or 5.", minimum=0.1, maximum=14_400
    ),
    "aspect_ratio": choice_field("Shape", "Auto follows the picture.", options=["auto", *ASPECT_RATIOS]),
    "resolution": RESOLUTION_FIELD,
    "zoom": number_field("Zoom", "How much closer the closest frame is.", minimum=1, maximum=2, default=1.15),
    "fps": choice_field("Frames a second", options=[30, 24, 25, 60]),
}


def run(values: Values, folder: Path, report: Report) -> list[Path]:
    from mediastudio.backends.local.drawing.pan_zoom import shot_timeline
    from mediastudio.backends.local.drawing.rendering import render_result

    timeline = shot_timeline(
        still=Path(values["image_url"]),
        sound=Path(values["audio_url"]) if values["audio_url"] else None,
        motion=values["motion"],
        zoom=values["zoom"],
        duration=values["duration"],
        aspect_ratio=values["aspect_ratio"],
        resolution=values["resolution"],
        fps=int(values["fps"]),
    )
    return render_result(timeline, folder / "shot.mp4", report, values["hardware_encoding"])


MODEL = LocalModel(
    id="local/video/pan-zoom",
    name="Pan and zoom",
    kind="video",
    category="image-to-video",
    description="A moving shot from a still picture, with optional sound.",
    fields=FIELDS,
    required=["image_url"],
    run=run,
    settings=["hardware_encoding"],
)
