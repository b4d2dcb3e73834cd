"""Changing the speed of sound without changing its pitch."""

import itertools
from collections.abc import Iterable, Iterator
from contextlib import suppress

import av
import numpy as np
from av.filter import Graph

from mediastudio.media.audio import Samples
from mediastudio.media.filters import release_graph


def at_speed(stereo: Iterable[Samples], rate: int, speed: float) -> Iterator[Samples]:
    """`speed` is at least 0.5."""
    graph = Graph()
    graph.link_nodes(
        graph.add("abuffer", sample_rate=str(rate), sample_fmt="flt", channel_layout="stereo"),
        graph.add("atempo", str(speed)),
        graph.add("abuffersink"),
    ).configure()
    try:
        # None ends the input, and brings out what the filter holds back.
        for frame in itertools.chain((_frame_of(block, rate) for block in stereo), [None]):
            graph.push(frame)
            ready = []
            with suppress(av.BlockingIOError, av.EOFError):
                while isinstance(pulled := graph.pull(), av.AudioFrame):
                    ready.append(pulled.to_ndarray().reshape(-1, 2))
            if ready:
                yield np.concatenate(ready, dtype=np.float32)
    finally:
        release_graph(graph)


def _frame_of(block: Samples, rate: int) -> av.AudioFrame:
    frame = av.AudioFrame.from_ndarray(block.reshape(1, -1), format="flt", layout="stereo")
    frame.rate = rate
    return frame
