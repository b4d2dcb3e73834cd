"""Writing sound in the format that a file's extension names."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import soundfile

from mediastudio.errors import StudioError

# Each with the most channels that it keeps.
SOUND_CODECS = {
    ".wav": ("WAV", "PCM_16", 64),
    ".flac": ("FLAC", "PCM_16", 8),
    ".mp3": ("MP3", "MPEG_LAYER_III", 2),
    ".opus": ("OGG", "OPUS", 2),
    ".ogg": ("OGG", "VORBIS", 2),
}


@contextmanager
def writing_sound(target: Path, rate: int, channels: int, codec: str = "") -> Iterator[soundfile.SoundFile]:
    """With no `codec`, it is the format's usual one."""
    container, usual, _ = SOUND_CODECS[target.suffix.lower()]
    try:
        with soundfile.SoundFile(target, "w", rate, channels, codec or usual, format=container) as file:
            yield file
    except soundfile.LibsndfileError as error:
        message = f"Cannot write {target.name}: {error.error_string} Is the disk full?"
        raise StudioError("file_error", message) from error
