"""The local models as the catalog sees them. Their code is imported only in the worker."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from mediastudio.backends.mixes import MOST_MIXED
from mediastudio.backends.models import Model, Price
from mediastudio.backends.text_models import is_text_model

Schema = dict[str, Any]

# Top left and bottom right of the backdrop, a glow, and the ink that is read against them.
PALETTES = {
    "dusk": ("#1d1452", "#a3386b", "#ff9d66", "#ffffff"),
    "ocean": ("#061f3d", "#0b6580", "#4fd6c4", "#ffffff"),
    "forest": ("#0a241c", "#24603e", "#b4d66a", "#ffffff"),
    "ember": ("#2a0a10", "#a8321e", "#ffb547", "#ffffff"),
    "graphite": ("#101114", "#30333d", "#7d84a3", "#ffffff"),
    "paper": ("#fbf8f1", "#eadfca", "#ffd9a8", "#1d1a16"),
}
ASPECT_RATIOS = ["16:9", "9:16", "1:1", "4:5", "4:3"]
PIPER = "local/speech/piper"
KOKORO = "local/speech/kokoro"
VOICE_BLEND = "local/voice-blend"
DIFFUSION = "local/image/diffusion"
DEFAULT_DIFFUSION = "SimianLuo/LCM_Dreamshaper_v7"
NARRATE = "local/video/narrate"
DEFAULT_VOICE = "en_US-ljspeech-medium"
SUGGESTED_VOICES = [
    DEFAULT_VOICE,
    "en_US-john-medium",
    "en_US-kristin-medium",
    "en_US-bryce-medium",
    "en_US-norman-medium",
    "en_GB-cori-high",
    "de_DE-thorsten-medium",
    "es_ES-davefx-medium",
    "fr_FR-siwis-medium",
]
SAMPLE_PHRASE = "The tide had turned before anyone thought to look for the boat."


@dataclass(frozen=True)
class LocalModel:
    module: str  # Its `run(values, folder, report)` returns the files that it wrote.
    model: Model


def _local(
    module: str, model_id: str, name: str, category: str, description: str, /, **fields: Schema
) -> LocalModel:
    """The first field is the required one."""
    schema = {"type": "object", "required": [next(iter(fields))], "properties": fields}
    kind = category.rpartition("-")[2].replace("speech", "audio")
    model = Model(model_id, name, kind, category, description, Price(Decimal(0), "job"), input_schema=schema)
    return LocalModel(f"{__package__}.{module}", model)


def _text(title: str, description: str, longest: int, **more: Any) -> Schema:
    return {"type": "string", "title": title, "description": description, "maxLength": longest, **more}


def _choice(title: str, options: list[Any], description: str = "") -> Schema:
    return {"title": title, "description": description, "enum": options, "default": options[0]}


def _number(title: str, description: str, low: float, high: float, **more: Any) -> Schema:
    return {
        "type": "number",
        "title": title,
        "description": description,
        "minimum": low,
        "maximum": high,
    } | more


def _file(title: str, media: str, description: str) -> Schema:
    return {"type": "string", "title": title, "description": description, "ui": {"field": media}}


_NOT_BLANK = {"minLength": 1}
_PALETTE = _choice("Colours", list(PALETTES))
_RESOLUTION = _choice("Resolution", ["1080p", "720p", "480p", "2160p"], "The length of the shorter side.")
_FONT = _choice("Typeface", ["sans", "serif", "mono"], "Letters that it lacks come from the system's fonts.")
_CAPTIONS = _text(
    "Captions", "SRT or WebVTT text keeps its times. Plain text is spread evenly over the speech.", 1_000_000
)
_KOKORO_VOICES = [
    "af_heart",
    "af_bella",
    "am_michael",
    "am_fenrir",
    "bf_emma",
    "bm_george",
    "ef_dora",
    "ff_siwis",
]
_TURNS = (
    "Add a voice for each speaker. In the text, open each turn with <|speaker:0|>, <|speaker:1|> and so on."
)


def _speech_fields(voices: list[str], about_voices: str) -> dict[str, Schema]:
    voice = {"type": "string", "examples": voices}
    dialogue = {"type": "array", "title": "Dialogue", "description": _TURNS, "minItems": 1, "maxItems": 16}
    about = "What to say. [pause] and [long pause] are followed, and other directions are left out."
    example = "Welcome to Media Studio. Everything you hear was made on this computer."
    return {
        "text": _text("Text", about, 1_000_000, examples=[example], **_NOT_BLANK),
        "voice_id": {
            "title": "Voice",
            "description": f"{about_voices}, or one for each speaker of a dialogue.",
            "default": voices[0],
            "anyOf": [voice | {"title": "One voice"}, dialogue | {"items": voice}],
        },
        "speed": _number("Speed", "1 is the voice's own pace.", 0.5, 2, default=1),
        "sentence_pause": _number("Pause between sentences", "In seconds.", 0, 3, default=0.25),
    }


_ALL = [
    _local(
        "piper",
        PIPER,
        "Piper",
        "text-to-speech",
        "Fast speech in over 40 languages. A voice downloads on first use.",
        **_speech_fields(SUGGESTED_VOICES, "Any voice of rhasspy/piper-voices or of an added folder"),
    ),
    _local(
        "kokoro",
        KOKORO,
        "Kokoro",
        "text-to-speech",
        "More natural speech, and slower, in six languages. It downloads 330 MB on first use.",
        **_speech_fields(_KOKORO_VOICES, "A Kokoro voice, a saved blend, a mix such as af_heart*2+am_adam"),
    ),
    _local(
        "voice_blend",
        VOICE_BLEND,
        "Voice blend",
        "voice-to-speech",
        "Up to four samples of new voices, mixed from Kokoro's.",
        voice_ids={
            "type": "array",
            "title": "Voices",
            "description": "Kokoro's voices to mix.",
            "items": {"type": "string", "examples": _KOKORO_VOICES},
            "minItems": 1,
            "maxItems": MOST_MIXED,
        },
        weights={
            "type": "array",
            "title": "Weights",
            "description": "One for each voice, for the first sample. Left out, they are equal.",
            "items": {"type": "number", "minimum": 0},
        },
        text=_text("Text", "What the samples say.", 300, default=SAMPLE_PHRASE, **_NOT_BLANK),
        n=_number(
            "Samples", "The later ones lean towards each voice in turn.", 1, 4, type="integer", default=4
        ),
    ),
    _local(
        "title_card",
        "local/image/title-card",
        "Title card",
        "text-to-image",
        "A typeset title or thumbnail, over a gradient or a picture.",
        text=_text("Text", "The title, in any script.", 2000, examples=["The tide had turned"], **_NOT_BLANK),
        subtitle=_text("Subtitle", "A smaller line below the title.", 500),
        image_url=_file(
            "Background picture", "image", "Replaces the gradient, shaded so that the text reads."
        ),
        palette=_PALETTE,
        aspect_ratio=_choice("Shape", ASPECT_RATIOS),
        resolution=_RESOLUTION,
        font=_FONT,
        align=_choice("Alignment", ["centre", "start"], "Start is the right for Arabic and Hebrew."),
        position=_choice("Position", ["middle", "top", "bottom"]),
    ),
    _local(
        "diffusion",
        DIFFUSION,
        "Diffusion",
        "text-to-image",
        "A picture from a prompt, or from another picture. It needs the torch extra and a large download.",
        prompt=_text(
            "Prompt",
            "What to draw. The default model reads only the first 77 tokens, about 55 words.",
            4000,
            examples=["A lighthouse on a cliff at dusk"],
            **_NOT_BLANK,
        ),
        image_url=_file("Starting picture", "image", "It is redrawn towards the prompt."),
        aspect_ratio=_choice("Shape", ["auto", *ASPECT_RATIOS], "Auto is square, or follows the picture."),
        num_images=_number("Pictures", "Each has the next seed.", 1, 8, type="integer", default=1),
        seed=_number("Seed", "The same one gives the same picture.", 0, 2**32 - 1, type="integer"),
        strength=_number("Strength", "How far the starting picture may change.", 0.05, 1, default=0.6),
        negative_prompt=_text("Avoid", "What to keep out of it. The default model ignores this.", 4000),
        size=_number(
            "Size", "The side of a square of its area. Left empty, the model's own.", 32, 2048, type="integer"
        ),
        steps=_number(
            "Steps", "Left empty, the model's own. The default one takes at most 50.", 1, 150, type="integer"
        ),
        guidance=_number(
            "Guidance", "How closely to follow the prompt. Left empty, the pipeline's own.", 0, 30
        ),
        model=_text(
            "Model", "A diffusers pipeline, by hub name or folder. Left empty, the one in the settings.", 1000
        ),
    ),
    _local(
        "pan_zoom",
        "local/video/pan-zoom",
        "Pan and zoom",
        "image-to-video",
        "A moving shot from a still picture, with optional sound.",
        image_url=_file("Picture", "image", "The still to move over."),
        audio_url=_file("Sound", "audio", "Narration or music."),
        motion=_choice("Motion", ["zoom_in", "zoom_out", "pan_left", "pan_right", "pan_up", "pan_down"]),
        duration=_number("Duration in seconds", "Left empty, the length of the sound, or 5.", 0.1, 14_400),
        aspect_ratio=_choice("Shape", ["auto", *ASPECT_RATIOS], "Auto follows the picture."),
        resolution=_RESOLUTION,
        zoom=_number("Zoom", "How much closer the closest frame is.", 1, 2, default=1.15),
        fps=_choice("Frames a second", [30, 24, 25, 60]),
    ),
    _local(
        "narrate",
        NARRATE,
        "Narration and captions",
        "video-to-video",
        "Lays a narration over any video, draws captions into it, or both.",
        video_url=_file("Video", "video", "It lasts at least as long as the narration."),
        audio_url=_file("Narration", "audio", "Speech or music, from the start of the video."),
        captions=_CAPTIONS,
        when_shorter=_choice("If the video is shorter", ["hold", "loop"], "Hold keeps its last frame."),
        background=_number("Its own sound", "How loud it is under the narration.", 0, 1, default=0.25),
    ),
    _local(
        "audiogram",
        "local/video/audiogram",
        "Audiogram",
        "audio-to-video",
        "A video of a recording's waveform, with optional cover and captions.",
        audio_url=_file("Sound", "audio", "The recording, or a video to take the sound of."),
        image_url=_file("Cover", "image", "Shown above the waveform."),
        title=_text("Title", "Shown throughout.", 200),
        captions=_CAPTIONS,
        palette=_PALETTE,
        aspect_ratio=_choice("Shape", ["1:1", "16:9", "9:16", "4:5", "4:3"]),
        resolution=_RESOLUTION,
        font=_FONT,
    ),
]
LOCAL_MODELS = {local.model.id: local for local in _ALL}


def module_of(model_id: str) -> tuple[str, dict[str, Any]]:
    """The module that runs a model, and the values that it has unless others are given."""
    if is_text_model(model_id):
        return f"{__package__}.{model_id.removeprefix('local/')}", {}
    local = LOCAL_MODELS[model_id]
    fields = (local.model.input_schema or {})["properties"]
    return local.module, {name: field.get("default") for name, field in fields.items()}
