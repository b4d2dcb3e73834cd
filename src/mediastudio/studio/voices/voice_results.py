"""A voice as JSON, in the shape of the hosted service's rows."""

from mediastudio.backends.models import Voice
from mediastudio.studio.jobs.results import Json
from mediastudio.voices.licences import licence_of
from mediastudio.voices.traits import accents_of, gender_of


def voice_json(voice: Voice) -> Json:
    optional = {
        "description": voice.description[:160],
        "accent": ", ".join(accents_of(voice)),
        "gender": gender_of(voice),
        "speakers": len(voice.speakers),
        "model": voice.model_id,
        "sample_url": voice.sample_url,
        "own": voice.is_own,
        "starred": voice.starred,
    }
    named = {"voice_id": voice.id, "name": voice.name[:100], "licensed": voice.licensed}
    lists = {"languages": list(voice.languages[:20]), "tags": list(voice.tags[:8])}
    terms = {"licence": licence_of(voice)[:400]}
    return named | lists | terms | {name: value for name, value in optional.items() if value}
