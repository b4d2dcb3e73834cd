"""What whoever asked for a job should know about it, besides its result."""

import re

from mediastudio.backends.directions import ignored_sentence
from mediastudio.backends.local.specs import DEFAULT_DIFFUSION, DIFFUSION, KOKORO, PIPER, VOICE_BLEND
from mediastudio.backends.mixes import mix_text, sample_mixes
from mediastudio.catalog.form import Values

_WORD_OR_SIGN = re.compile(r"[a-z]+|\S", re.IGNORECASE)  # Each is at least one of the 77 tokens.
_PROMPT_WORDS = 60


def remark_on(model_id: str, model_name: str, values: Values) -> str:
    if model_id in (PIPER, KOKORO):
        return ignored_sentence(model_name, values["text"])
    if model_id == VOICE_BLEND:
        mixes = sample_mixes(values["voice_ids"], values.get("weights"), int(values.get("n", 4)))
        return f"To speak in a sample's voice, give {KOKORO} its voice_id: {', '.join(map(mix_text, mixes))}"
    if model_id == DIFFUSION and (values.get("model") or "").strip() in ("", DEFAULT_DIFFUSION):
        return _ignored_by_default_picture_model(values)
    return ""


def _ignored_by_default_picture_model(values: Values) -> str:
    limits = []
    if (values.get("negative_prompt") or "").strip():
        limits.append("ignores Avoid (negative_prompt)")
    if len(_WORD_OR_SIGN.findall(values["prompt"])) > _PROMPT_WORDS:
        limits.append("reads only about the first 55 words of a prompt")
    return f"The default picture model {' and '.join(limits)}." if limits else ""
