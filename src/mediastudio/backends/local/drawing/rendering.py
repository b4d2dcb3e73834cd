"""Rendering a video model's timeline as its result."""

from pathlib import Path

from mediastudio.backends.protocol import Progress, Report
from mediastudio.timeline.model import Timeline
from mediastudio.timeline.renderer import Encoding, render


def render_result(timeline: Timeline, target: Path, report: Report, may_use_hardware: bool) -> list[Path]:
    total = timeline.frame_count
    render(
        timeline,
        target,
        report=lambda done: report(Progress(f"Frame {max(1, round(done * total)):,} of {total:,}", done)),
        encoding=Encoding(may_use_hardware=may_use_hardware),
    )
    return [target]
