"""Check, with real Piper and Whisper base, and against the stand-in for a paid voice."""

import asyncio
import dataclasses

import pytest

from mediastudio.backends.local.speech.inputs import DEFAULT_VOICE
from mediastudio.jobs.job import State
from mediastudio.studio.events import JobChanged
from mediastudio.studio.studio import open_studio
from mediastudio.studio.voices.script_checks import MOST_TAKES
from mediastudio.voices.check_marks import CHECK_TASK
from mediastudio.voices.script import Line, Script

RIGHT = "The children played in the garden all morning."
MISREAD = "We took the yellow bicycle to the station."
SCRIPT = Script("s", "Garden", (Line("Ann", RIGHT), Line("Ann", MISREAD)), {"Ann": DEFAULT_VOICE})


async def spoken(studio, script):
    plan = await studio.speech_jobs.plan_script(script)
    for job in await studio.speech_jobs.speak(plan.unspoken()):
        plan.note(await studio.jobs.wait(job.id))
    return plan


def misread(studio, monkeypatch, readings):
    """The voice is given each of `readings` in turn, in place of the second line."""
    submit = studio._local.submit
    readings = iter(readings)

    async def misreading(model_id, values):
        is_it = values.get("text") == MISREAD
        return await submit(model_id, values | {"text": next(readings)} if is_it else values)

    monkeypatch.setattr(studio._local, "submit", misreading)


def watch_checks(studio):
    jobs = {}

    def note(event):
        if isinstance(event, JobChanged) and event.job.task == CHECK_TASK:
            jobs[event.job.id] = event.job

    studio.events.subscribe(note)
    return jobs


async def test_a_skipped_word_is_marked_until_it_is_passed_and_no_take_is_heard_twice(studio, monkeypatch):
    misread(studio, monkeypatch, [MISREAD.replace("yellow ", "")])
    plan = await spoken(studio, SCRIPT)
    jobs = watch_checks(studio)
    found = await studio.script_checks.check(SCRIPT, retry=False)
    # Piper never says a line the same way twice, so Whisper base now and then mishears another word too.
    assert 1 in found.marked and len(found.lines[0].differences) <= 1
    assert "garden" in found.lines[0].heard
    assert any("yellow" in MISREAD[each.start : each.end] for each in found.lines[1].differences)
    assert all(job.estimate == 0 and not job.assets for job in jobs.values())
    assert not await studio.transcripts.listing()

    jobs.clear()
    for place in found.marked:
        await studio.script_checks.accept(found.lines[place])
    again = await studio.script_checks.check(SCRIPT)
    assert (again.marked, again.retried, jobs) == ([], (), {})
    assert await studio.script_checks.results(SCRIPT, plan) == again.lines


@pytest.mark.slow
async def test_a_local_line_is_retried_a_few_times_and_its_best_take_is_used(studio, monkeypatch):
    misread(studio, monkeypatch, ["We took the station.", MISREAD.replace("yellow ", ""), "We went home."])
    script = dataclasses.replace(SCRIPT, lines=SCRIPT.lines[1:])
    await spoken(studio, script)
    found = await studio.script_checks.check(script)
    takes = (await studio.speech_jobs.plan_script(script)).takes(0)
    assert (found.retried, len(takes)) == ((0,), MOST_TAKES)
    assert found.script.lines[0].take == found.lines[0].take == takes[1].id
    again = await studio.script_checks.check(script)
    assert (again.retried, again.script) == ((), found.script)


@pytest.mark.slow
async def test_a_paid_line_is_never_retried_unasked(hosted, speech_service):
    script = dataclasses.replace(SCRIPT, lines=SCRIPT.lines[:1], cast={"Ann": "v00"})
    await spoken(hosted, script)  # The stand-in's sound has none of the words.
    found = await hosted.script_checks.check(script, retry=True)
    assert (found.marked, found.retried, found.script) == ([0], (), script)
    assert len(speech_service.calls("media__generate")) == 1


@pytest.mark.slow
async def test_giving_up_cancels_a_check_and_closing_keeps_it_for_the_next_start(folder):
    async def interrupted(studio):
        jobs = watch_checks(studio)
        checking = asyncio.create_task(studio.script_checks.check(script))
        while not jobs:
            await asyncio.sleep(0.01)
        checking.cancel()
        with pytest.raises(asyncio.CancelledError):
            await checking
        return next(iter(jobs.values()))

    script = dataclasses.replace(SCRIPT, lines=SCRIPT.lines[:1])
    async with open_studio(folder) as studio:
        plan = await spoken(studio, script)
        assert (await interrupted(studio)).state is State.CANCELED
        studio.begin_closing()
        left = await interrupted(studio)
    async with open_studio(folder) as studio:
        assert await studio.script_checks.results(script, plan) == {}
        await studio.jobs.carry_on()
        assert (await studio.jobs.wait(left.id)).state is State.SUCCEEDED
        assert "garden" in (await studio.script_checks.results(script, plan))[0].heard
