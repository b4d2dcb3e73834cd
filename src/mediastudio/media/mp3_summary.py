"""The summary that most MP3 encoders write in a silent frame before the rest."""

import re
from pathlib import Path
from typing import NamedTuple

_LONGEST_FRAME = 1441  # Bytes.
_XING = re.compile(rb"\0(Xing|Info)\0\0\0([\1\3\5\7\x09\x0b\x0d\x0f])(....)(....)", re.S)
_VBRI = re.compile(rb"\0VBRI.{6}(....)(....)", re.S)
_STATES_BYTES = 2  # A flag in a Xing summary.
_SHORT_TAG = 128  # Bytes.


class Mp3Summary(NamedTuple):
    frames: int  # The count may include the silent frame.
    has_constant_bit_rate: bool
    fits_file: bool  # The file has not been cut short, or had another joined to it.


def mp3_summary(path: Path, first_packet_at: int) -> Mp3Summary | None:
    with path.open("rb") as file:
        start = file.seek(max(0, first_packet_at - _LONGEST_FRAME))
        silent_frame = file.read(first_packet_at - start)
    if xing := _XING.search(silent_frame):
        frames = xing[3]
        stated_bytes = int.from_bytes(xing[4]) if ord(xing[2]) & _STATES_BYTES else 0
    elif vbri := _VBRI.search(silent_frame):
        frames = vbri[2]
        stated_bytes = int.from_bytes(vbri[1])
    else:
        return None
    # The stated bytes include the silent frame, and leave out a short tag at the end.
    difference = path.stat().st_size - first_packet_at - stated_bytes
    return Mp3Summary(
        frames=int.from_bytes(frames),
        has_constant_bit_rate=bool(xing and xing[1] == b"Info"),
        fits_file=-_LONGEST_FRAME <= difference <= _SHORT_TAG,
    )
