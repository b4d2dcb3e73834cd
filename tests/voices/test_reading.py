import dataclasses

import pytest

from mediastudio.voices import planner
from mediastudio.voices.plan import key_of
from mediastudio.voices.script import Line, Script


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
    line_reading = planner.line_reading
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
