"""How many spoiled takes Check finds, and how many good ones it marks."""

import asyncio
import random
from typing import NamedTuple

from benchmarks.book_check_lines import UNSEEN
from benchmarks.harness import Result
from mediastudio.folders import DataFolder
from mediastudio.studio.studio import open_studio
from mediastudio.voices.script import Line, Script

VOICES = [f"en_US-{name}-medium" for name in ("ljspeech", "john", "kristin", "bryce", "norman")]
FAULTS = ("dropped", "swapped", "replaced", "added")
SEED = 18


class Case(NamedTuple):
    voice: str
    line: str
    given: str  # What the voice is really given.
    fault: str  # Empty for a good take.


def check_accuracy(scratch, lines=UNSEEN):
    """Each line is spoken well by one voice, and with one fault by another. The script is then checked."""
    cases = cases_of(lines)
    found = asyncio.run(checked(DataFolder(scratch), cases))
    wrong = [
        (case, check) for case, check in zip(cases, found, strict=True) if check.is_marked != bool(case.fault)
    ]
    for case, check in wrong:
        print(f"  {case.fault or 'good'}, {case.voice}: {case.given!r}, heard as {check.heard!r}")
    missed = sum(bool(case.fault) for case, _ in wrong)
    count = len(lines)
    return [
        Result(f"Check: spoiled takes missed, of {count}", missed, count, "takes", target=count // 10),
        Result(
            f"Check: good takes marked, of {count}", len(wrong) - missed, count, "takes", (count - 1) // 10
        ),
    ]


async def checked(folder, cases):
    lines = tuple(Line(case.voice, case.line) for case in cases)
    script = Script("check", "Check", lines, cast={voice: voice for voice in VOICES})
    async with open_studio(folder) as studio:
        plan = await studio.speech_jobs.plan_script(script)
        requests = [saying.request for saying in plan.sayings]
        misread(
            studio,
            {(case.voice, each.values["text"]): case for case, each in zip(cases, requests, strict=True)},
        )
        # One voice after another, so that each is loaded once.
        by_voice = sorted(plan.places, key=lambda place: cases[place].voice)
        for job in await studio.speech_jobs.speak(plan.unspoken(by_voice)):
            await studio.jobs.wait(job.id)
        found = await studio.script_checks.check(script, retry=False)
    return [found.lines[place] for place in plan.places]


def misread(studio, cases):
    """Changes the text on its way to the voice, so that the script knows nothing of the fault."""
    submit = studio._local.submit

    async def misreading(model_id, values):
        case = cases.get((values.get("voice_id"), values.get("text")))
        return await submit(model_id, values | {"text": case.given} if case and case.fault else values)

    studio._local.submit = misreading


def cases_of(lines):
    chance = random.Random(SEED)
    vocabulary = [word.lower() for line in lines for word in line.split() if word.isalpha()]
    first = []
    second = []
    for number, line in enumerate(lines):
        fault = FAULTS[number % len(FAULTS)]
        good = Case(VOICES[number % len(VOICES)], line, line, fault="")
        bad = Case(VOICES[(number + 1) % len(VOICES)], line, spoiled(line, fault, vocabulary, chance), fault)
        # Good and spoiled takes are mixed, and the two of a line lie too far apart to share a window.
        earlier, later = chance.sample([good, bad], 2)
        first.append(earlier)
        second.append(later)
    return first + second


def spoiled(line, fault, vocabulary, chance):
    """The line with one fault, at any word. Its commas and its last stop stay where they are."""
    words = [word.rstrip(",") for word in line[:-1].split()]
    marks = ["," * word.endswith(",") for word in line[:-1].split()]
    at = chance.randrange(len(words) - (fault == "swapped"))
    other = chance.choice([word for word in vocabulary if word != words[at].lower()])
    if fault == "dropped":
        del words[at]
        del marks[at]
    elif fault == "swapped":
        words[at], words[at + 1] = words[at + 1], words[at]
    elif fault == "replaced":
        words[at] = other
    else:
        words.insert(at, other)
        marks.insert(at, "")
    return " ".join(word + mark for word, mark in zip(words, marks, strict=True)) + line[-1]
