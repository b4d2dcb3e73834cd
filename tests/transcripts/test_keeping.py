import sqlite3
from contextlib import closing

import pytest
from alembic import command

from mediastudio.errors import StudioError
from mediastudio.folders import DataFolder
from mediastudio.library.query import Query
from mediastudio.store.database import Database
from mediastudio.store.migrate import alembic_config
from mediastudio.store.notes import Notes
from mediastudio.studio.studio import open_studio
from mediastudio.transcripts import edits
from mediastudio.transcripts.answer import Answer
from mediastudio.transcripts.search import SearchTerms, find
from mediastudio.transcripts.stored import packed
from tests.support import samples
from tests.support.transcripts import INTERVIEW, spoken

pytestmark = pytest.mark.fast


async def interview(studio, *turns):
    asset = await studio.assets.import_bytes(samples.babble(12), "episode.wav")
    return await studio.transcripts.add(asset, spoken(*(turns or INTERVIEW)), "Test")


async def found(studio, text):
    assets = await studio.browsing.find(Query(text))
    return list((await studio.browsing.matches(assets, text)).values())


def answer_about(asset_id, link=None):
    return Answer(f"job_{bool(link)}", asset_id, link, "Which isle?", "Lewis, at 0:09.", "Test", 1)


async def test_search_finds_the_moment_and_follows_corrections(studio):
    listed, transcript = await interview(studio)
    [match] = await found(studio, "the whole box")
    assert (match.place, match.transcript_id) == ("speech", listed.id) and 11 < match.seconds < 12
    hits = find(transcript.words, SearchTerms("Stornaway"))
    await studio.transcripts.save(listed, edits.replaced(transcript, hits, "Steòrnabhagh"))
    assert not await found(studio, "stornaway") and len(await found(studio, "steornabhagh")) == 1
    assert [each.is_corrected for each in await studio.transcripts.listing("STEORN")] == [True]
    assert not await studio.transcripts.listing("stornaway") and await studio.transcripts.listing("episode")
    original = (await studio.transcripts.open(listed.id, original=True)).transcript
    assert packed(original) == packed(transcript)
    await studio.transcripts.save(listed, original)
    assert not (await studio.transcripts.of_asset(listed.asset.id)).is_corrected


async def test_japanese_speech_and_answers_are_found(studio):
    listed, _ = await interview(studio, "こんにちは。", "今日は東京へ行きます。")
    await studio.questions.put_back(answer_about(listed.asset.id))
    [said] = await found(studio, "東京")
    [answered] = await found(studio, "lewis")
    assert 3.5 < said.seconds < 4.5 and (answered.place, answered.excerpt) == (
        "answer",
        "Which isle? Lewis, at 0:09.",
    )


async def test_a_new_transcript_does_not_displace_a_corrected_one(studio):
    listed, transcript = await interview(studio)
    await studio.transcripts.save(listed, edits.renamed(transcript, 0, "Ann"))
    await interview(studio, "Some other box.")
    assert (await studio.transcripts.of_asset(listed.asset.id)).id == listed.id
    assert [match.transcript_id for match in await found(studio, "box")] == [listed.id]
    assert len(await studio.transcripts.listing()) == 2


async def test_deleting_can_be_undone_until_the_recording_is_gone_for_good(studio):
    listed, _ = await interview(studio)
    removed = await studio.transcripts.delete(listed.id)
    assert not await found(studio, "winter")
    await studio.transcripts.put_back(removed)
    await studio.questions.put_back(answer_about(listed.asset.id))
    assert await found(studio, "winter")
    await studio.curation.delete([listed.asset.id])
    assert not await studio.transcripts.listing()
    await studio.curation.empty_trash()
    assert not await studio.questions.about(listed.asset.id)
    with pytest.raises(StudioError, match="no transcript"):
        await studio.transcripts.open(listed.id)


async def test_a_backup_carries_transcripts_corrections_and_answers(studio, tmp_path):
    listed, transcript = await interview(studio)
    await studio.transcripts.save(listed, edits.renamed(transcript, 0, "Ann"))
    for answer in (answer_about(listed.asset.id), answer_about(None, "https://files.test/a.mp4")):
        await studio.questions.put_back(answer)
    await studio.exports.back_up(tmp_path / "all.zip")
    async with open_studio(DataFolder(tmp_path / "other")) as other:
        for _ in range(2):
            await other.exports.restore(tmp_path / "all.zip")
        assert (await other.transcripts.open(listed.id)).transcript.speakers == ("Ann", "Guest")
        assert [len(await found(other, text)) for text in ("winter", "lewis")] == [1, 1]
        assert await other.questions.links() == [("https://files.test/a.mp4", 1)]


async def test_a_later_backup_brings_its_corrections_and_spares_ours(studio, tmp_path):
    listed, transcript = await interview(studio)
    await studio.exports.back_up(tmp_path / "old.zip")
    for name in ("Ann", "Bea"):
        await studio.transcripts.save(listed, edits.renamed(transcript, 0, name))
        await studio.exports.back_up(tmp_path / f"{name}.zip")
    async with open_studio(DataFolder(tmp_path / "other")) as other:
        for name in ("old", "Ann", "old", "Bea", "Bea"):
            await other.exports.restore(tmp_path / f"{name}.zip")
        opened = [await other.transcripts.open(each.id) for each in await other.transcripts.listing()]
        assert [each.transcript.speakers[0] for each in opened] == ["Ann", "Bea"]


async def test_a_clip_takes_its_words_along(studio):
    listed, transcript = await interview(studio)
    clip = await studio.transcript_exports.clip(listed.asset, transcript, (6, 9))
    own = await studio.transcripts.open((await studio.transcripts.of_asset(clip.id)).id)
    assert own.transcript.text == "A weather report." and clip.info.duration == pytest.approx(3, abs=0.01)
    assert await studio.clip_transcription.words_between(listed.asset, (3, 6)) == INTERVIEW[1].replace(
        "[laughter] ", ""
    )


def test_a_database_from_before_transcripts_gains_them(tmp_path):
    with closing(Database(path := tmp_path / "studio.db")) as old:
        with old.write() as db:
            (config := alembic_config()).attributes["connection"] = db
            command.upgrade(config, "0001")
        Notes(old).set("kept", 1)
    with closing(Database.open(path)) as opened, closing(sqlite3.connect(path)) as raw:
        assert Notes(opened).get("kept") == 1 and raw.execute("SELECT * FROM transcripts").fetchall() == []
