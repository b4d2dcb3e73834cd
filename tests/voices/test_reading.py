import dataclasses

import numpy as np
import pysubs2
import pytest
import soundfile

from mediastudio.backends.models import Voice
from mediastudio.runs.run import FULL_CONSENT, RunPlan
from mediastudio.ui.library.grid_tile import GridTile, second_line
from mediastudio.voices import planner
from mediastudio.voices.export_options import ExportOptions
from mediastudio.voices.line_reading import line_reading, phrase_at
from mediastudio.voices.plan import key_of
from mediastudio.voices.pronunciations import Pronouncer
from mediastudio.voices.script import Line, Script
from mediastudio.voices.subtitles import Subtitle, subtitle_text


async def planned(studio, voice_id, *lines):
    return (await studio.speech_jobs.plan_script(Script("s", "", lines, {"A": voice_id}))).sayings


async def test_a_line_says_how_it_reads_and_where_that_differs_from_its_text(studio):
    await studio.speech_jobs.set_pronunciations([("sql", "sequel")])
    text = " Dr.  Ng sold **SQL** for $5. [pause]"
    [line] = await planned(studio, "john", Line("A", text))
    assert line.reads_as == "Doctor Ng sold sequel for five dollars. [pause]"
    assert [(text[start:end], said) for start, end, said in line.changes] == [
        ("Dr.", "Doctor"),
        ("SQL", "sequel"),
        ("$5", "five dollars"),
    ]


@pytest.mark.parametrize(
    ("line", "reads_as"),
    [
        (Line("A", "New York in 1908"), "Noo Yawk in the year eight"),
        (Line("A", "New York", respellings=(("York", "Yorick"),)), "New Yorick"),
        (Line("A", "In 1908", respellings=(("1908", "1,908"),)), "In one thousand nine hundred eight"),
        (Line("A", "Henry IV has 2", respellings=(("IV", "I V"),)), "Henry I V has two"),
        (Line("A", "Act I is on", respellings=(("I", "I"),)), "Act I is on"),
        (Line("A", "I. I Am Born", role="heading"), "One. I Am Born"),
    ],
)
async def test_a_lines_respelling_wins_over_a_pronunciation_and_both_over_the_rules(studio, line, reads_as):
    await studio.speech_jobs.set_pronunciations([("New York", "Noo Yawk"), ("1908", "the year eight")])
    [saying] = await planned(studio, "john", line)
    assert (saying.reads_as, saying.remark) == (reads_as, "")


async def test_a_hosted_line_is_sent_as_written_under_the_key_that_it_has_always_had(hosted):
    await hosted.speech_jobs.set_pronunciations([("SQL", "sequel")])
    [line] = await planned(hosted, "v00", Line("A", " Dr. Ng sold  **SQL** for $49.95. [laughs]"))
    assert line.reads_as == line.request.values["text"] == "Dr. Ng sold **sequel** for $49.95. [laughs]"
    assert line.request.key == "take:2395e4ccaa67806d1b34ec6ce3bd698a"


async def test_a_local_take_is_found_again_only_if_its_line_reads_as_it_did(studio):
    plain, price = await planned(studio, "john", Line("A", "It is free."), Line("A", "It is $5."))
    assert plain.request.key == key_of(plain.request.model.id, plain.request.values)
    assert price.request.key != key_of(price.request.model.id, price.request.values)


async def test_only_a_changed_line_is_planned_again(studio, monkeypatch):
    script = Script("s", "", tuple(Line("A", f"Line {number}.") for number in range(20)), {"A": "john"})
    await studio.speech_jobs.plan_script(script)
    read = []
    monkeypatch.setattr(
        planner,
        "line_reading",
        lambda text, *rest, **named: read.append(text) or line_reading(text, *rest, **named),
    )
    await studio.speech_jobs.plan([("john", "An audition.")], script.delivery._replace(speed=2))
    await studio.speech_jobs.plan_script(
        dataclasses.replace(script, lines=(Line("A", "New."), *script.lines))
    )
    assert read == ["An audition.", "New."]
    await studio.speech_jobs.set_pronunciations([("Line", "Row")])
    assert (await studio.speech_jobs.plan_script(script)).sayings[3].reads_as == "Row three."


