import pytest

from mediastudio.studio.studio import open_studio
from tests.support import samples


@pytest.fixture
async def hosted(speech_service, folder):
    """A connected studio that has seen the hosted voices: v00 to v04 are licensed."""
    async with open_studio(folder) as studio:
        await studio.voices.search("Narrator", "", False, 30, 1)
        yield studio


@pytest.fixture
def record():
    async def add(studio, name, seconds=12):
        recording = await studio.assets.import_bytes(samples.babble(seconds), f"{name}.wav")
        return await studio.own_voices.add_recorded(name, recording, (0, 11), f"{name} says this.", "Agreed.")

    return add
