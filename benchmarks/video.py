"""The renderer at 1080p, beside the `ffmpeg` command at the same encoder settings.

`VIDEO_ROWS=trim,join scripts/bench video` measures only those rows.
"""

import functools
import itertools
import os
import subprocess
import sys
import time
from dataclasses import replace

from benchmarks.harness import Result
from mediastudio.backends.local.drawing.audiogram import AudiogramLook, audiogram_timeline
from mediastudio.backends.local.drawing.narration import narrated_timeline
from mediastudio.backends.local.drawing.pan_zoom import shot_timeline
from mediastudio.media.changes import Changes
from mediastudio.timeline.compositor import Compositor
from mediastudio.timeline.convert import convert
from mediastudio.timeline.model import Caption, CaptionStyle, PictureClip, SoundClip, Timeline
from mediastudio.timeline.planes import planes_of
from mediastudio.timeline.renderer import render
from mediastudio.timeline.segments import SegmentCache
from mediastudio.timeline.sources import captioned, joined
from tests.support import samples
from tests.support.ffmpeg import clapper, ffmpeg, packet_hashes

ROUNDS = 3
X264 = ["-c:v", "libx264", "-preset", "veryfast", "-crf", "18", "-pix_fmt", "yuv420p"]
AAC = ["-c:a", "aac", "-aac_coder", "fast", "-b:a", "192k", "-ar", "48000", "-ac", "2"]
MP4 = ["-movflags", "+faststart"]
BT709 = ["-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "bt709"]
SENTENCE = "Twice a day, the sea climbs the beach"


class Material:
    """The files that the rows share. Each is made when it is first needed."""

    def __init__(self, folder):
        self.folder = folder
        self._names = itertools.count()

    def new(self, extension=".mp4"):
        return self.folder / f"{next(self._names)}{extension}"

    def unseen(self, path):
        """The same file by a new name, so that nothing which the renderer remembers of it helps."""
        os.link(path, link := self.new(path.suffix))
        return link

    @functools.cached_property
    def video(self):
        """30 s of moving shapes with a little grain, and a key frame every 2 s, as from a phone."""
        picture = ["-f", "lavfi", "-i", "testsrc2=s=1920x1080:r=30:d=30,noise=alls=3:allf=t"]
        sound = ["-f", "lavfi", "-i", "anoisesrc=d=30:c=pink:r=48000:a=0.2"]
        ffmpeg(*picture, *sound, *X264, "-g", 60, *BT709, *AAC, path := self.new())
        return path

    @functools.cached_property
    def still(self):
        ffmpeg(
            "-f", "lavfi", "-i", "mandelbrot=s=3840x2160", "-frames:v", 1, "-q", 2, path := self.new(".jpg")
        )
        return path

    def speech(self, seconds):
        return samples.saved(self.new(".wav"), samples.babble(seconds, rate=22_050))


def seconds_for(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def compared(name, ours, peer, target, rounds=ROUNDS):
    """They take turns, and the best time of each counts, since other load only ever adds to a time."""
    times = [(seconds_for(ours), seconds_for(peer)) for _ in range(rounds)]
    value, baseline = (1000 * min(side) for side in zip(*times, strict=True))
    return Result(name, value, baseline, "ms", target * baseline)


def burn(material):
    captions = [Caption(at, at + 2.8, f"{SENTENCE} {at}") for at in range(0, 30, 3)]
    cues = [
        f"{n}\n00:00:{c.start:02},000 --> 00:00:{c.start + 2:02},800\n{c.text}\n"
        for n, c in enumerate(captions, 1)
    ]
    (subtitles := material.new(".srt")).write_text("\n".join(cues))
    video = material.video
    yield compared(
        "burning captions",
        lambda: render(
            captioned(material.unseen(video), captions, CaptionStyle()),
            material.new(),
            cache=SegmentCache(material.new("")),
        ),
        lambda: ffmpeg(
            "-i", video, "-vf", f"subtitles={subtitles}", *X264, "-c:a", "copy", *MP4, material.new()
        ),
        target=1,
    )


def trim(material):
    video = material.video
    yield compared(
        "trimming",
        lambda: convert(material.unseen(video), "video", material.new(), Changes(start=3, end=27)),
        lambda: ffmpeg("-ss", 3, "-t", 24, "-i", video, *X264, *AAC, *MP4, material.new()),
        target=1,
    )


def beside_its_frames(name, material, timeline_of):
    """The peer is given the finished frames as raw video, so it only encodes."""
    timeline = timeline_of()
    with (raw := material.new(".yuv")).open("wb") as file, Compositor(timeline) as compositor:
        for number in range(timeline.frame_count):
            file.writelines(plane.tobytes() for plane in planes_of(compositor.frame(number)))
    frames = ["-f", "rawvideo", "-s", "1920x1080", "-r", 30, "-i", raw]
    sound = ["-i", timeline.sounds[0].source, *AAC] if timeline.sounds else []
    result = compared(
        name,
        lambda: render(timeline_of(), material.new()),
        lambda: ffmpeg(*frames, *sound, *X264, *MP4, material.new()),
        target=1.2,
    )
    raw.unlink()
    return result


def pan(material):
    def shot():
        still = material.unseen(material.still)
        shape = {"aspect_ratio": "16:9", "resolution": "1080p", "fps": 30}
        return shot_timeline(still=still, sound=None, motion="zoom_in", zoom=1.15, duration=10, **shape)

    yield beside_its_frames("pan and zoom", material, shot)


def audiogram(material):
    speech = material.speech(20)
    look = AudiogramLook(size=(1920, 1080), palette="dusk", font="sans", title="Why tides happen", cover=None)
    text = (
        "1\n00:00:00,000 --> 00:00:09,000\nTwice a day\n\n2\n00:00:09,000 --> 00:00:20,000\nthe sea climbs\n"
    )

    def timeline():
        sound = material.unseen(speech)
        return audiogram_timeline(sound=sound, caption_text=text, look=look, backdrop=material.new(".png"))

    yield beside_its_frames("audiogram", material, timeline)


def narration(material):
    video = material.video
    speech = material.speech(28)

    def narrate():
        sources = {"video": material.unseen(video), "narration": material.unseen(speech)}
        render(
            narrated_timeline(**sources, caption_text="", loops=False, background=0.25),
            target := material.new(),
        )
        return target

    assert packet_hashes(narrate()) == packet_hashes(video)
    mix = ["-filter_complex", "amix=weights=0.25 1:normalize=0"]
    yield compared(
        "narration",
        narrate,
        lambda: ffmpeg("-i", video, "-i", speech, *mix, "-c:v", "copy", *AAC, *MP4, material.new()),
        target=2,
    )


def join(material):
    video = material.video
    (listing := material.new(".txt")).write_text(f"file '{video}'\n" * 3)

    def join_three():
        render(joined([material.unseen(video) for _ in range(3)]), target := material.new())
        return target

    assert packet_hashes(join_three()) == packet_hashes(video) * 3
    concat = ["-v", "fatal", "-f", "concat", "-safe", 0, "-auto_convert", 0, "-i", listing]
    yield compared(
        "joining", join_three, lambda: ffmpeg(*concat, "-c", "copy", *MP4, material.new()), target=2
    )


def far_end(material):
    """The baseline is the same cut from the start of the same file."""
    formats = {
        "MP3": (".mp3", ["-b:a", "128k"]),
        "MP3, variable rate": (".mp3", ["-q:a", "4"]),
        "M4A": (".m4a", AAC),
        "Opus": (".opus", []),
    }
    speech = material.speech(60)
    for name, (extension, options) in formats.items():
        ffmpeg("-i", speech, "-ac", 2, "-ar", 48_000, *options, minute := material.new(extension))
        ffmpeg(
            "-v", "fatal", "-stream_loop", 300, "-i", minute, "-c", "copy", long := material.new(extension)
        )

        def cut_at(start, long=long):
            convert(
                material.unseen(long), "audio", material.new(".mp3"), Changes(start=start, end=start + 20)
            )

        yield compared(f"end of 5 h, {name}", lambda: cut_at(5 * 3600 - 20), lambda: cut_at(0), target=1.5)


def again(material):
    """Stills in motion and parts of a video take turns, with dissolves, sound and captions."""
    speech = material.speech(40)
    clips = [
        PictureClip(material.video, duration=2, start=number, transition="dissolve")
        if number % 2
        else PictureClip(material.still, duration=2, motion="zoom_in", zoom=1.1 + number / 100)
        for number in range(20)
    ]
    film = Timeline(
        pictures=tuple(clips),
        sounds=(SoundClip(speech, at=0, duration=40),),
        captions=tuple(Caption(at, at + 2, f"{SENTENCE} {at}") for at in range(0, 40, 2)),
        loudness=-16,
    )
    cache = SegmentCache(material.new(""))
    first = seconds_for(lambda: render(film, material.new(), cache=cache))
    # The new clip is longer, so all that follows it moves, and the sound is mixed again.
    clips[9] = replace(clips[9], start=20, duration=2.5)
    later = tuple(
        replace(c, start=c.start + 0.5, end=c.end + 0.5) if c.start >= 20 else c for c in film.captions
    )
    changed = replace(film, pictures=tuple(clips), captions=later)
    second = seconds_for(lambda: render(changed, material.new(), cache=cache))
    yield Result("again, 1 of 20 changed", 1000 * second, 1000 * first, "ms", 150 * first)


def memory(material):
    source = clapper(material.new(), 60)

    def most_megabytes(minutes):
        command = [sys.executable, "-m", "benchmarks.video_probe", source, str(minutes), material.new("")]
        return float(subprocess.check_output(command))

    short = most_megabytes(6)
    yield Result("memory for an hour", most_megabytes(60), short, "MB", 1.2 * short)


def run(scratch):
    scratch.mkdir(parents=True)
    material = Material(scratch)
    rows = (burn, trim, pan, audiogram, narration, join, far_end, again, memory)
    chosen = os.environ.get("VIDEO_ROWS", "")
    return [
        result for row in rows if not chosen or row.__name__ in chosen.split(",") for result in row(material)
    ]
