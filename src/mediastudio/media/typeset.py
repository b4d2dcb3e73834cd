"""Setting text as a picture. Typst does the shaping, font fallback, direction and line breaking."""

import functools
import io
import json
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import typst
from PIL import Image

from mediastudio.errors import StudioError

# The last of the serif and mono lists are built into Typst, so a system with no fonts still works.
_FAMILIES = {
    "sans": ["Inter", "Helvetica Neue", "Segoe UI", "Noto Sans", "Liberation Sans", "Arial", "DejaVu Sans"],
    "serif": ["Georgia", "Noto Serif", "Libertinus Serif"],
    "mono": ["Menlo", "Consolas", "Noto Sans Mono", "DejaVu Sans Mono"],
}
_LANGUAGES = (("ja", "[\u3040-\u30ff]"), ("ko", "[\uac00-\ud7af]"), ("zh", "[\u3400-\u9fff]"))
_NOTO_REGIONS = {"ja": "JP", "ko": "KR", "zh": "SC"}
# Thai, Lao, Myanmar, Khmer, Chinese and Japanese break between letters, so they have no unbreakable words.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"
_LONGEST_WORD = 80


@dataclass(frozen=True)
class Paragraph:
    text: str
    scale: float = 1.0
    weight: int = 700
    fade: float = 0.0


def typeset(
    paragraphs: Sequence[Paragraph],
    size: tuple[int, int],
    type_size: float,
    *,
    font: str = "sans",
    colour: str = "#ffffff",
    centred: bool = True,
    anchor: str = "middle",
) -> Image.Image:
    """A transparent picture of `size` holding the text, at `type_size` pixels or as large as fits."""
    parts = [_describe(paragraph) for paragraph in paragraphs if paragraph.text.strip()]
    job = {
        "width": size[0],
        "height": size[1],
        "margin": min(type_size / 5, min(size) / 10),  # Room for marks that reach beyond the line.
        "size": type_size,
        "fonts": _families(font, "".join(part["text"] for part in parts)),
        "colour": colour,
        "centred": centred,
        "anchor": anchor,
        "parts": parts,
    }
    inputs = {"job": json.dumps(job)}
    _check_glyphs(inputs)
    png = _compiler().compile(format="png", ppi=72, sys_inputs=inputs)
    assert isinstance(png, bytes)
    return Image.open(io.BytesIO(png)).convert("RGBA")


def _describe(paragraph: Paragraph) -> dict[str, Any]:
    lines = [" ".join(line.split()) for line in paragraph.text.strip().splitlines()]
    text = "\n".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", "", line) for line in lines)
    # Zero-width spaces let a run that is no word at all wrap, rather than shrink everything.
    text = re.sub(rf"[!-~]{{{_LONGEST_WORD},}}", lambda run: "\u200b".join(run[0]), text)
    directions = (unicodedata.bidirectional(letter) for letter in text)
    return {
        "text": text,
        "words": sorted(set(re.findall(f"[^\\s\u200b/{_UNSPACED}]+", text)), key=lambda w: (len(w), w))[-8:],
        "rtl": next((d for d in directions if d in ("L", "R", "AL")), "L") != "L",
        "lang": _language(text) or "en",
        # Scripts past Latin, Greek and Cyrillic stack marks above and below, or fill the whole line.
        "leading": 0.45 if re.search("[\u0590-\u1eff\u3000-\ud7af]", text) else 0.2,
        "scale": paragraph.scale,
        "weight": paragraph.weight,
        "fade": paragraph.fade,
    }


def _language(text: str) -> str | None:
    return next((code for code, letters in _LANGUAGES if re.search(letters, text)), None)


def _families(font: str, text: str) -> list[str]:
    """The fonts to prefer. Typst falls back to any other that has the letters."""
    noto = "Noto Serif" if font == "serif" else "Noto Sans"
    scripts = {unicodedata.name(letter, "").partition(" ")[0].title() for letter in text if letter.isalpha()}
    # Chinese, Japanese and Korean draw the same characters differently.
    region = _NOTO_REGIONS.get(_language(text) or "", "SC")
    matching = [f"{noto} {script}" for script in (*sorted(scripts), f"CJK {region}")]
    installed = _fonts().families()
    preferred = [family for family in _FAMILIES[font] if family in installed][:1]
    return [*preferred, *(family for family in matching if family in installed)] or ["Libertinus Serif"]


def _check_glyphs(inputs: dict[str, str]) -> None:
    # A PNG would quietly show empty boxes, but the PDF/A standard forbids them and Typst enforces it.
    try:
        _compiler().compile(format="pdf", pdf_standards="a-2b", sys_inputs=inputs, pdf_tags=False)
    except typst.TypstError as error:
        if missing := re.search(r'the text `"(.+?)"` could not be displayed', error.message):
            message = f"No font on this computer has “{missing[1]}”. Install one that does, such as Noto."
            raise StudioError("missing_font", message) from None


@functools.cache
def _fonts() -> typst.Fonts:
    return typst.Fonts()


@functools.cache
def _compiler() -> typst.Compiler:
    return typst.Compiler(Path(__file__).with_suffix(".typ"), font_paths=_fonts())