@pytest.mark.parametrize(
    ("span", "phrase"),
    [
        ((1, 1), ("O’Neil", "O’Neil")),
        ((16, 16), ("$1.5 million", "one point five million dollars")),
        ((9, 14), ("won $1.5 million", "won one point five million dollars")),
    ],
)
def test_a_caret_or_a_selection_takes_in_all_that_is_read_as_one(span, phrase):
    text = "O’Neil’s won $1.5 million."
    voice = Voice("v", "V", languages=("en",), model_id="local")
    assert phrase_at(text, line_reading(text, (), Pronouncer([]), voice=voice).changes, *span) == phrase


async def spoken(studio, *lines):
    script = Script("s", "Boat", lines, {"A": "john"})
    plan = await studio.speech_jobs.plan_script(script)
    for job in await studio.speech_jobs.speak(plan.unspoken()):
        plan.note(await studio.jobs.wait(job.id))
    return script, plan


async def sentence_starts(studio, take):
    """The pauses between a take's sentences are its only long runs of exact silence."""
    sound, rate = soundfile.read(await studio.assets.path(take.assets[0]))
    audible = np.flatnonzero(sound)
    return [0, *(audible[1:][np.diff(audible) > 0.2 * rate] / rate)]


@pytest.mark.slow
async def test_subtitles_inside_a_long_line_keep_the_written_form_and_come_on_time(studio, tmp_path):
    sentences = [
        "It cost $1,249.95 in 1908.",
        "Dr. Ames of the WHO paid at 9:05 AM.",
        "Nobody else had thought to bring any.",
        "Henry VIII owed 3/4 of it.",
    ]
    line = Line("A", " ".join(sentences), respellings=(("WHO", "World Health Organization in Geneva"),))
    script, plan = await spoken(studio, line)
    saved = await studio.script_exports.save(script, plan, tmp_path / "a.wav", ExportOptions(subtitles="srt"))
    cues = pysubs2.load(saved.paths[1])
    assert [" ".join(cue.plaintext.split()) for cue in cues] == sentences
    starts = await sentence_starts(studio, plan.take(0))
    assert [cue.start / 1000 for cue in cues] == pytest.approx(starts, abs=0.3)


@pytest.mark.slow
async def test_a_respelled_take_is_named_and_captioned_as_it_was_written(studio):
    await studio.speech_jobs.set_pronunciations([("SQL", "the structured query language")])
    _, plan = await spoken(studio, Line("A", "SQL costs $49.95. Buy it."))
    take = plan.take(0)
    quotes = await studio.transcription.quote(take.assets[0])
    [job] = (await studio.runs.start([RunPlan.of(quotes)], FULL_CONSENT)).jobs
    await studio.jobs.wait(job.id)
    stored = await studio.transcripts.of_asset(take.assets[0].id)
    transcript = (await studio.transcripts.open(stored.id)).transcript
    assert transcript.text == take.prompt == "SQL costs $49.95. Buy it." and not transcript.notes
    name, _, price, buy, _ = transcript.words
    assert name.end - name.start > 1 and price.end - price.start > 1.5
    assert buy.start == pytest.approx((await sentence_starts(studio, take))[1], abs=0.3)
    tile = GridTile(await studio.assets.get(take.assets[0].id), members=11, picture=None, match=None)
    assert second_line(tile) == "11 spoken lines"


@pytest.mark.parametrize("format", ["srt", "vtt"])
def test_subtitles_can_leave_out_the_speakers_names(format):
    subtitles = [Subtitle(0, 1, "Ann", "One."), Subtitle(1, 2, "Bo", "Two.")]
    assert "Ann" in subtitle_text(subtitles, format)
    assert "Ann" not in subtitle_text(subtitles, format, names_speakers=False)
