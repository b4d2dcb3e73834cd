"""The ids of the models that make text from a file: a transcript, or the answer to a question.

No catalog lists these models. The hosted ones are tools of their own at the service.
"""

from mediastudio.backends.models import ModelUse

LOCAL_TRANSCRIBE = "local/transcribe"
LOCAL_UNDERSTAND = "local/understand"
LOCAL_CHECK = "local/check"
HOSTED_TRANSCRIBE = "hosted/transcribe"
HOSTED_UNDERSTAND = "hosted/understand"


def is_text_model(model_id: str) -> bool:
    return model_id in (LOCAL_TRANSCRIBE, LOCAL_UNDERSTAND, HOSTED_TRANSCRIBE, HOSTED_UNDERSTAND)


# Listening with the size of Whisper that the settings name, as fillers, translations and checks do.
USUAL_WHISPER = ModelUse(LOCAL_TRANSCRIBE, {"diarize": False})
