"""Renders a cut every 7.2 s for some minutes, and prints the most memory that it held, in MB.

The frames are small, which keeps the run short and leaves less fixed memory to hide any growth behind.
"""

import re
import sys
from pathlib import Path

from mediastudio.timeline.model import Caption, PictureClip, SoundClip, Timeline
from mediastudio.timeline.renderer import render
from mediastudio.timeline.segments import SegmentCache

CLIP_SECONDS = 7.2

source = Path(sys.argv[1])
folder = Path(sys.argv[3])
places = [
    (number * CLIP_SECONDS, number * 7.3 % 50)
    for number in range(round(int(sys.argv[2]) * 60 / CLIP_SECONDS))
]
timeline = Timeline(
    pictures=tuple(PictureClip(source, duration=CLIP_SECONDS, start=start) for _, start in places),
    sounds=tuple(SoundClip(source, at=at, duration=CLIP_SECONDS, start=start) for at, start in places),
    captions=tuple(Caption(at, at + 5, f"At {at:.0f} seconds") for at, _ in places),
    size=(320, 180),
)
render(timeline, folder.with_suffix(".mp4"), cache=SegmentCache(folder))
print(int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024)
