"""The two switches of a transcription that change its wording: `verbatim` and `translate`."""

import pytest

from mediastudio.errors import StudioError
from mediastudio.runs.step import Step
from mediastudio.studio.transcripts.transcription import TranscribeOptions
from tests.support import samples

SWITCHES = ["verbatim", "translate"]


@pytest.fixture
async def talk(studio):
    return await studio.assets.import_bytes(samples.babble(2), "talk.wav")


@pytest.mark.parametrize("switch", SWITCHES)
async def test_a_switch_is_in_the_input_only_when_on_so_that_earlier_keys_hold(studio, talk, switch):
    [off] = await studio.transcription.quote(talk)
    [on] = await studio.transcription.quote(talk, TranscribeOptions(**{switch: True}))
    assert set(off.values) == {"media", "language", "diarize", "timestamps", "size", "names", "speakers"}
    assert on.values == off.values | {switch: True}


@pytest.mark.parametrize("switch", SWITCHES)
async def test_a_hosted_step_is_refused_before_anything_is_sent(studio, service, talk, switch):
    step = Step("words", {"media": talk.id, "backend": "hosted", switch: True}, task="transcribe")
    with pytest.raises(StudioError, match=r"hosted service cannot .* Use the local backend"):
        await studio.runs.plan([step])
    assert not service.calls("upload") and not service.reader.ledger


async def test_a_size_that_cannot_translate_is_refused(studio, talk):
    with pytest.raises(StudioError, match="not trained to translate"):
        await studio.transcription.quote(talk, TranscribeOptions(size="large-v3-turbo", translate=True))
