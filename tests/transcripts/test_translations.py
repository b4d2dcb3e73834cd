import json

import pytest

from mediastudio.errors import StudioError
from mediastudio.transcripts import cue_editing, edits
from mediastudio.transcripts.cue_list import cue_list
from mediastudio.transcripts.cues import USUAL_LAYOUT
from mediastudio.transcripts.cutting import cut_of, with_cuts
from mediastudio.transcripts.edit_clock import EditClock, after_cuts, kept_spans
from mediastudio.transcripts.excerpts import between
from mediastudio.transcripts.exporting import as_format
from mediastudio.transcripts.splitting import words_between
from mediastudio.transcripts.stored import packed, unpacked
from mediastudio.transcripts.transcript import Transcript
from mediastudio.transcripts.translations import (
    TimedText,
    beside,
    language_tag,
    translated,
    translation_languages,
    translation_of,
    with_translated_cues,
    with_translation,
    without_translation,
)
from tests.support import samples
from tests.support.shared import SPEECH, needs_speech

WORDS = [
    *words_between("Where did you begin?", 1, 3),
    *words_between("With the worst tape.", 4, 6, speaker=1),
    *words_between("And then?", 8, 9),
]
FRENCH = [
    TimedText(1, 3, "Par où avez-vous commencé ?"),
    TimedText(4, 6, "Par la pire des bandes, celle que personne ne voulait."),
    TimedText(8, 9, "Et\nensuite ?"),
]
BOTH = with_translated_cues(Transcript(tuple(WORDS), ("Host", "Keeper"), "en", 10), "FR", FRENCH)


def french(transcript):
    return [(cue.start, cue.end, cue.text) for cue in cue_list(translation_of(transcript, "fr"))]


def test_a_translation_is_stored_and_an_empty_heading_stays_as_it_was_released():
    assert unpacked(packed(BOTH)).translations == BOTH.translations
    heading = packed(without_translation(BOTH, "fr")).partition("\n")[0]
    assert list(json.loads(heading)) == ["speakers", "language", "duration", "notes"]


def test_it_is_exported_with_the_speakers_that_the_original_has_now():
    renamed = translated(edits.renamed(BOTH, 1, "Ewan"), "fr")
    assert "\nEwan: Par la pire des bandes, celle que" in as_format(renamed, "", "txt", USUAL_LAYOUT)
    vtt = as_format(renamed, "", "vtt", USUAL_LAYOUT)
    assert "00:00:06.000\n<v Ewan>Par la pire des bandes,\ncelle que personne ne voulait.\n" in vtt
    assert json.loads(as_format(renamed, "", "json", USUAL_LAYOUT))["language_code"] == "fr"


def test_new_cues_replace_only_those_in_their_time():
    changed = with_translated_cues(BOTH, "fr", [TimedText(3.9, 6.1, "La pire."), TimedText(1, 3, "")])
    assert french(changed) == [(3.9, 6.1, "La pire."), (8, 9, "Et\nensuite ?")]


def test_a_translated_cue_is_edited_as_any_other():
    own = translation_of(BOTH, "fr")
    changed = with_translation(BOTH, cue_editing.with_text(own, cue_list(own)[2], "Et après ?"))
    assert (french(changed)[2], changed.words) == ((8, 9, "Et après ?"), BOTH.words)


def test_an_edit_drops_a_translated_cue_only_when_all_of_its_speech_is_cut():
    cuts = [cut_of(WORDS, range(4), 0.9, 3.1), cut_of(WORDS, range(6, 7), WORDS[6].start, WORDS[6].end)]
    cut = with_cuts(BOTH, cuts)
    result = french(after_cuts(cut, EditClock(kept_spans(cut, (0, 10)))))
    assert [(start, text[:6]) for start, _, text in result] == [(1.8, "Par la"), (5.212, "Et\nens")]
    assert french(between(BOTH, 7.5, 10)) == [(0.5, 1.5, "Et\nensuite ?")]


def test_translated_cues_stand_beside_the_cues_that_they_overlap_most():
    more = with_translated_cues(
        BOTH, "de", [TimedText(2.8, 5, "a"), TimedText(5, 6, "b"), TimedText(12, 13, "c")]
    )
    rows = beside(cue_list(more), cue_list(translation_of(more, "de")))
    assert [[cue.text for cue in row] for row in rows] == [[], ["a", "b"], ["c"]]
    assert translation_languages(more) == ["de", "fr"]


def test_languages_are_codes():
    assert [language_tag(each) for each in ("PT_br", " zh-hant", "es-419")] == ["pt-BR", "zh-Hant", "es-419"]
    with pytest.raises(StudioError, match="not a language code"):
        language_tag("../French")
    with pytest.raises(StudioError, match=r"no translation into de\. It has: fr"):
        translation_of(BOTH, "de")


async def test_a_subtitle_file_is_added_as_a_translation_and_removed(studio, tmp_path):
    asset = await studio.assets.import_bytes(samples.babble(10), "talk.wav")
    listed, _ = await studio.transcripts.add(asset, BOTH, "Test")
    german = "1\n00:00:01,100 --> 00:00:02,900\n<i>Wo haben Sie</i>\nangefangen?\n"
    (path := tmp_path / "de.srt").write_text(german, encoding="utf-8")
    await studio.translations.import_file(listed.id, path, "DE")
    _, stored = await studio.translations.remove(listed.id, "fr")
    assert translation_languages(stored) == ["de"]
    assert as_format(translated(stored, "de"), "", "srt", USUAL_LAYOUT) == german
    with pytest.raises(StudioError, match="in English already"):
        await studio.translations.into_english(listed.id)


@pytest.mark.slow
@needs_speech
async def test_whisper_attaches_english_and_adds_no_transcript(studio):
    asset = await studio.assets.import_file(SPEECH / "transcribed/13697_11991_000000.opus")
    spanish = Transcript(tuple(words_between("Hola a todos.", 0, 2)), ("Ana",), "es", asset.info.duration)
    listed, before = await studio.transcripts.add(asset, spanish, "Test")
    _, after = await studio.translations.into_english(listed.id)
    assert " the " in translated(after, "en").text and after.words == before.words
    assert [each.id for each in await studio.transcripts.listing()] == [listed.id]
