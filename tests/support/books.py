"""Books whose takes are ready-made sounds, and their files as FFmpeg's own meters see them."""

import io
import re
import subprocess
from types import SimpleNamespace

import soundfile

from mediastudio.jobs.job import Job, State
from mediastudio.voices.plan import Plan, PlannedLine, SpeechRequest
from tests.support.ffmpeg import streams_of


def wav(samples, rate=16_000):
    soundfile.write(file := io.BytesIO(), samples, rate, format="WAV")
    return file.getvalue()


def plan_of(takes):
    """A plan in which each line has been spoken, and gave the asset at its place."""
    plan = Plan()
    for take in takes:
        request = SpeechRequest(model=None, values={"text": ""}, key=take.id, estimate=0, size=0)
        job = Job(
            id=f"job_{take.id}",
            model_id="made-up",
            model_name="Made up",
            input={},
            prompt="",
            requester="person",
            created_at=0,
            state=State.SUCCEEDED,
            assets=(take,),
        )
        plan.sayings.append(PlannedLine(request))
        plan.jobs[take.id] = {job.id: job}
    return plan


def metered(path):
    """Levels from `astats`, `volumedetect` and `silencedetect`, and the format from `ffprobe`."""
    meters = "astats=length=0.5,silencedetect=noise=-60dB:duration=0.3,volumedetect"
    command = ["ffmpeg", "-nostats", "-i", f"file:{path}", "-map", "0:a", "-af", meters, "-f", "null", "-"]
    log = subprocess.run(command, capture_output=True, text=True, check=True, stdin=subprocess.DEVNULL).stderr
    stream = streams_of(path)["audio"]

    def numbers(label):
        return [float(each) for each in re.findall(rf"{label}: (\S+)", log)]

    duration = numbers("Number of samples")[-1] / int(stream["sample_rate"])
    quiet = list(zip(numbers("silence_start"), numbers("silence_end"), strict=True))
    return SimpleNamespace(
        codec=stream["codec_name"],
        bit_rate=int(stream["bit_rate"]),
        sample_rate=int(stream["sample_rate"]),
        duration=duration,
        rms=numbers("RMS level dB")[-1],
        mean_volume=numbers("mean_volume")[-1],
        peak=numbers("Peak level dB")[-1],
        max_volume=numbers("max_volume")[-1],
        noise_floor=numbers("Noise floor dB")[-1],
        quiet_before=next((end for start, end in quiet if start < 0.01), 0),
        quiet_after=next((duration - start for start, end in quiet if end > duration - 0.05), 0),
    )


def outside_acx(meters):
    """The names of the limits that a `metered` file misses."""
    within = {
        "format": (meters.codec, meters.bit_rate, meters.sample_rate) == ("mp3", 192_000, 44_100),
        "RMS": all(-23 <= level <= -18 for level in (meters.rms, meters.mean_volume)),
        "peak": max(meters.peak, meters.max_volume) < -3,
        "noise floor": meters.noise_floor < -60,
        "quiet before": 0.5 <= meters.quiet_before <= 1,
        "quiet after": 1 <= meters.quiet_after <= 5,
        "length": meters.duration <= 120 * 60,
    }
    return [name for name, is_met in within.items() if not is_met]
