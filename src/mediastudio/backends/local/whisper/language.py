"""Which language a window of speech is in."""

from collections.abc import Callable

from mediastudio.backends.local.whisper.network import Decoded, Encoded, WhisperModel
from mediastudio.backends.local.whisper.voice import Frames
from mediastudio.backends.local.whisper.windows import is_certain

# What it takes to change the language in mid-recording.
_SURE_CHANCE = 0.9
_SURE_SECONDS = 5


def detect(
    network: WhisperModel, window: Frames, sound: Encoded, so_far: Callable[[], str]
) -> tuple[str, Decoded]:
    """The language, and the window read in it. `so_far` waits for that of the speech before, if any."""
    (likeliest, chance), (second, _), *_ = network.languages(sound).items()
    is_sure = chance >= _SURE_CHANCE and window.spoken_seconds >= _SURE_SECONDS
    first = likeliest if is_sure else so_far() or likeliest
    decoded = network.decode(sound, network.tokenizer(first))
    if decoded.is_sound or window.spoken_seconds < _SURE_SECONDS or not is_certain(window):
        return first, decoded
    if so_far() == likeliest:
        return first, decoded
    # An accent can pass for another language, as British English does for Welsh, but it then reads badly.
    other = next(language for language in (so_far(), likeliest, second) if language and language != first)
    again = network.decode(sound, network.tokenizer(other))
    return (other, again) if again.is_sound else (first, decoded)
