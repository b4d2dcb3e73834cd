"""What we know and assume about the service's speech models. Their schemas have the last word."""

MODELS = {
    "fish-audio/tts/s2.1-pro": "S2.1 Pro",
    "fish-audio/tts/s2-pro": "S2 Pro",
    "fish-audio/tts/drama-3": "Drama 3",
}
USUAL_MODEL = next(iter(MODELS))
DESIGN_MODEL = "fish-audio/voice-design/v1"

VOICE = "voice_id"
CLIP = "reference_audio_url"
CLIP_WORDS = "reference_text"
MOST_SPEAKERS = 100

# These are the documented directions. A model's own description may name more.
DIRECTIONS = ("[whispers]", "[shaky breath]", "<emphasis>")


def uses_library(model_id: str) -> bool:
    return model_id.startswith("fish-audio/tts/")
