"""The stand-in's transcription and questions: calls that block, make no job, and answer in their text."""

import io
import threading
from dataclasses import dataclass

import av

from tests.support.standin_tools import ToolError

TEXT = "<|speaker:0|> Where did you begin? <|speaker:1|> With 25 tapes. [laughter] In Stornoway, mostly."
BARE = "Where did you begin With twenty five tapes In Stornoway mostly"


@dataclass
class Charge:
    tool: str
    size: int
    seconds: float | None
    has_picture: bool


class Reader:
    def __init__(self, drive):
        self._drive = drive
        self.ledger = []
        self.text = TEXT
        self.bare = BARE
        self.answer = "At 0:01 a boat comes in."
        self.truncated = False
        self.gate = threading.Event()  # Calls wait while it is clear.
        self.gate.set()

    def media__transcribe(self, media, timestamps=False, tag_audio_events=True, language=""):
        charge = self._charge("media__transcribe", media)
        words = self.bare.split()
        step = min(0.25, charge.seconds / max(len(words), 1))
        segments = [
            {"text": word, "start": n * step, "end": (n + 0.8) * step} for n, word in enumerate(words)
        ]
        data = {"duration": charge.seconds, "language_code": "en"}
        return _result(self.text, data | ({"segments": segments} if timestamps else {}))

    def media__understand(self, prompt, media, start_seconds=0, end_seconds=None, max_cost_credits=None, **_):
        charge = self._charge("media__understand", media)
        end = end_seconds or (start_seconds + max_cost_credits * 5 if max_cost_credits else charge.seconds)
        data = {"truncated": self.truncated, "usage": {"output_tokens": 9}}
        return _result(self.answer, data | ({"analyzed_seconds": end - start_seconds} if end else {}))

    def _charge(self, tool, media):
        self.gate.wait(60)
        charge = Charge(tool, 0, None, True) if media.startswith("https://") else self._measure(tool, media)
        if tool == "media__transcribe" and (charge.seconds > 3600.1 or charge.size > 100_000_000):
            raise ToolError("media_too_long")
        self.ledger.append(charge)
        return charge

    def _measure(self, tool, path):
        if path not in self._drive:
            raise ToolError("file_missing", f"No file {path}")
        with av.open(io.BytesIO(self._drive[path])) as file:
            seconds = file.duration and file.duration / av.time_base
            return Charge(tool, len(self._drive[path]), seconds, bool(file.streams.video))


def _result(text, data):
    return {"content": [{"type": "text", "text": text}], "structuredContent": data}
