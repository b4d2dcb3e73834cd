"""A book of 100,000 words in the real window: opening it, and typing in it while its takes arrive.

The baseline is Qt's own text editor with the same text, which keeps no speakers, prices or takes.
"""

import asyncio
import random
import time

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import QApplication, QTextEdit

from benchmarks.harness import Result, in_window, painted_milliseconds
from benchmarks.library_probe import until
from mediastudio.folders import DataFolder
from tests.support.sound import SoundServer

WORDS = 100_000
CHAPTERS = 30
SPEAKERS = ("Tom", "Anna", "Maria", "Peter")
VOCABULARY = [
    "the",
    "tide",
    "had",
    "turned",
    "before",
    "anyone",
    "thought",
    "to",
    "look",
    "for",
    "boat",
    "it",
    "was",
    "tied",
    "here",
    "an",
    "hour",
    "ago",
    "then",
    "somebody",
    "has",
    "taken",
    "and",
    "they",
    "knew",
    "channel",
    "neither",
    "of",
    "them",
    "looked",
    "at",
    "lighthouse",
    "morning",
    "harbour",
    "water",
    "golden",
]
TYPED = " and then\r the gulls \b\b came back in 1908"
KEY_SECONDS = 0.08
WORD_SECONDS = 0.4  # Long enough for the script to be saved and priced between two words.
_KEYS = {"\r": Qt.Key.Key_Return, "\b": Qt.Key.Key_Backspace}


def open_and_type(scratch):
    scratch.mkdir(exist_ok=True)
    with SoundServer():
        return in_window(DataFolder(scratch / "data"), lambda bench: _measure(bench, scratch))


def book_text(chapters):
    """Markdown, with a heading for each of `chapters`, and quoted speech in two paragraphs of three."""
    chance = random.Random(chapters)

    def words(count):
        return " ".join(chance.choices(VOCABULARY, k=count)).capitalize()

    paragraphs = []
    written = 0
    headings = 0
    while written < WORDS:
        if headings < chapters and written >= headings * WORDS / chapters:
            headings += 1
            paragraphs.append(f"# Chapter {headings}")
        kinds = (
            f"{words(24)} in {chance.randint(1850, 1950)}. {words(22)}.",
            f"“{words(9)},” said {chance.choice(SPEAKERS)}. “{words(14)}.”",
            f"“{words(10)}?” {words(16)}.",
        )
        paragraphs.append(chance.choice(kinds))
        written += len(paragraphs[-1].split())
    return "\n\n".join(paragraphs)


async def _measure(bench, scratch):
    voices = bench.workspaces.show_voices()
    script = voices.script
    await until(lambda: voices.main_pane.isEnabled() and script.draft.is_planned)
    results = []
    for name, chapters in (("one_chapter_book", 0), ("book", CHAPTERS)):
        path = scratch / f"{name}.md"
        path.write_text(book_text(chapters), encoding="utf-8")
        bare_open, bare_stall = await _bare(path)
        began = time.perf_counter()
        await script.files.import_script(path)
        script.view.viewport().repaint()
        opened = time.perf_counter() - began
        await until(lambda: script.progress.is_current)
        priced = time.perf_counter() - began
        script.view.go_to(len(script.draft.script.lines) // 2, 5)
        await asyncio.sleep(1)
        results += [
            Result(f"{name}_opens", opened, bare_open, "s", 3),
            Result(f"{name}_is_priced", priced, bare_open, "s", 3),
            Result(f"{name}_typing_stall", await _typing_stall(script.view), bare_stall, "ms", 50),
        ]
    script.speak_all_button.click()
    await until(lambda: script.progress.total.spoken > 0)
    stall = await _typing_stall(script.view)
    script.player.stop_speaking()
    await asyncio.sleep(1)
    return [*results, Result("book_typing_stall_while_spoken", stall, bare_stall, "ms", 50)]


async def _bare(path):
    editor = QTextEdit()
    editor.resize(900, 700)
    editor.show()

    def open_text():
        editor.setPlainText(path.read_text(encoding="utf-8"))
        editor.setTextCursor(QTextCursor(editor.document().findBlockByNumber(1500)))

    seconds = painted_milliseconds(open_text) / 1000
    await asyncio.sleep(1)
    stall = await _typing_stall(editor)
    editor.close()
    editor.deleteLater()
    return seconds, stall


async def _typing_stall(editor):
    """The longest that the window's thread is away, in milliseconds, while `TYPED` is typed."""

    async def type_keys():
        for character in TYPED:
            key = _KEYS.get(character, Qt.Key.Key_unknown)
            press = QKeyEvent(QEvent.Type.KeyPress, key, Qt.KeyboardModifier.NoModifier, character)
            QApplication.postEvent(editor, press)
            await asyncio.sleep(WORD_SECONDS if character == " " else KEY_SECONDS)
        await asyncio.sleep(1)

    typing = asyncio.ensure_future(type_keys())
    longest = 0
    while not typing.done():
        began = time.perf_counter()
        await asyncio.sleep(0.001)
        longest = max(longest, time.perf_counter() - began)
    return longest * 1000
