"""A film's title cards, and those that stand in for shots. They are drawn with no job. It blocks."""

import hashlib
import json
import tempfile
from pathlib import Path

from mediastudio.backends.local.drawing.canvas import frame_size, gradient
from mediastudio.backends.local.models import title_card
from mediastudio.films.film import Film, Shot
from mediastudio.films.layout import card_rows
from mediastudio.library.disk import sync_file

_MOST_KEPT = 2000  # More than one film can have.
_LONGEST_PROMPT = 300


class Cards:
    def __init__(self, folder: Path, resolution: str = "") -> None:
        """With a `resolution`, cards are drawn at that in place of their film's."""
        self._resolution = resolution
        self._folder = folder

    def title(self, film: Film, shot: Shot) -> Path:
        return self._card(film, shot, text=shot.title or "", subtitle=shot.subtitle, palette=film.palette)

    def stand_in(self, film: Film, shot: Shot, heading: str = "", words: str = "") -> Path:
        """It is dull on purpose."""
        subtitle = " ".join(words.split())[:_LONGEST_PROMPT]
        return self._card(film, shot, text=heading, subtitle=subtitle, palette="graphite")

    def _card(self, film: Film, shot: Shot, *, text: str, subtitle: str, palette: str) -> Path:
        values = {"text": text, "subtitle": subtitle, "palette": palette, "font": film.font}
        size = frame_size(film.aspect_ratio, self._resolution or film.resolution)
        rows = card_rows(film, shot, size)
        key = hashlib.sha256(json.dumps([values, size, rows]).encode()).hexdigest()[:32]
        path = self._folder / f"{key}.png"
        if not path.exists():
            self._folder.mkdir(parents=True, exist_ok=True)
            self._prune()
            card = gradient(palette, size)
            if text.strip() or subtitle.strip():
                lettering = title_card.lettering_of(title_card.MODEL.with_defaults(values), size, rows)
                card.paste(lettering, mask=lettering)
            with tempfile.TemporaryDirectory(dir=self._folder) as scratch:
                card.save(drawn := Path(scratch, "card.png"), compress_level=3)
                sync_file(drawn)
                drawn.replace(path)
        return path

    def _prune(self) -> None:
        cards = list(self._folder.glob("*.png"))
        if len(cards) >= _MOST_KEPT:
            for card in sorted(cards, key=lambda card: card.stat().st_mtime)[: _MOST_KEPT // 10]:
                card.unlink(missing_ok=True)
