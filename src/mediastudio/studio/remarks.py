"""What whoever asked for a job should know about it, besides its result."""

from mediastudio.backends.directions import ignored_sentence
from mediastudio.backends.local.specs import KOKORO, PIPER, VOICE_BLEND
from mediastudio.backends.mixes import mix_text, sample_mixes
from mediastudio.catalog.form import Values


def remark_on(model_id: str, model_name: str, values: Values) -> str:
    if model_id in (PIPER, KOKORO):
        return ignored_sentence(model_name, values["text"])
    if model_id == VOICE_BLEND:
        mixes = sample_mixes(values["voice_ids"], values.get("weights"), int(values.get("n", 4)))
        return f"To speak in a sample's voice, give {KOKORO} its voice_id: {', '.join(map(mix_text, mixes))}"
    return ""
