"""Making and measuring media with the `ffmpeg` and `ffprobe` commands, which share no code of ours."""

import json
import re
import subprocess

import numpy as np

SOUND_RATE = 48_000


def ffmpeg(*arguments):
    command = ["ffmpeg", "-v", "error", "-y", *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL)
    assert result.returncode == 0 and not result.stderr, result.stderr.decode()
    return result.stdout


def ffprobe(path, *arguments):
    command = ["ffprobe", "-v", "error", "-of", "json", *arguments, f"file:{path}"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def streams_of(path):
    """By `video` and `audio`."""
    return {stream["codec_type"]: stream for stream in ffprobe(path, "-show_streams")["streams"]}


def duration_of(path):
    return float(ffprobe(path, "-show_format")["format"]["duration"])


def packet_hashes(path, stream="v"):
    listing = ffprobe(path, "-select_streams", stream, "-show_packets", "-show_data_hash", "md5")
    return [packet["data_hash"] for packet in listing["packets"]]


def pictures_of(path, size=None):
    """Every frame as RGB, upright, in an array of frames, rows, columns and colours."""
    video = streams_of(path)["video"]
    width, height = size or (video["width"], video["height"])
    scale = f"scale={width}:{height}:flags=area+accurate_rnd+full_chroma_int"
    raw = ffmpeg(
        "-i", f"file:{path}", "-vf", scale, "-vsync", "0", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"
    )
    return np.frombuffer(raw, np.uint8).reshape(-1, height, width, 3).astype(np.int16)


def samples_of(path, rate=SOUND_RATE):
    """The first channel, as a player that ignores the packets' times would hear it."""
    raw = ffmpeg("-i", f"file:{path}", "-vn", "-af", "pan=mono|c0=c0", "-ar", rate, "-f", "f32le", "-")
    return np.frombuffer(raw, np.float32)


def loudness_of(path):
    """Integrated loudness in LUFS, and the true peak in dB."""
    command = [
        "ffmpeg",
        "-nostats",
        "-i",
        f"file:{path}",
        "-vn",
        "-af",
        "ebur128=peak=true",
        "-f",
        "null",
        "-",
    ]
    summary = subprocess.run(command, capture_output=True, text=True, check=True).stderr.rpartition(
        "Summary"
    )[2]
    return tuple(float(re.search(rf"{name}:\s+(\S+)", summary)[1]) for name in ("I", "Peak"))


def level_of(samples, start, end, rate=SOUND_RATE, pitch=None):
    """The amplitude between two times: of one pitch, or else the highest sample."""
    part = samples[round(start * rate) : round(end * rate)]
    if pitch is None:
        return float(np.abs(part).max())
    window = np.hanning(len(part))
    wave = np.exp(-2j * np.pi * pitch * np.arange(len(part)) / rate)
    return float(2 * abs((part * window * wave).sum()) / window.sum())


def tone_file(path, seconds, pitch=440, level=0.5, rate=SOUND_RATE, options=()):
    ffmpeg("-f", "lavfi", "-i", f"aevalsrc={level}*sin(2*PI*{pitch}*t):s={rate}:d={seconds}", *options, path)
    return path


def colour_clip(path, colour, seconds=1, size=(96, 64), fps=30, pitch=None, options=()):
    """A video of one colour, with a tone if it has a `pitch`."""
    picture = ["-f", "lavfi", "-i", f"color={colour}:s={size[0]}x{size[1]}:r={fps}:d={seconds}"]
    sound = ["-f", "lavfi", "-i", f"aevalsrc=0.5*sin(2*PI*{pitch}*t):s=48000:d={seconds}"] if pitch else []
    ffmpeg(*picture, *sound, "-pix_fmt", "yuv420p", *options, path)
    return path


def clapper(path, seconds, fps="30", rate=SOUND_RATE, options=()):
    """For the first fifth of each second, the picture is white and a tone sounds."""
    picture = (
        f"color=black:s=32x32:r={fps}:d={seconds},drawbox=c=white:t=fill:enable='lt(mod(t+0.0001,1),0.2)'"
    )
    sound = f"aevalsrc='0.5*cos(2*PI*1000*t)*lt(mod(t,1),0.2)':s={rate}:d={seconds}"
    ffmpeg("-f", "lavfi", "-i", picture, "-f", "lavfi", "-i", sound, "-pix_fmt", "yuv420p", *options, path)
    return path


def claps_in(path):
    """The times at which each flash begins, and those at which each tone does."""
    numerator, denominator = map(int, streams_of(path)["video"]["r_frame_rate"].split("/"))
    is_white = pictures_of(path, size=(2, 2))[:, 0, 0, 0] > 128
    flashes = np.flatnonzero(np.diff(is_white.astype(int), prepend=0) == 1) * denominator / numerator
    loud = np.flatnonzero(np.abs(samples_of(path, rate=8000)) > 0.07)
    return flashes, loud[np.diff(loud, prepend=-8000) > 400] / 8000
