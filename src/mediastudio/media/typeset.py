"""Setting text as a picture. Typst does the shaping, font fallback, direction and line breaking."""

import functools
import io
import json
import re
import threading
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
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
# Thai, Lao, Myanmar and Khmer put spaces between phrases, and only a dictionary finds their words.
PHRASED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
# Those and Chinese and Japanese break between letters, so they have no unbreakable words.
_UNSPACED = f"{PHRASED}\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"
# Scripts past Latin, Greek and Cyrillic stack marks above and below, or fill the whole line.
_TALL_SCRIPTS = re.compile("[\u0590-\u1eff\u3000-\ud7af]")
_LONGEST_WORD = 80
_KEY_BLUE = 77  # With the red and green of a run's number, this tells its block from an emoji's colours.

_compiling = threading.Lock()  # A compiler serves one thread at a time.
_drawable_letters: set[str] = set()


@dataclass(frozen=True)
class Paragraph:
    text: str
    scale: float = 1.0
    weight: int = 700
    fade: float = 0.0


class TextLine(NamedTuple):
    runs: tuple[str, ...]  # Its text, in parts whose places may be wanted.
    is_right_to_left: bool = False


@dataclass(frozen=True, eq=False)
class SetLines:
    picture: Image.Image
    # The left, top, right and bottom of each run, through all the lines. A run with no width has None.
    boxes: Sequence[tuple[int, int, int, int] | None]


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
    return _pages("typeset.typ", job, "".join(part["text"] for part in parts))[0]


def set_lines(
    lines: Sequence[TextLine],
    type_size: float,
    *,
    font: str,
    weight: int,
    colour: str,
    margin: float,
    phrase_width: float,
    finds_boxes: bool,
) -> SetLines:
    """Centred lines on a transparent picture that just holds them. `margin` and `phrase_width` are in ems.

    No line is broken again, except one in a script such as Thai that is wider than `phrase_width`.
    """
    runs = [run for line in lines for run in line.runs]
    text = "".join(runs)
    keys = (f"#{number:04x}{_KEY_BLUE:02x}" for number in range(len(runs)))
    job = {
        "lines": [
            {
                "runs": [{"text": run, "key": next(keys)} for run in line.runs],
                "rtl": line.is_right_to_left,
                "phrased": bool(re.search(f"[{PHRASED}]", "".join(line.runs))),
            }
            for line in lines
        ],
        "size": type_size,
        "fonts": _families(font, text),
        "weight": weight,
        "colour": colour,
        "lang": _language(text) or "en",
        "leading": 0.45 if _TALL_SCRIPTS.search(text) else 0.28,
        "spacing": 0.04 if finds_boxes else 0,
        "margin": margin,
        "phrase_width": phrase_width,
        "finds_boxes": finds_boxes,
    }
    picture, *keyed = _pages("typeset_lines.typ", job, text)
    return SetLines(picture, _boxes_in(keyed[0], len(runs)) if finds_boxes else ())


def tidied(text: str) -> str:
    """With single spaces, none at the ends of a line, and no control characters."""
    lines = (" ".join(line.split()) for line in text.splitlines())
    printable = (re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", "", line).strip() for line in lines)
    return "\n".join(printable).strip()


def is_right_to_left(text: str) -> bool:
    """The first letter that has a direction decides."""
    directions = map(unicodedata.bidirectional, text)
    return next((each for each in directions if each in ("L", "R", "AL")), "L") != "L"


def _boxes_in(keyed: Image.Image, count: int) -> list[tuple[int, int, int, int] | None]:
    """Reading them from a picture gets them right in any mixture of directions."""
    pixels = np.asarray(keyed).view(">u4")[..., 0]
    numbers = np.where(pixels & 0xFFFF == _KEY_BLUE << 8 | 0xFF, pixels >> 16, count)
    # The ends of each row of a block are enough to find its box.
    rows, columns = np.nonzero(numbers[:, 1:] != numbers[:, :-1])
    boxes: list[tuple[int, int, int, int] | None] = []
    for number in range(count):
        is_own = (numbers[rows, columns] == number) | (numbers[rows, columns + 1] == number)
        xs = (columns[is_own] + 1).tolist()
        ys = rows[is_own].tolist()
        boxes.append((min(xs), min(ys), max(xs), max(ys) + 1) if xs else None)
    return boxes


def _describe(paragraph: Paragraph) -> dict[str, Any]:
    text = tidied(paragraph.text)
    # Zero-width spaces let a run that is no word at all wrap, rather than shrink everything.
    text = re.sub(rf"[!-~]{{{_LONGEST_WORD},}}", lambda run: "\u200b".join(run[0]), text)
    return {
        "text": text,
        "words": sorted(set(re.findall(f"[^\\s\u200b/{_UNSPACED}]+", text)), key=lambda w: (len(w), w))[-8:],
        "rtl": is_right_to_left(text),
        "lang": _language(text) or "en",
        "leading": 0.45 if _TALL_SCRIPTS.search(text) else 0.2,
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
    installed = _installed_families()
    preferred = [family for family in _FAMILIES[font] if family in installed][:1]
    return [*preferred, *(family for family in matching if family in installed)] or ["Libertinus Serif"]


def _pages(template: str, job: dict[str, Any], text: str) -> list[Image.Image]:
    inputs = {"job": json.dumps(job)}
    with _compiling:
        compiler = _compiler(template)
        if not _drawable_letters.issuperset(text):
            _check_glyphs(compiler, inputs)
            _drawable_letters.update(text)
        made = compiler.compile(format="png", ppi=72, sys_inputs=inputs)
    assert made is not None
    return [
        Image.open(io.BytesIO(png)).convert("RGBA") for png in (made if isinstance(made, list) else [made])
    ]


def _check_glyphs(compiler: typst.Compiler, inputs: dict[str, str]) -> None:
    # A PNG would quietly show empty boxes, but the PDF/A standard forbids them and Typst enforces it.
    try:
        compiler.compile(format="pdf", pdf_standards="a-2b", sys_inputs=inputs, pdf_tags=False)
    except typst.TypstError as error:
        if missing := re.search(r'the text `"(.+?)"` could not be displayed', error.message):
            message = f"No font on this computer has “{missing[1]}”. Install one that does, such as Noto."
            raise StudioError("missing_font", message) from None


@functools.cache
def _fonts() -> typst.Fonts:
    return typst.Fonts()


@functools.cache
def _installed_families() -> frozenset[str]:
    return frozenset(_fonts().families())


@functools.cache
def _compiler(template: str) -> typst.Compiler:
    return typst.Compiler(Path(__file__).with_name(template), font_paths=_fonts())
