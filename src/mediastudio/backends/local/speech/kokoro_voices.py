"""Finding and downloading Kokoro's voices. Each is a table of style vectors, one for each length of text."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from mediastudio.backends.local.hub import cached_file, model_file, remove_cached
from mediastudio.backends.local.speech.inputs import KOKORO
from mediastudio.backends.local.speech.voice_folders import files_in
from mediastudio.backends.models import NeededDownload, Voice
from mediastudio.backends.protocol import Report
from mediastudio.errors import StudioError

REPO = "onnx-community/Kokoro-82M-v1.0-ONNX"
MODEL = "onnx/model.onnx"
LICENCE = "Apache 2.0"
MODEL_BYTES = 325_532_232
MOST_PHONEMES = 510
STYLE_SIZE = 256
VOICE_BYTES = MOST_PHONEMES * STYLE_SIZE * 4

# An id starts with its language's letter, and then f or m.
_LANGUAGES = {
    "a": ("en-US", "English (US)"),
    "b": ("en-GB", "English (GB)"),
    "e": ("es", "Spanish"),
    "f": ("fr", "French"),
    "h": ("hi", "Hindi"),
    "i": ("it", "Italian"),
    "p": ("pt-BR", "Portuguese (BR)"),
}
_UNSPOKEN = re.compile(r"[jz][fm]_")  # Japanese and Chinese, which eSpeak cannot turn into Kokoro's phonemes.
_ID = re.compile(r"(?P<language>[abefhip])(?P<gender>[fm])_(?P<name>\w+)")
_ON_HUB = """
af_heart af_bella af_nicole af_aoede af_kore af_sarah af_alloy af_nova af_sky af_jessica af_river
am_michael am_fenrir am_puck am_echo am_eric am_liam am_onyx am_santa am_adam
bf_emma bf_isabella bf_alice bf_lily bm_george bm_fable bm_lewis bm_daniel
ef_dora em_alex em_santa ff_siwis hf_alpha hf_beta hm_omega hm_psi if_sara im_nicola pf_dora pm_alex pm_santa
"""


def listing(folders: Sequence[str]) -> list[Voice]:
    model_bytes = 0 if cached_file(REPO, MODEL) else MODEL_BYTES
    voices = {key: _voice(key, None, model_bytes) for key in _ON_HUB.split()}
    voices |= {path.stem: _voice(path.stem, path, model_bytes) for path in _files(folders)}
    return list(voices.values())


def in_folders(folders: Sequence[str]) -> list[Voice]:
    return [voice for voice in listing(folders) if voice.file]


def find(name: str, folders: Sequence[str]) -> Voice:
    """`name` is an id, or just a name such as `heart`."""
    for voice in listing(folders):
        if name.strip().casefold() in (voice.id.casefold(), voice.name.casefold()):
            return voice
    message = f"Kokoro has no voice “{name}”. `voices` and media__list_voices list them."
    raise StudioError("voice_not_found", message)


def needed_downloads(mixes: Sequence[str], folders: Sequence[str]) -> list[NeededDownload]:
    """What speaking in these voices or mixes would fetch first. It never uses the network."""
    wanted = {part.partition("*")[0].strip().casefold() for mix in mixes for part in mix.split("+")}
    added = {path.stem for path in _files(folders)}
    keys = (key for key in _ON_HUB.split() if key not in added and not wanted.isdisjoint((key, key[3:])))
    voices = (_voice(key, None, model_bytes=0) for key in keys)
    needed = [] if cached_file(REPO, MODEL) else [NeededDownload("Kokoro", MODEL_BYTES)]
    return needed + [
        NeededDownload(f"the voice {voice.name}", voice.to_download) for voice in voices if voice.to_download
    ]


def model(report: Report) -> tuple[Path, Path]:
    """The network and its tokenizer, downloaded if need be."""
    return model_file(REPO, MODEL, "Kokoro", report), model_file(REPO, "tokenizer.json", "Kokoro", report)


def file_of(voice: Voice, report: Report) -> Path:
    return (
        Path(voice.file)
        if voice.file
        else model_file(REPO, _hub_path(voice.id), f"the voice {voice.name}", report)
    )


def remove(voice: Voice) -> None:
    """The model, which is far larger, goes with the last of its voices."""
    remove_cached(REPO, _hub_path(voice.id))
    if not any(cached_file(REPO, _hub_path(key)) for key in _ON_HUB.split()):
        remove_cached(REPO, MODEL)


def _files(folders: Sequence[str]) -> Iterator[Path]:
    for path in files_in(folders, ".bin"):
        is_styles = path.is_file() and path.stat().st_size in (VOICE_BYTES, 512 * STYLE_SIZE * 4)
        if is_styles and not _UNSPOKEN.match(path.stem) and not re.search(r"[+*]", path.stem):
            yield path


def _hub_path(voice_id: str) -> str:
    return f"voices/{voice_id}.bin"


def _voice(voice_id: str, file: Path | None, model_bytes: int) -> Voice:
    match = _ID.fullmatch(voice_id)
    locale, language = _LANGUAGES[match["language"] if match else "a"]
    name = (match["name"] if match else voice_id).replace("_", " ").title()
    size = model_bytes + (0 if file or cached_file(REPO, _hub_path(voice_id)) else VOICE_BYTES)
    gender = ["female" if match["gender"] == "f" else "male"] if match else []
    return Voice(
        id=voice_id,
        name=name,
        description=", ".join([f"{language} · Kokoro", *gender]),
        languages=tuple(dict.fromkeys((locale[:2], locale))),
        tags=("kokoro", *gender, "downloads on first use" if size else "downloaded"),
        model_id=KOKORO,
        licence=LICENCE if voice_id in _ON_HUB.split() else "",
        to_download=size,
        file=str(file or ""),
    )
