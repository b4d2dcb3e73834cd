"""A script in the real window, heard at a PulseAudio null sink, beside Piper alone; and then a book.

`VOICE_PARTS=window,check scripts/bench voices` runs only those parts.
"""

import asyncio
import gc
import os
import random
import statistics
import subprocess
import time
from pathlib import Path

from piper import PiperVoice

from benchmarks import book_check, book_export, book_import, book_window, reading
from benchmarks.harness import Result, in_window
from mediastudio.backends.local.speech import piper_voices
from mediastudio.backends.local.speech.inputs import DEFAULT_VOICE
from mediastudio.backends.protocol import unreported
from mediastudio.folders import DataFolder
from mediastudio.voices.script import Line, Script
from tests.support.processes import workers_of
from tests.support.sound import Ear, SoundServer

ROUNDS = 15
LINES = 100
WORDS_A_LINE = 50
PROSE = (
    "the tide had turned before anyone thought to look for boat it was tied here an hour ago then somebody "
    "has taken and they knew channel neither of them looked at lighthouse morning harbour water golden"
)


def run(scratch):
    parts = {
        "script": speaking,
        "reading": reading.reading_speed,
        "import": book_import.import_book,
        "window": book_window.open_and_type,
        "check": book_check.check_accuracy,
        "acx": book_export.acx_limits,
        "export": book_export.export_growth,
    }
    results = []
    for name in os.environ.get("VOICE_PARTS", ",".join(parts)).split(","):
        (scratch / name).mkdir(parents=True)
        results += parts[name](scratch / name)
    return results


def speaking(scratch):
    with SoundServer():
        return in_window(DataFolder(scratch), lambda bench: Booth(bench).measure())


def sentence(seed, length):
    return f"{' '.join(random.Random(seed).choices(PROSE.split(), k=length)).capitalize()}."


def line(seed):
    """Three sentences."""
    return " ".join(sentence(f"{seed}/{n}", length) for n, length in enumerate((16, 20, WORDS_A_LINE - 36)))


def megabytes():
    """This process's and its children's."""
    gc.collect()
    me = int(Path("/proc/self").resolve().name)
    pages = (int(Path(f"/proc/{pid}/statm").read_text().split()[1]) for pid in (me, *workers_of(me)))
    return sum(pages) * 4096 / 1e6


async def until(condition, step=0.002):
    while not condition():
        await asyncio.sleep(step)


class Booth:
    def __init__(self, bench):
        self.voices = bench.workspaces.show_voices()
        self.ear = Ear(keeps=False)
        self.script = self.voices.script
        self.draft = self.voices.script.draft
        self.piper = PiperVoice.load(
            *piper_voices.files(piper_voices.find(DEFAULT_VOICE, [], unreported), unreported)
        )

    async def measure(self):
        await until(lambda: self.voices.main_pane.isEnabled() and self.voices.browser.known_voices)
        await self.speak([line("warm")])
        await self.bare([line("warm")])
        with self.ear:  # Only where it is needed, since listening closely takes a tenth of a core.
            heard = [await self.first_sound(), await self.cached_sample()]
        return [*heard, *await self.whole_script()]

    async def bare(self, texts):
        def speak():
            began = time.perf_counter()
            for text in texts:
                for chunk in self.piper.synthesize(text):
                    chunk.audio_int16_bytes  # noqa: B018
            return time.perf_counter() - began

        await self.quiet()
        return await asyncio.to_thread(speak)

    async def quiet(self):
        self.voices.speaker.hold()
        await asyncio.sleep(0.5)
        self.ear.clear()

    async def open(self, texts):
        self.draft.open(Script("bench", "Bench", tuple(Line("Narrator", text) for text in texts)))
        await until(lambda: self.draft.is_planned)
        await self.quiet()

    async def speak(self, texts, plays=True):
        """The seconds from the click until every line is in the library."""
        await self.open(texts)
        began = time.perf_counter()
        self.script.speak_button.click()
        if not plays:
            await until(lambda: self.voices.speaker.playing)
            self.voices.speaker.hold()
        await until(lambda: self.draft.takes.plan.takes(len(texts) - 1) and self.is_spoken(), 0.05)
        return time.perf_counter() - began

    def is_spoken(self):
        plan = self.draft.takes.plan
        return all(map(plan.takes, range(len(plan.sayings))))

    async def first_sound(self):
        """Of a script of 100 lines, none of them spoken."""
        known_voices = []
        bare = []
        for number in range(ROUNDS):
            await self.open([line(f"first {number}/{n}") for n in range(LINES)])
            began = time.perf_counter()
            self.script.speak_button.click()
            await until(lambda: self.ear.sounded_at, 0.1)
            known_voices.append((self.ear.sounded_at - began) * 1000)
            await until(lambda: self.draft.takes.plan.attempts(LINES - 1), 0.1)
            self.script.stop_button.click()
            await until(lambda: not any(map(self.draft.takes.plan.under_way, range(LINES))), 0.1)
            bare.append(await self.bare([sentence(f"first {number}/0/0", 16)]) * 1000)
        value = statistics.median(known_voices)
        baseline = statistics.median(bare)
        return Result("first_sound", value, baseline, "ms", 1.2 * baseline)

    async def whole_script(self):
        """Piper alone speaks half of the lines before and half after, so the machine's moods fall on both."""
        texts = [line(number) for number in range(LINES)]
        memory = []

        async def watch_memory():
            for place in (LINES // 5, LINES - 1):
                await until(
                    lambda place=place: (
                        self.draft.planned.lines[0].text == texts[0] and self.draft.takes.plan.takes(place)
                    ),
                    0.5,
                )
                memory.append(megabytes())

        bare = await self.bare(texts[::2])
        whole, _ = await asyncio.gather(self.speak(texts), watch_memory())
        bare += await self.bare(texts[1::2])
        others = [line(f"silent {number}") for number in range(LINES)]
        bare_too = await self.bare(others[::2])
        silent = await self.speak(others, plays=False)
        bare_too += await self.bare(others[1::2])
        edit = await self.speak([*texts[:50], line("edited"), *texts[51:]])
        return [
            Result("script_5000_words", silent, bare_too, "s", 1.1 * bare_too),
            Result("the_same_while_playing", whole, bare, "s", 1.1 * bare),
            Result("memory_at_the_end", memory[1], memory[0], "MB", 1.1 * memory[0]),
            Result("one_edited_line", edit, silent, "s", 0.05 * silent),
        ]

    async def cached_sample(self):
        """The baseline is `paplay` on the same file."""
        browser = self.voices.browser
        known_voices = []
        bare = []
        voice = next(voice for voice in browser.known_voices if voice.id == DEFAULT_VOICE)
        browser.list.stepped.emit(voice)
        await until(lambda: voice.id in browser.list.samples)
        for _ in range(ROUNDS):
            await self.quiet()
            began = time.perf_counter()
            browser.list.stepped.emit(voice)
            await until(lambda: self.ear.sounded_at)
            known_voices.append((self.ear.sounded_at - began) * 1000)
            await self.quiet()
            began = time.perf_counter()
            with subprocess.Popen(
                ["paplay", "--latency-msec=20", browser.list.samples[voice.id].path]
            ) as other:
                await until(lambda: self.ear.sounded_at)
                other.kill()
            bare.append((self.ear.sounded_at - began) * 1000)
        return Result("cached_sample", statistics.median(known_voices), statistics.median(bare), "ms", 100)
