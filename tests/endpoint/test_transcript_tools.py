import json

import pytest

from mediastudio.transcripts import cutting, edits
from mediastudio.transcripts.reverting import open_changes, with_changes_undone
from tests.support import samples
from tests.support.ffmpeg import duration_of, streams_of
from tests.support.transcripts import INTERVIEW, long_talk, spoken

EDIT = "transcript__edit"
EXPORT = "transcript__export"


@pytest.fixture
async def episode(here):
    asset = await here.studio.assets.import_bytes(samples.babble(12), "episode.wav")
    return await here.studio.transcripts.add(asset, spoken(*INTERVIEW), "Test")


@pytest.fixture
def edit(agent, episode):
    return lambda *changes, **more: agent.call(
        EDIT, transcript=episode.listed.asset.id, changes=changes, **more
    )


async def stored(here, episode):
    return (await here.studio.transcripts.open(episode.listed.id)).transcript


async def exported(agent, episode, **arguments):
    [asset] = (await agent.call(EXPORT, transcript=episode.listed.id, **arguments))["assets"]
    return asset, (await agent.http.get(asset["uri"])).content


async def test_changes_are_made_by_quoting_and_the_person_can_undo_them(here, episode, edit):
    reply = await edit(
        {"do": "correct", "words": "stornaway", "to": "Stornoway", "all": True},
        {"do": "correct", "words": "weather report", "to": "shipping forecast", "at": None},
        {"do": "correct", "words": "the", "occurrence": 2, "to": "our"},
        {"do": "rename_speaker", "speaker": "speaker:1", "to": "Ewan"},
        {"do": "chapter", "words": "For Stornoway", "title": "The date"},
        {"do": "cue", "words": "on them", "through": "you begin", "text": "on them.\nWhere did you start?"},
        {"do": "cue", "words": "on them", "end": 2.95, "italic": True},
        {"do": "translate", "language": "fr", "texts": {"1": "Vous aviez donc les bandes"}},
        show="cues",
    )
    assert reply["changed"] == "4 corrections, 1 speaker name, 1 chapter, 2 cue changes and 1 translated cue"
    assert [(row["text"], row.get("italic")) for row in reply["cues"][1:3]] == [
        ("on them.", ["on them."]),
        ("Where did you start?", None),
    ]
    changed = await stored(here, episode)
    assert "With our worst" in changed.text and "A shipping forecast. For Stornoway. But" in changed.text
    assert (reply["speakers"], changed.edit.chapters[0].start) == (["Host", "Ewan"], 9)
    [change] = open_changes(changed)
    assert (change.agent, with_changes_undone(changed, [change.id])) == ("default", episode.transcript)


def speakers_of(transcript):
    return [transcript.speakers[turn.speaker] for turn in transcript.turns]


async def test_a_passage_goes_to_another_speaker_and_comes_back_on_undo(here, episode, edit):
    reply = await edit(
        {"do": "correct", "words": "So you had", "to": "You had"},
        {"do": "said_by", "words": "Where did you begin", "speaker": "guest"},
        {"do": "said_by", "words": "But it gave", "through": "whole box", "speaker": "Caller"},
    )
    changed = await stored(here, episode)
    assert reply["changed"] == "1 correction and 2 speaker changes"
    assert speakers_of(changed) == ["Host", "Guest", "Host", "Guest", "Caller"]
    assert changed.words[changed.turns[1].first].text == "Where"

    [change] = open_changes(changed)
    assert with_changes_undone(changed, [change.id]).words == episode.transcript.words
    given_since = edits.reassigned(changed, 3, 4, speaker=2)
    assert speakers_of(with_changes_undone(given_since, [change.id]))[:3] == ["Host", "Caller", "Host"]


async def test_one_name_for_two_speakers_merges_them_until_that_is_undone(here, episode, edit):
    reply = await edit({"do": "rename_speaker", "speaker": "Guest", "to": "host"})
    merged = await stored(here, episode)
    assert set(speakers_of(merged)) == {"Host"} and reply["changed"] == "1 speaker name"
    [change] = open_changes(merged)
    assert with_changes_undone(merged, [change.id]) == episode.transcript


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"do": "correct", "words": "Stornaway", "to": "x"}, "is said 2 times, at 9.1, 10.3 s. Quote more"),
        (
            {"do": "correct", "words": "the worst tapes", "to": "x"},
            "The nearest is “the worst tape,”, at 3.1",
        ),
        ({"do": "correct", "words": "Stornaway", "to": "x", "occurrence": 3}, "no occurrence 3"),
        ({"do": "correct", "words": "winter", "to": "x", "at": 400}, "not near 400 s"),
        ({"do": "correct", "words": "winter", "with": "x"}, "correct takes: words, through, at"),
        ({"do": "propose_cut", "words": "winter", "through": "recordings"}, "is not said after"),
        ({"do": "cut", "words": "winter"}, "do must be one of: correct,"),
        ({"do": "rename_speaker", "speaker": "Bo", "to": "x"}, "There are: Host, Guest."),
        ({"do": "cue", "words": "winter", "start": 4000, "end": 5000}, "the recording ends at 12.0"),
        ({"do": "translate", "language": "French", "texts": {"1": "x"}}, "not a language code"),
        ({"do": "translate", "language": "fr", "texts": ["x"]}, "cues and 1 texts"),
        ({"do": "translate", "language": "fr", "texts": {"99": "x"}}, "no cue 99"),
        ({"do": "shift_cues", "seconds": -9}, "A cue would be gone"),
    ],
)
async def test_one_wrong_change_stops_all_and_says_what_to_do(here, agent, episode, change, said):
    changes = [{"do": "correct", "words": "honestly", "to": "frankly"}, change]
    message = (await agent.error(EDIT, transcript=episode.listed.id, changes=changes))["message"]
    assert message.startswith("Change 2: ") and said in message
    assert await stored(here, episode) == episode.transcript


