"""The timeline of an edit, for both its preview and its export. These functions block."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from mediastudio.cuts.levelling import bumper_gain, curve_between, speaker_curve
from mediastudio.media.audio import sound_shape, track_in_language
from mediastudio.timeline.mixer import LEVELLED_CEILING
from mediastudio.timeline.model import SOUND_RATE, PictureClip, SoundClip, Timeline
from mediastudio.timeline.sources import describe, timeline_of, whole_sound
from mediastudio.transcripts.edit import Bumper
from mediastudio.transcripts.edit_clock import EditClock, Span, kept_chapters, kept_spans
from mediastudio.transcripts.transcript import Transcript

CROSSFADE = 0.012  # Seconds. It is long enough to hide a click, and too short to bring back a cut word.
_DUCK_DECIBELS = 10


class AssembledEdit(NamedTuple):
    timeline: Timeline
    clock: EditClock


class _BumperFile(NamedTuple):
    path: Path
    duration: float
    overlap: float
    has_picture: bool


def assemble(
    recording: Path,
    transcript: Transcript,
    files: Mapping[str, Path],
    within: Span | None = None,
) -> AssembledEdit:
    """`files` has the path of each of the edit's `asset_ids`.

    With `within`, it is only that part of the recording, as for a clip, with no intro, outro or chapters.
    """
    edit = transcript.edit
    track = track_in_language(recording, transcript.language)
    whole = timeline_of(recording, track)
    origin = whole.sounds[0].start if whole.sounds else 0
    end = origin + whole.duration
    kept = kept_spans(transcript, (max(origin, within[0]), min(end, within[1])) if within else (origin, end))
    body = sum(last - first for first, last in kept)
    intro = _bumper_file(edit.intro, files, whole, body) if kept and not within else None
    outro = _bumper_file(edit.outro, files, whole, body) if kept and not within else None
    clock = EditClock(
        kept,
        lead=intro.duration - intro.overlap if intro else 0,
        tail=outro.duration - outro.overlap if outro else 0,
    )
    curve = speaker_curve(transcript)
    treated = [replace(sound, denoise=edit.denoise, gain_curve=curve) for sound in whole.sounds]
    speech = _kept_sounds(treated[0], clock, end) if treated else []
    bumpers = _bumper_sounds(intro, outro, clock)
    if whole.sounds:
        bumpers = [replace(sound, gain=bumper_gain(sound, whole.sounds[0])) for sound in bumpers]
    rate, channels = _shape_of([*whole.sounds, *bumpers])
    timeline = replace(
        whole,
        pictures=_pictures(whole, intro, outro, clock) if whole.pictures else (),
        sounds=(*speech, *bumpers),
        chapters=() if within else kept_chapters(transcript, clock),
        sound_rate=rate,
        channels=channels,
        ceiling=LEVELLED_CEILING if curve else 1,
    )
    return AssembledEdit(timeline, clock)


def _bumper_file(
    bumper: Bumper | None, files: Mapping[str, Path], whole: Timeline, body: float
) -> _BumperFile | None:
    if bumper is None:
        return None
    path = files[bumper.asset_id]
    source = describe(path)
    has_picture = source.kind == "video"
    if not whole.pictures and not sound_shape(path):
        return None  # A silent video would add only silence to a sound.
    overlap = 0 if has_picture else max(0, min(bumper.overlap, source.duration / 2, body / 2))
    return _BumperFile(path=path, duration=source.duration, overlap=overlap, has_picture=has_picture)


def _shape_of(sounds: Sequence[SoundClip]) -> tuple[int, int]:
    """The highest rate and channel count, so that music is not brought down to those of a telephone call."""
    shapes = [sound_shape(clip.source, clip.track) or (SOUND_RATE, 2) for clip in sounds] or [(SOUND_RATE, 2)]
    rates, channel_counts = zip(*shapes, strict=True)
    # Files need not agree on where their channels are, so different counts meet in two.
    return max(rates), channel_counts[0] if len(set(channel_counts)) == 1 else 2


def _kept_sounds(whole: SoundClip, clock: EditClock, source_end: float) -> list[SoundClip]:
    """Where two stretches meet, each reaches half a crossfade into the cut."""
    clips = []
    last_place = len(clock.kept) - 1
    has_outro = clock.duration > clock.body_end
    for place, ((start, end), at) in enumerate(zip(clock.kept, clock.starts, strict=True)):
        before = CROSSFADE / 2 if place else 0
        after = CROSSFADE / 2 if place < last_place else 0
        clips.append(
            replace(
                whole,
                at=at - before,
                start=start - before,
                duration=before + end - start + after,
                fade_in=CROSSFADE if start > whole.start or clock.lead else 0,
                fade_out=CROSSFADE if end < source_end or has_outro else 0,
                is_speech=True,
                gain_curve=curve_between(whole.gain_curve, start - before, end + after),
            )
        )
    return clips


def _bumper_sounds(intro: _BumperFile | None, outro: _BumperFile | None, clock: EditClock) -> list[SoundClip]:
    sounds = []
    if intro and sound_shape(intro.path):
        ducking = _DUCK_DECIBELS if intro.overlap else 0
        fade = max(CROSSFADE, intro.overlap)
        sounds.append(replace(whole_sound(intro.path), fade_out=fade, duck_decibels=ducking))
    if outro and sound_shape(outro.path):
        ducking = _DUCK_DECIBELS if outro.overlap else 0
        whole = whole_sound(outro.path, at=clock.body_end - outro.overlap)
        sounds.append(replace(whole, fade_in=max(CROSSFADE, outro.overlap), duck_decibels=ducking))
    return sounds


def _pictures(
    recording: Timeline, intro: _BumperFile | None, outro: _BumperFile | None, clock: EditClock
) -> tuple[PictureClip, ...]:
    """While a sound plays before or after a video, its first or last frame is held."""
    whole = recording.pictures[0]
    clips = [replace(whole, start=start, duration=end - start) for start, end in clock.kept]
    if intro:
        held = replace(whole, start=clock.kept[0][0], end=clock.kept[0][0], duration=clock.lead)
        clips.insert(0, PictureClip(intro.path, clock.lead, fit="bars") if intro.has_picture else held)
    if outro:
        tail = clock.duration - clock.body_end
        last_frame = max(clock.kept[-1][0], clock.kept[-1][1] - 0.5 / recording.fps)
        held = replace(whole, start=last_frame, end=last_frame, duration=tail)
        clips.append(PictureClip(outro.path, tail, fit="bars") if outro.has_picture else held)
    return tuple(clips)
