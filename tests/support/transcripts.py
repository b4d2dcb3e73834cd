"""Transcripts made without a model."""

import random

from mediastudio.transcripts.splitting import words_between
from mediastudio.transcripts.transcript import Transcript, Word

INTERVIEW = [
    "So you had the recordings, and no idea what was on them. Where did you begin?",
    "With the worst tape, honestly. [laughter] We spent a whole winter on forty seconds of sound.",
    "A weather report.",
    "For Stornaway. But it gave us a date, and Stornaway gave us the order of the whole box.",
]


def spoken(*turns, seconds=3.0):
    """Two speakers take turns, each for `seconds`."""
    words = [
        word
        for number, text in enumerate(turns)
        for word in words_between(text, number * seconds, (number + 0.9) * seconds, number % 2)
    ]
    return Transcript(tuple(words), ("Host", "Guest")[: len(turns)], "en", len(turns) * seconds)


def long_talk(hours):
    """Three people at 170 words a minute, with one word in twenty doubtful."""
    chance = random.Random(1)
    words = []
    speaker = 0
    vocabulary = [word.strip(",.?").lower() for word in " ".join(INTERVIEW).split() if word[0] != "["]
    for number in range(round(hours * 60 * 170)):
        start = number * 60 / 170
        ends = chance.random() < 0.08
        confidence = 0.3 if chance.random() < 0.05 else 0.9
        words.append(Word(chance.choice(vocabulary) + "." * ends, start, start + 0.3, speaker, confidence))
        speaker = chance.randrange(3) if ends and chance.random() < 0.5 else speaker
    return Transcript(tuple(words), ("Ann", "Ben", "Cy"), "en", hours * 3600)
