"""A film's title cards, and those that stand in for shots. They are drawn with no job. It blocks."""

import hashlib
import json
import os
import tempfile
from pathlib import Path

from mediastudio.backends.local.models import title_card
from mediastudio.backends.protocol import unreported
from mediastudio.films.film import Film

_MOST_KEPT = 2000  # More than one film can have.
_LONGEST_PROMPT = 300


class Cards:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def title(self, film: Film, text: str, subtitle: str) -> Path:
        return self._card(film, {"text": text, "subtitle": subtitle, "palette": film.palette})

    def stand_in(self, film: Film, heading: str, words: str) -> Path:
        """It is dull on purpose, and its words keep clear of the captions."""
        values = {
            "text": heading,
            "subtitle": " ".join(words.split())[:_LONGEST_PROMPT],
            "palette": "graphite",
        }
        return self._card(film, values)

    def _card(self, film: Film, values: dict[str, str]) -> Path:
        values = values | {
            "aspect_ratio": film.aspect_ratio,
            "resolution": film.resolution,
            "font": film.font,
        }
        if not values["text"].strip():
            values["text"] = "\u200b"  # A card with no title is only its colours.
        path = self._folder / f"{hashlib.sha256(json.dumps(values).encode()).hexdigest()[:32]}.png"
        if not path.exists():
            self._folder.mkdir(parents=True, exist_ok=True)
            self._prune()
            with tempfile.TemporaryDirectory(dir=self._folder) as scratch:
                [drawn] = title_card.run(title_card.MODEL.with_defaults(values), Path(scratch), unreported)
                with drawn.open("rb+") as file:
                    os.fsync(file.fileno())
                drawn.replace(path)
        return path

    def _prune(self) -> None:
        cards = list(self._folder.glob("*.png"))
        if len(cards) >= _MOST_KEPT:
            for card in sorted(cards, key=lambda card: card.stat().st_mtime)[: _MOST_KEPT // 10]:
                card.unlink(missing_ok=True)
