"""What the window and its sound processes say to each other.

On the pipe, a message is a line of JSON that names its type. Raw samples follow the line that counts them.
"""

import dataclasses
import json
import typing
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

RATE = 48_000
SPEAKER_CHANNELS = 2
SPEAKER_FRAME_BYTES = 4 * SPEAKER_CHANNELS  # A 32-bit float for each channel.


@dataclass(frozen=True)
class Loaded:
    """The child has loaded Qt. From now on, a delay is the sound server's."""


@dataclass(frozen=True)
class SpeakerReady:
    """The speaker has really taken sound."""


@dataclass(frozen=True)
class StartStream:
    """It takes the place of whatever is playing."""

    stream: int


@dataclass(frozen=True)
class PlaySamples:
    samples: bytes


@dataclass(frozen=True)
class StopStream:
    pass


@dataclass(frozen=True)
class Played:
    stream: int
    frames: int  # Since the stream started.
    at: float  # By `time.monotonic`, which all processes share.


@dataclass(frozen=True)
class Microphones:
    names: dict[str, str]  # By the device's id in hexadecimal, with the default device first.


@dataclass(frozen=True)
class StartRecording:
    device_id: str
    path: str


@dataclass(frozen=True)
class Recorded:
    seconds: float  # Since the recording started.
    peak: float  # Of the latest block, from 0 to 1.


@dataclass(frozen=True)
class StopRecording:
    pass


@dataclass(frozen=True)
class RecordingSaved:
    pass


Message = (
    Loaded
    | SpeakerReady
    | StartStream
    | PlaySamples
    | StopStream
    | Played
    | Microphones
    | StartRecording
    | Recorded
    | StopRecording
    | RecordingSaved
)
_TYPES = {kind.__name__: kind for kind in typing.get_args(Message)}


def write_message(pipe: IO[bytes], message: Message) -> None:
    if isinstance(message, PlaySamples):
        fields = {"size": len(message.samples)}
        samples = message.samples
    else:
        fields = dataclasses.asdict(message)
        samples = b""
    line = json.dumps({"type": type(message).__name__, **fields})
    pipe.write(f"{line}\n".encode() + samples)
    pipe.flush()


def read_messages(pipe: IO[bytes]) -> Iterator[Message]:
    """Ends when the pipe does, also in the middle of a message, as when its writer is killed."""
    while (line := pipe.readline()).endswith(b"\n"):
        fields = json.loads(line)
        kind = _TYPES[fields.pop("type")]
        if kind is not PlaySamples:
            yield kind(**fields)
        elif len(samples := pipe.read(fields["size"])) == fields["size"]:
            yield PlaySamples(samples)
