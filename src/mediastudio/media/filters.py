"""Putting video frames through a row of FFmpeg's filters, and freeing filters after use."""

import gc
import weakref
from collections.abc import Sequence

import av
from av.filter import Graph
from av.filter.context import FilterContext


def shape_of(frame: av.VideoFrame) -> tuple[int, int, str, int, int, int]:
    """A chain takes frames of one shape only, and a recording can change its own part of the way through."""
    return frame.width, frame.height, frame.format.name, frame.colorspace, frame.color_range, frame.color_trc


def release_graph(owner: Graph | av.AudioResampler) -> None:
    """Lets a graph that is finished with be freed at once, with its threads and frames.

    In PyAV a graph and its filters hold each other, and there is no call that closes them. They would wait
    for a full garbage collection, by when a few hundred cuts or seeks have left thousands of threads.
    """
    for held in gc.get_referents(owner):
        if isinstance(held, Graph):
            release_graph(held)
        elif isinstance(held, dict | list):
            held.clear()


class FilterChain:
    def __init__(
        self, like: av.VideoFrame, filters: Sequence[str], colour_table: av.VideoFrame | None = None
    ) -> None:
        """Each filter is written as `name=arguments`. `colour_table` is the second input of `haldclut`."""
        self._graph = Graph()
        weakref.finalize(self, release_graph, self._graph).atexit = False
        self._source = last = self._add_source(like)
        table_source = None
        for written in filters:
            name, _, arguments = written.partition("=")
            added = self._graph.add(name, arguments or None)
            last.link_to(added)
            if name == "haldclut" and colour_table is not None:
                table_source = self._add_source(colour_table)
                table_source.link_to(added, input_idx=1)
            last = added
        self._sink = self._graph.add("buffersink")
        last.link_to(self._sink)
        self._graph.configure()
        if table_source is not None and colour_table is not None:
            colour_table.pts = 0
            table_source.push(colour_table)
            table_source.push(None)

    def push(self, frame: av.VideoFrame | None) -> list[av.VideoFrame]:
        """Returns the frames that are ready. None ends the input, and brings out those held back."""
        self._source.push(frame)
        ready = []
        try:
            while True:
                pulled = self._sink.pull()
                assert isinstance(pulled, av.VideoFrame)
                ready.append(pulled)
        except (av.BlockingIOError, av.EOFError):
            return ready

    def _add_source(self, like: av.VideoFrame) -> FilterContext:
        return self._graph.add(
            "buffer",
            video_size=f"{like.width}x{like.height}",
            pix_fmt=like.format.name,
            time_base="1/1000",
            pixel_aspect="1/1",
            colorspace=str(like.colorspace),
            range=str(like.color_range),
        )
