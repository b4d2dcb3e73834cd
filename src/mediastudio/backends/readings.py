"""A reading is a job that makes words from a file: a transcript, or the answer to a question.

No catalog lists these models. The hosted ones are tools of their own at the service.
"""

LOCAL_TRANSCRIBE, LOCAL_UNDERSTAND = "local/transcribe", "local/understand"
HOSTED_TRANSCRIBE, HOSTED_UNDERSTAND = "hosted/transcribe", "hosted/understand"
_TRANSCRIPTIONS, _QUESTIONS = (LOCAL_TRANSCRIBE, HOSTED_TRANSCRIBE), (LOCAL_UNDERSTAND, HOSTED_UNDERSTAND)
READINGS = (*_TRANSCRIPTIONS, *_QUESTIONS)


def is_transcription(model_id: str) -> bool:
    return model_id in _TRANSCRIPTIONS


def is_question(model_id: str) -> bool:
    return model_id in _QUESTIONS


def is_reading(model_id: str) -> bool:
    return model_id in READINGS


def is_hosted_reading(model_id: str) -> bool:
    return model_id in (HOSTED_TRANSCRIBE, HOSTED_UNDERSTAND)
