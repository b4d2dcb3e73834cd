"""How long it takes to work out how a book is read, at first and after one keystroke."""

import asyncio
import dataclasses
import time

from benchmarks.harness import Result
from mediastudio.backends.local.speech.sentences import split_sentences
from mediastudio.backends.reading.spoken_form import spoken_form
from mediastudio.folders import DataFolder
from mediastudio.studio.studio import open_studio
from mediastudio.voices.script import NARRATOR, Line, Script

LINE_COUNT = 6000
# It has a title and a number. That is more to write out than most prose has.
LINE = "“I am late,” said Mr. Lee, who had counted {} boats as they came in past the light."


def reading_speed(scratch):
    lines = tuple(Line(NARRATOR, LINE.format(number)) for number in range(LINE_COUNT))
    book = "\n\n".join(line.text for line in lines)
    started = time.perf_counter()
    spoken_form(book, "en-US")
    seconds = time.perf_counter() - started
    started = time.perf_counter()
    split_sentences(book)
    splitting_seconds = time.perf_counter() - started
    first, again = asyncio.run(
        planning_seconds(DataFolder(scratch), Script("book", "Book", lines).fully_cast())
    )
    return [
        Result(
            name=f"Spoken form of {len(book.split()):,} words, beside cutting them into sentences",
            value=seconds * 1000,
            baseline=splitting_seconds * 1000,
            unit="ms",
            target=600,
        ),
        Result(
            name=f"Planning {LINE_COUNT:,} lines after an edit, beside the first time",
            value=again * 1000,
            baseline=first * 1000,
            unit="ms",
            target=200,
        ),
    ]


async def planning_seconds(folder, script):
    edited = dataclasses.replace(script, lines=(Line(NARRATOR, "A new first line."), *script.lines[1:]))
    seconds = []
    async with open_studio(folder) as studio:
        for each in (script, edited):
            started = time.perf_counter()
            await studio.speech_jobs.plan_script(each)
            seconds.append(time.perf_counter() - started)
    return seconds
