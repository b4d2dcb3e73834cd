"""A written word as a row of phones. Similar phones share a class, so one small model serves any language."""

import functools
import itertools
import re
import threading
import unicodedata

from mediastudio.backends.local.speech.synthesis import for_espeak
from mediastudio.backends.writing_systems import language_of

# The IPA letters of each class. The acoustic model was trained with them in this order.
_CLASSES = (
    "",  # Silence.
    "iyjʝ",
    "ɪʏɨᵻ",
    "eɛøœ",
    "aæɶ",
    "ɑʌ",
    "oɔɒɤ",
    "uʊɯʉ",
    "wʍɥ",
    "əɐɘɵ",
    "ɹɚɜɝɻrɽ",
    "lɫɭʎ",
    "mɱ",
    "nŋɲɳɴ",
    "s",
    "z",
    "ʃʒɕʑʂʐɬ",
    "fθɸ",
    "vðβʋɣʁʀʕ",
    "hxχħɦ",
    "p",
    "bɓ",
    "tʈʔ",
    "dɾɖɗ",
    "kqc",
    "ɡgɟɢ",
)
CLASS_COUNT = len(_CLASSES)
SILENCE = 0
ANY_SPEECH = CLASS_COUNT  # It stands for a phone of a word that eSpeak cannot read.

CLASS_OF = {letter: number for number, letters in enumerate(_CLASSES) for letter in letters}
_ESPEAK_NAMES = {"en": "en-us", "en-gb": "en", "zh": "cmn", "no": "nb"}
_IDEOGRAPH = re.compile("[\u3005\u3400-\u9fff]")
_PHONES_IN_KANJI = 3
_LONGEST_WORD = 120  # Letters. No more of a word is read.

_espeak_lock = threading.Lock()  # eSpeak has one current voice for the whole process.


@functools.lru_cache(maxsize=20_000)
def phones_of(word: str, language: str) -> tuple[int, ...]:
    """Numbers and signs are read out, so `$49.95` has many phones, and a dash has none."""
    word = "".join(letter for letter in word[:_LONGEST_WORD] if letter.isprintable())
    language = language_of(word, language) or "en"
    letter_count = sum(map(str.isalnum, word))
    if language.startswith("ja") and _IDEOGRAPH.search(word):  # eSpeak reads only kana.
        return (ANY_SPEECH,) * _PHONES_IN_KANJI * letter_count
    ipa = unicodedata.normalize("NFD", _ipa_of(word, language))
    phones = (CLASS_OF[letter] for letter in ipa if letter in CLASS_OF)
    return tuple(phone for phone, _ in itertools.groupby(phones)) or (ANY_SPEECH,) * letter_count


def _ipa_of(word: str, language: str) -> str:
    """Empty for a language that eSpeak lacks."""
    from piper import espeakbridge

    locale = language.lower().replace("_", "-")
    with _espeak_lock:
        _start_espeak()
        for name in (locale, locale.partition("-")[0]):
            try:
                espeakbridge.set_voice(_ESPEAK_NAMES.get(name, name))
            except RuntimeError:
                continue
            clauses = espeakbridge.get_phonemes(for_espeak(word))
            # eSpeak names the language in brackets where it changes to another.
            return re.sub(r"\(.*?\)", "", "".join(clause[0] for clause in clauses))
    return ""


@functools.cache
def _start_espeak() -> None:
    from piper.phonemize_espeak import EspeakPhonemizer

    EspeakPhonemizer()
