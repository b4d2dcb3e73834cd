"""A Piper voice's badge and mark come from its model card, and from nothing else."""

import json

import pytest

from mediastudio.backends.local.speech import piper_voices
from mediastudio.backends.local.speech.inputs import DEFAULT_VOICE
from mediastudio.voices.licences import caution_of, kind_of, licence_of
from tests.support.hub import COMMIT, cache_repo, use_cache

FOLDER = "en/en_US/ljspeech/medium"
FINETUNED = "Finetuned from U.S. English sailor voice (medium quality)."


def card(licence, training="Trained from scratch."):
    return (
        f"## Dataset\n\n* URL: https://data.example/set\n* License: {licence}\n\n## Training\n\n{training}\n"
    )


def listed(online=False):
    return next(voice for voice in piper_voices.listing((), online) if voice.id == DEFAULT_VOICE)


@pytest.mark.parametrize(
    ("text", "badge", "shown"),
    [
        (card("public domain"), "Free", "public domain"),
        (card("CC-BY 4.0"), "Free", "CC-BY 4.0"),
        (card("https://creativecommons.org/licenses/by/4.0/"), "Free", "by/4.0"),
        (card("https://creativecommons.org/licenses/by-nc-sa/4.0/"), "Non-commercial", "by-nc-sa"),
        (card("CC0\n* License: CC BY-NC 4.0"), "Non-commercial", "CC0; CC BY-NC 4.0"),
        (card("https://data.example/license.html"), "Licence unclear", "https://data.example/license.html"),
        (card("See URL"), "Licence unclear", "See https://data.example/set"),
        (card("MIT, with the speaker's consent"), "Licence unclear", "consent"),
        (card(""), "Licence unclear", "No licence"),
        (card("CC0", FINETUNED), "Licence unclear", f"CC0 · {FINETUNED}"),
        (None, "Licence unread", "Not read. See its model card"),
    ],
)
def test_the_badge_follows_the_card(tmp_path, monkeypatch, text, badge, shown):
    files = {f"{FOLDER}/MODEL_CARD": text.encode()} if text else {}
    cache_repo(use_cache(monkeypatch, tmp_path / "hub"), piper_voices.REPO, files)
    voice = listed()
    assert kind_of(voice) == badge
    assert shown in licence_of(voice)
    assert bool(caution_of(voice)) == (badge in ("Non-commercial", "Licence unclear"))


async def test_a_card_is_fetched_for_a_voice_that_is_here_or_is_looked_at(studio, tmp_path, monkeypatch):
    rows = {DEFAULT_VOICE: {}, "en_US-sailor-medium": {}}
    files = {f"{FOLDER}/{DEFAULT_VOICE}.onnx": b"weights", "voices.json": json.dumps(rows).encode()}
    here = (
        cache_repo(use_cache(monkeypatch, tmp_path / "hub"), piper_voices.REPO, files) / "snapshots" / COMMIT
    )

    def download(_repo, name, *_):
        if name.endswith("MODEL_CARD"):
            (here / name).parent.mkdir(parents=True, exist_ok=True)
            (here / name).write_text(card("CC0"))
        return here / name

    monkeypatch.setattr(piper_voices, "model_file", download)
    await studio.voices.listing()
    downloaded, sailor = await studio.voices.find([*rows])
    assert (kind_of(downloaded), kind_of(sailor)) == ("Free", "Licence unread")
    await studio.voices.with_licence(sailor)
    assert kind_of((await studio.voices.find([sailor.id]))[0]) == "Free"
