import random

import pytest

from mediastudio.backends.local.speech import kokoro_voices
from mediastudio.backends.mixes import percentages
from mediastudio.backends.models import Voice
from mediastudio.errors import StudioError
from mediastudio.voices.audition import Audition
from mediastudio.voices.directory import _read_local
from mediastudio.voices.own_voices import OwnVoice
from mediastudio.voices.search import VoiceQuery, matching
from mediastudio.voices.traits import accents_of, gender_of
from tests.support.speakers import CROWD, use_hub

KOKORO_IDS = [voice.id for voice in kokoro_voices.listing(())]
MEN = {"en_US-hfc_male-medium", "ja_JP-pair-medium#male", *(key for key in KOKORO_IDS if key[1] == "m")}
WOMEN = {"en_US-hfc_female-medium", "ja_JP-pair-medium#female", *(key for key in KOKORO_IDS if key[1] == "f")}
BRITISH = {CROWD, *(key for key in KOKORO_IDS if key[0] == "b")}


@pytest.fixture
def local(monkeypatch, tmp_path):
    use_hub(monkeypatch, tmp_path / "hub")
    return _read_local((), online=False)


@pytest.mark.fast
@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        *(({"text": word}, MEN) for word in ("male", "MAN", "men", "a male voice")),
        *(({"text": word}, WOMEN) for word in ("female", "woman")),
        *(({"text": word}, BRITISH) for word in ("british", "UK", "united kingdom", "brit")),
        *(({"accent": word}, BRITISH) for word in ("British", "gb", "en_GB")),
        ({"gender": "male"}, MEN),
        ({"text": "a male voice with a British accent"}, MEN & BRITISH),
        ({"language": "English", "accent": "uk", "gender": "female"}, WOMEN & BRITISH),
        ({"text": "german"}, {"de_DE-thorsten-medium"}),
        ({"accent": "UA"}, {"uk_UA-lada-x_low"}),
        ({"text": "tugao"}, {"pt_PT-tugão-medium"}),
        ({"text": "en_US-john"}, {"en_US-john-medium"}),
        ({"text": "john", "gender": "male"}, set()),  # A given name states nothing.
        ({"text": "orman"}, set()),
        ({"text": "crowd"}, {CROWD}),
        ({"text": "british crowd 1234"}, {f"{CROWD}#p1234"}),
        ({"text": f"{CROWD}#p1234"}, {f"{CROWD}#p1234"}),
        ({"text": "p1234", "language": "de"}, set()),
        ({"text": "(*"}, set()),
    ],
)
def test_a_search_finds_what_the_source_states(local, asked, expected):
    assert {voice.id for voice in matching(local, VoiceQuery(**asked))} == expected


@pytest.mark.fast
def test_only_tags_and_locales_state_a_trait():
    tagged = Voice("v", "温柔的女声", languages=("en",), tags=("Woman", "Scottish accent"), note="not male")
    assert (gender_of(tagged), accents_of(tagged)) == ("female", ["Scottish"])
    assert VoiceQuery("女声").fits(tagged) and not VoiceQuery("male").fits(tagged)
    named = Voice("w", "British man", tags=("male", "female"))
    assert (gender_of(named), accents_of(named)) == ("", [])
    assert VoiceQuery("british man").fits(named) and not VoiceQuery(accent="british").fits(named)


async def test_the_hosted_library_is_searched_by_its_tags(hosted, speech_service, monkeypatch):
    tags = [["female"], ["male", "british"], ["male"], []]
    rows = [
        {"voice_id": f"h{n}", "name": "Female reader" if n % 4 == 0 else "Reader", "tags": tags[n % 4]}
        for n in range(600)
    ]

    def list_voices(_key, query="", limit=20, page=1, **_):
        named = [row for row in rows if query.lower() in row["name"].lower()]
        return {"voices": named[(page - 1) * limit : page * limit]}

    monkeypatch.setattr(speech_service.tools, "media__list_voices", list_voices)
    second = await hosted.voices.hosted(VoiceQuery("british male"), 3, 2)
    assert [voice.id for voice in second.voices] == ["h13", "h17", "h21"] and second.has_more
    men = await hosted.voices.hosted(VoiceQuery("reader", gender="male"), 4, 1)
    assert [voice.id for voice in men.voices] == ["h1", "h2", "h5", "h6"]
    none = await hosted.voices.hosted(VoiceQuery(accent="Irish"), 4, 1)
    assert not none.voices and "first 500 hosted voices" in none.remark
    with pytest.raises(StudioError, match="female or male"):
        await hosted.voices.search("", "", False, 5, 1, gender="deep")


@pytest.mark.fast
def test_shares_add_up_to_100():
    assert percentages([1, 1, 1]) == [34, 33, 33] and percentages([0, 0]) == [0, 0]
    assert percentages([0.29, 0.71, 0]) == [29, 71, 0]
    blend = OwnVoice("v", "Trio", "blend", mix="af_heart*4+am_adam+bf_emma")
    assert blend.voice.licence == "That of its parts: Heart 67%, Adam 17%, Emma 16%"
    choose = random.Random(0)
    for _ in range(500):
        weights = [choose.randint(1, 100), *choose.choices(range(101), k=choose.randint(0, 7))]
        shares = percentages(weights)
        assert sum(shares) == 100
        assert shares == pytest.approx([100 * weight / sum(weights) for weight in weights], abs=0.999)


@pytest.mark.fast
def test_the_winner_is_the_best_rated_and_among_equals_the_last_heard():
    audition = Audition(voice_ids=("a", "b", "c"))
    assert audition.winner(current=1) == 1
    assert audition.rated("c", 4).winner(current=1) == 2
    assert audition.rated("c", 4).rated("b", 4).winner(current=2) == 2
