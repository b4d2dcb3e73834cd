"""Recordings in which each second is one word with a pitch of its own, so a test can hear what was cut."""

import numpy as np

from mediastudio.transcripts.cutting import cut_of, with_cuts
from mediastudio.transcripts.transcript import Transcript, Word
from tests.support.ffmpeg import ffmpeg, level_of, samples_of

TEXTS = ("Low", "tide,", "um,", "comes", "at", "noon.")
PITCHES = (300, 400, 500, 600, 700, 800)
SAID = Transcript(
    words=tuple(Word(text, place + 0.2, place + 0.8) for place, text in enumerate(TEXTS)),
    speakers=("Ann",),
    language="en",
    duration=len(TEXTS),
    is_verbatim=True,
)
_SOUND = "aevalsrc='0.2*sin(2*PI*(300+100*floor(t))*t)*between(mod(t,1),0.2,0.8)':s=16000:d=6"
# Its left third is red, and the rest is blue.
_PICTURE = "color=blue:s=192x108:r=10:d=6,drawbox=w=64:c=red:t=fill"


def sound_recording(folder):
    ffmpeg("-f", "lavfi", "-i", _SOUND, path := folder / "talk.wav")
    return path


def video_recording(folder):
    ffmpeg("-f", "lavfi", "-i", _PICTURE, "-f", "lavfi", "-i", _SOUND, path := folder / "talk.mp4")
    return path


def without(*places, transcript=SAID):
    """Cuts out each of these words' whole second."""
    return with_cuts(transcript, [cut_of(transcript.words, range(at, at + 1), at, at + 1) for at in places])


def heard_in(path):
    """The words of a file, by the pitches of its bursts."""
    samples = samples_of(path)
    heard = []
    for start in np.arange(0, len(samples) / 48_000 - 0.2, 0.1):
        for text, pitch in zip(TEXTS, PITCHES, strict=True):
            if level_of(samples, start, start + 0.2, pitch=pitch) > 0.12 and heard[-1:] != [text]:
                heard.append(text)
    return " ".join(heard)
