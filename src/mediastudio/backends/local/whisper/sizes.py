"""The Whisper models on offer, and the languages that they know. Light enough for the window to import."""

from pathlib import Path
from typing import NamedTuple

import platformdirs

from mediastudio.backends.local.hub import cached_file
from mediastudio.backends.models import NeededDownload
from mediastudio.folders import APP_NAME


class WhisperSize(NamedTuple):
    repo: str
    megabytes: int  # Of the download.
    can_translate: bool = True


SIZES = {
    "tiny": WhisperSize("openai/whisper-tiny", 151),
    "base": WhisperSize("openai/whisper-base", 290),
    "small": WhisperSize("openai/whisper-small", 967),
    "medium": WhisperSize("openai/whisper-medium", 3056),
    "large-v3-turbo": WhisperSize("openai/whisper-large-v3-turbo", 1618, can_translate=False),
    "large-v3": WhisperSize("openai/whisper-large-v3", 3087),
}
DEFAULT_SIZE = "small"

_NAMED = """
af Afrikaans, sq Albanian, am Amharic, ar Arabic, hy Armenian, as Assamese, az Azerbaijani, ba Bashkir,
eu Basque, be Belarusian, bn Bengali, bs Bosnian, br Breton, bg Bulgarian, my Burmese, yue Cantonese,
ca Catalan, zh Chinese, hr Croatian, cs Czech, da Danish, nl Dutch, en English, et Estonian, fo Faroese,
fi Finnish, fr French, gl Galician, ka Georgian, de German, el Greek, gu Gujarati, ht Haitian Creole,
ha Hausa, haw Hawaiian, he Hebrew, hi Hindi, hu Hungarian, is Icelandic, id Indonesian, it Italian,
ja Japanese, jw Javanese, kn Kannada, kk Kazakh, km Khmer, ko Korean, lo Lao, la Latin, lv Latvian,
ln Lingala, lt Lithuanian, lb Luxembourgish, mk Macedonian, mg Malagasy, ms Malay, ml Malayalam,
mt Maltese, mi Maori, mr Marathi, mn Mongolian, ne Nepali, no Norwegian, nn Nynorsk, oc Occitan,
ps Pashto, fa Persian, pl Polish, pt Portuguese, pa Punjabi, ro Romanian, ru Russian, sa Sanskrit,
sr Serbian, sn Shona, sd Sindhi, si Sinhala, sk Slovak, sl Slovenian, so Somali, es Spanish, su Sundanese,
sw Swahili, sv Swedish, tl Tagalog, tg Tajik, ta Tamil, tt Tatar, te Telugu, th Thai, bo Tibetan,
tr Turkish, tk Turkmen, uk Ukrainian, ur Urdu, uz Uzbek, vi Vietnamese, cy Welsh, yi Yiddish, yo Yoruba
"""
LANGUAGES = dict(entry.strip().split(" ", 1) for entry in _NAMED.split(","))


def model_folder(size: str) -> Path:
    return platformdirs.user_cache_path(APP_NAME, appauthor=False) / "whisper" / size


def is_ready(size: str) -> bool:
    """Whether it can run with no download and no conversion."""
    needed = ("model.bin", "config.json", "vocabulary.json", "tokenizer.json")
    return all((model_folder(size) / name).is_file() for name in needed)


def needed_downloads(size: str) -> list[NeededDownload]:
    """What running this size would fetch first. An unknown size needs nothing, since it is refused."""
    if size not in SIZES or is_ready(size) or cached_file(SIZES[size].repo, "model.safetensors"):
        return []
    return [NeededDownload(f"Whisper {size}", SIZES[size].megabytes * 1_000_000)]