async def test_cuts_are_only_proposed_and_the_agent_learns_what_became_of_them(here, agent, episode, edit):
    quotes = ("Where did you begin", "honestly", "A weather report")
    proposals = [{"do": "propose_cut", "words": words, "reason": "An aside"} for words in quotes]
    assert (await edit(*proposals))["proposed"] == 3
    assert "proposed" not in await edit(*proposals)
    waiting = await stored(here, episode)
    assert not waiting.edit.cuts and not open_changes(waiting)
    assert b"begin" in (await exported(agent, episode, format="srt", edited=True))[1]
    first, second, _ = (each.id for each in waiting.edit.proposals)
    await here.studio.transcripts.change(
        episode.listed.id, lambda now: cutting.rejected(cutting.accepted(now, [first]), [second])
    )
    rows = (await edit(show="proposals"))["proposals"]
    assert [row["state"] for row in rows] == ["accepted", "rejected", "waiting"]
    assert b"begin" not in (await exported(agent, episode, format="srt", edited=True))[1]
    whole, content = await exported(agent, episode, format=".SRT")
    assert whole["filename"] == "episode.srt" and b"begin" in content
    sound, _ = await exported(agent, episode, format="flac", edited=True)
    assert duration_of(sound["local_path"]) == pytest.approx(12 - rows[0]["end"] + rows[0]["start"], abs=0.1)


async def test_a_translation_is_written_cue_by_cue_and_exported(agent, episode, edit):
    cues = (await edit())["cues"]
    reply = await edit({"do": "translate", "language": "fr", "texts": {"1": "Un"}})
    assert reply["translations"] == {"fr": {"untranslated_cues": len(cues) - 1}}
    await edit(
        {"do": "translate", "language": "fr", "texts": [f"Réplique {row['n']}" for row in cues]},
        {"do": "correct", "language": "fr", "words": "Réplique 2", "to": "Deux"},
    )
    rows = (await edit(language="fr"))["cues"]
    assert [(row["start"], row["end"]) for row in rows] == [(row["start"], row["end"]) for row in cues]
    asset, content = await exported(agent, episode, format="json", language="fr")
    assert asset["filename"] == "episode.fr.json"
    assert json.loads(content)["text"].startswith("Réplique 1 Deux Réplique 3")
    refusal = await agent.error(EXPORT, transcript=episode.listed.id, format="srt", language="de")
    assert refusal["code"] == "translation_not_found"


async def test_changes_may_come_as_text(agent, episode):
    changes = json.dumps([{"do": "shift_cues", "seconds": 0.5}])
    assert (await agent.call(EDIT, transcript=episode.listed.id, changes=changes))[
        "changed"
    ] == "1 subtitle shift"
    assert (await agent.error(EDIT, transcript=episode.listed.id, changes="[{"))[
        "code"
    ] == "invalid_arguments"


@pytest.mark.slow
async def test_a_captioned_clip_has_the_shape_asked_for(agent, episode):
    clip, _ = await exported(agent, episode, format="mp4", start_seconds=6, end_seconds=7, shape="9:16")
    assert (clip["width"], clip["height"]) == (1080, 1920)
    assert (
        duration_of(clip["local_path"]) == pytest.approx(1, abs=0.1)
        and len(streams_of(clip["local_path"])) == 2
    )


async def test_a_long_transcript_is_read_in_pages(here, agent):
    asset = await here.studio.assets.import_bytes(samples.babble(1), "long.wav")
    await here.studio.transcripts.add(asset, long_talk(0.5), "Test")
    first = await agent.call(EDIT, transcript=asset.id)
    rows = await agent.every(EDIT, "cues", transcript=asset.id)
    assert [row["n"] for row in rows] == list(range(1, first["cue_count"] + 1)) and first["next_cursor"]
    [late, *_] = (await agent.call(EDIT, transcript=asset.id, from_seconds=900))["cues"]
    assert late == next(row for row in rows if row["end"] >= 900)


async def test_another_agents_temporary_recording_is_out_of_reach(here, agent):
    added = await agent.add("mine.wav", samples.babble(3))
    asset = await here.studio.assets.get(added["asset_id"])
    here.studio._library.transcripts.add("trn_hidden", asset.id, spoken("A secret."), "Test", "default")
    await agent.call(EDIT, transcript="trn_hidden", changes=[{"do": "correct", "words": "A", "to": "My"}])
    other = await here.another("other")
    for name in (asset.id, "trn_hidden"):
        assert (await other.error(EDIT, transcript=name))["code"] == "asset_not_found"
        assert (await other.error(EXPORT, transcript=name, format="txt"))["code"] == "asset_not_found"
