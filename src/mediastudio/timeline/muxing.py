"""Putting encoded pieces together in one file, without decoding them."""

import heapq
import math
from collections.abc import Generator, Sequence
from contextlib import ExitStack
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal, NamedTuple

import av
from av.container import InputContainer
from av.stream import Discard, Stream

from mediastudio.media.containers import moving_picture, open_media, start_of
from mediastudio.media.progress import Report
from mediastudio.timeline.chapters import ChapterSpan
from mediastudio.timeline.encoders import open_output

_LONGEST_SOUND_SLIP = 0.014  # Seconds, which is less than a frame at any rate that we write.
_PACKETS_A_REPORT = 256

StreamKind = Literal["picture", "sound"]
# Each packet comes with the time at which it is decoded.
TimedPackets = Generator[tuple[float, "av.Packet[Any]"], None, None]


class Piece(NamedTuple):
    """All of one stream in one file."""

    path: Path
    at: float = 0  # Where the file's clock starts in the result.
    sound_track: int | None = None  # From 1. None is the picture.


class CannotCopy(Exception):
    """Something in a stream's packets, which its headers did not show, rules out copying them."""

    def __init__(self, kind: StreamKind) -> None:
        super().__init__(f"The {kind} cannot be copied.")
        self.kind = kind


def mux(
    target: Path,
    pictures: Sequence[Piece],
    sounds: Sequence[Piece],
    duration: float,
    report: Report,
    comment: str = "",
    chapters: Sequence[ChapterSpan] = (),
) -> None:
    with open_output(target, comment, is_final=True, chapters=chapters) as output, ExitStack() as readers:
        timed_packets = []
        for pieces, read in ((pictures, _picture_packets), (sounds, _sound_packets)):
            if pieces:
                with open_media(pieces[0].path, for_sound=pieces is sounds) as container:
                    template = _stream_of(container, pieces[0])
                    stream = output.add_stream_from_template(template, opaque=True)
                    stream.time_base = template.time_base
                    if template.codec_context.name == "hevc":
                        stream.codec_context.codec_tag = "hvc1"  # Apple's players know it by no other tag.
                packets = read(pieces, stream)
                readers.callback(packets.close)
                timed_packets.append(packets)
        for count, (time, packet) in enumerate(heapq.merge(*timed_packets, key=lambda timed: timed[0])):
            if count % _PACKETS_A_REPORT == 0:
                report(min(1, max(0, time) / duration))
            output.mux_one(packet)


def _stream_of(container: InputContainer, piece: Piece) -> Stream:
    stream = (
        container.streams.audio[piece.sound_track - 1] if piece.sound_track else moving_picture(container)
    )
    assert stream is not None
    for other in container.streams:
        if other.index != stream.index:
            other.discard = Discard.all
    return stream


def _picture_packets(pieces: Sequence[Piece], output: Any) -> TimedPackets:
    """Decoding times are made anew, since those of two pieces can overlap and Matroska stores none."""
    time_base = output.time_base
    assert time_base is not None
    tick = float(time_base)
    showing_times: list[int] = []  # A heap. The earliest that is not yet given out is the next to be.
    last_decoding_time = -math.inf
    for number, piece in enumerate(pieces):
        with open_media(piece.path) as container:
            stream = _stream_of(container, piece)
            assert isinstance(stream, av.VideoStream) and stream.time_base is not None
            scale = float(stream.time_base / time_base)
            offset = round((piece.at - start_of(container)) / tick)
            for count, packet in enumerate(each for each in container.demux(stream) if each.size):
                # An edit list can hide frames at the start of a file, but not in the middle of one.
                is_misplaced = len(pieces) > 1 and (
                    packet.is_discard or (not count and not packet.is_keyframe)
                )
                if packet.pts is None or is_misplaced:
                    raise CannotCopy("picture")
                showing_time = round(packet.pts * scale) + offset
                if not number and not count:
                    frame_ticks = max(1, round(1 / (stream.average_rate or 30) / time_base))
                    depth = stream.codec_context.reorder_depth
                    showing_times = [showing_time - n * frame_ticks for n in range(depth, 0, -1)]
                decoding_time = heapq.heappushpop(showing_times, showing_time)
                if decoding_time <= last_decoding_time:
                    raise CannotCopy("picture")
                last_decoding_time = decoding_time
                packet.pts = showing_time
                packet.dts = decoding_time
                packet.duration = round((packet.duration or 0) * scale)
                packet.time_base = time_base
                packet.stream = output
                yield decoding_time * tick, packet


def _sound_packets(pieces: Sequence[Piece], output: Stream) -> TimedPackets:
    return _whole_sound(pieces[0], output) if len(pieces) == 1 else _joined_sounds(pieces, output)


def _whole_sound(piece: Piece, output: Stream) -> TimedPackets:
    last_time = -math.inf
    with open_media(piece.path, for_sound=True) as container:
        stream = _stream_of(container, piece)
        tick = float(stream.time_base or 1)
        offset = round(start_of(container) / tick)
        for packet in (each for each in container.demux(stream) if each.size):
            if packet.pts is None:
                raise CannotCopy("sound")
            time = (packet.pts - offset) * tick
            # Most players ignore a gap in the times, so what follows one has to be mixed with silence.
            expected = 0 if last_time == -math.inf else last_time + 2 * (packet.duration or 0) * tick
            if time <= last_time or time - expected > 5 * _LONGEST_SOUND_SLIP:
                raise CannotCopy("sound")
            last_time = time
            packet.pts = packet.dts = packet.pts - offset
            packet.stream = output
            yield time, packet


def _joined_sounds(pieces: Sequence[Piece], output: Stream) -> TimedPackets:
    """A player decodes packets end to end, so each piece's lead-in and padding would make the next late.

    They are dropped as far as needed to keep every packet within half its length of its true time.
    """
    position: int | None = None  # In samples.
    ends = [*(piece.at for piece in pieces[1:]), math.inf]
    for piece, end in zip(pieces, ends, strict=True):
        with open_media(piece.path, for_sound=True) as container:
            stream = _stream_of(container, piece)
            assert isinstance(stream, av.AudioStream)
            rate = stream.rate
            length = stream.codec_context.frame_size
            sample = Fraction(1, rate)
            scale = float((stream.time_base or 1) * rate)
            offset = (piece.at - start_of(container)) * rate
            for packet in container.demux(stream):
                if not packet.size or packet.pts is None:
                    continue
                true_position = packet.pts * scale + offset
                position = min(0, round(true_position)) if position is None else position
                if position + length / 2 > end * rate:
                    break
                if true_position < position - length / 2:
                    continue
                if not length or abs(true_position - position) > _LONGEST_SOUND_SLIP * rate:
                    raise CannotCopy("sound")
                # A new packet has none of the notes that would tell a decoder to skip a lead-in here.
                copy = av.Packet(bytes(packet))
                copy.pts = copy.dts = position
                copy.duration = length
                copy.is_keyframe = True
                copy.time_base = sample
                copy.stream = output
                yield position / rate, copy
                position += length
