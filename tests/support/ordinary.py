"""The kinds of file that people really have, built small. Each kind holds the same content.

Seen upright, a picture or a video is `SIZE`, in four quarters of `COLOURS`. A sound or a video lasts
`SECONDS`. At `CUE` its tone starts, and the last quarter of a video turns white. An animation has three
frames of 100, 200 and 300 ms, and the same quarter is white in the second.
"""

import functools
import io
import json
import struct
import tempfile
import zlib
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import pillow_heif
import soundfile
import typst
from PIL import ExifTags, Image, ImageCms

from mediastudio.media.word_writer import write_word

SIZE = (96, 64)
COLOURS = ((200, 60, 50), (70, 170, 80), (50, 70, 190), (30, 30, 30))
WHITE = (255, 255, 255)
SECONDS = 2
CUE = 1
LOUDNESS = 0.5

# What a camera does to the upright picture when it writes each orientation.
_STORED = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}
_P3_PRIMARIES = {
    b"rXYZ": (0.5151, 0.2412, -0.0011),
    b"gXYZ": (0.2920, 0.6922, 0.0419),
    b"bXYZ": (0.1571, 0.0666, 0.7841),
}
_STEADY = tuple(range(0, SECONDS * 1000, 100))
_UNSTEADY = (0, 40, 80, 120, 400, 440, 900, 1000, 1040, 1080, 1500, 1860, 1900)

pillow_heif.register_heif_opener()


def quarters(last=COLOURS[3]):
    pixels = np.array([COLOURS[:2], (COLOURS[2], last)], np.uint8)
    return Image.fromarray(pixels).resize(SIZE, Image.Resampling.NEAREST)


def encoded(picture, format, **options):
    picture.save(file := io.BytesIO(), format, **options)
    return file.getvalue()


def png_chunk(name, body):
    return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))


def oriented(format, orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    stored = quarters().transpose(_STORED[orientation]) if orientation in _STORED else quarters()
    return encoded(stored, format, exif=exif.tobytes(), **({} if format == "TIFF" else {"quality": 95}))


def _wide_gamut(format):
    """In Display P3, as phones take them."""
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB"))
    profile = bytearray(srgb.tobytes())
    for tag, primary in _P3_PRIMARIES.items():
        [at] = struct.unpack_from(">I", profile, profile.index(tag) + 4)
        struct.pack_into(">3i", profile, at + 8, *(round(part * 65536) for part in primary))
    stored = ImageCms.profileToProfile(quarters(), srgb, io.BytesIO(profile))
    return encoded(stored, format, icc_profile=bytes(profile), quality=95)


def _deep_png():
    """Pillow cannot write colour in 16 bits."""
    rows = b"".join(b"\0" + (row * 257).astype(">u2").tobytes() for row in np.asarray(quarters(), int))
    header = png_chunk(b"IHDR", struct.pack(">IIBBBBB", *SIZE, 16, 2, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + png_chunk(b"IDAT", zlib.compress(rows)) + png_chunk(b"IEND", b"")


def _deep_grey(format):
    return encoded(Image.fromarray(np.asarray(quarters().convert("L"), np.uint16) * 257), format)


def _transparent(format, palette=False):
    """Its last quarter is clear."""
    picture = quarters().convert("RGBA")
    picture.paste((0, 0, 0, 0), (SIZE[0] // 2, SIZE[1] // 2, *SIZE))
    return encoded(picture.quantize() if palette else picture, format, quality=95)


def _animated(format, **options):
    later = [quarters(WHITE), quarters()]
    return encoded(quarters(), format, append_images=later, duration=[100, 200, 300], quality=95, **options)


def _wave(rate, channels):
    times = np.arange(SECONDS * rate) / rate
    tone = LOUDNESS * np.sin(2 * np.pi * 440 * times) * (times >= CUE)
    return np.repeat(tone[:, None], channels, 1).astype(np.float32)


def sound(format="WAV", subtype=None, rate=16_000, channels=1):
    soundfile.write(file := io.BytesIO(), _wave(rate, channels), rate, subtype, format=format)
    return file.getvalue()


def _streamed_wav(length):
    content = bytearray(sound())
    content[4:8] = struct.pack("<I", min(length + 36, 0xFFFF_FFFF))
    content[40:44] = struct.pack("<I", length)
    return bytes(content)


class _Pipe:
    """A writer cannot go back in this to fill in lengths."""

    def __init__(self, file):
        self.write = file.write


def written(format, fill, streamed=False, **options):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "sample")
        with path.open("wb") as file, av.open(_Pipe(file) if streamed else path, "w", format, options) as out:
            packets = fill(out)
            out.mux(sorted(packets, key=lambda packet: (packet.dts or 0) * packet.time_base))
        return path.read_bytes()


def _sound_packets(stream, start=0, clock=0):
    wave = _wave(stream.rate, stream.channels)[round(start * stream.rate) :]
    frame = av.AudioFrame.from_ndarray(wave.reshape(1, -1), format="flt", layout=stream.layout.name)
    frame.rate = stream.rate
    frame.time_base = Fraction(1, stream.rate)
    frame.pts = round((start + clock) * stream.rate)
    return stream.encode(frame) + stream.encode(None)


def _cover(container):
    stream = container.add_stream("mjpeg")
    stream.width, stream.height = SIZE
    stream.pix_fmt = "yuvj420p"
    stream.disposition = av.stream.Disposition.attached_pic
    return stream.encode(av.VideoFrame.from_image(quarters())) + stream.encode(None)


def song(format, codec, rate=48_000, layout="stereo", cover=False, **options):
    def fill(container):
        container.metadata["title"] = "Песня 歌"
        track = container.add_stream(codec, rate=rate, layout=layout)
        return (_cover(container) if cover else []) + _sound_packets(track)

    return written(format, fill, **options)


def _picture_packets(stream, times, turn, mirrored, clock):
    packets = []
    for time in times:
        picture = quarters(WHITE if time >= CUE * 1000 else COLOURS[3])
        picture = picture.transpose(Image.Transpose.FLIP_LEFT_RIGHT) if mirrored else picture
        frame = av.VideoFrame.from_image(picture.rotate(-turn, expand=True))
        matrix = "ITU601" if stream.name == "mpeg4" else "ITU709"  # The older codec has no tag for it.
        frame = frame.reformat(stream.width, stream.height, stream.pix_fmt, dst_colorspace=matrix)
        frame.pts = time + clock * 1000
        frame.time_base = Fraction(1, 1000)
        packets += stream.encode(frame)
    packets += stream.encode(None)
    for packet in packets:
        packet.duration = round(Fraction(1, 10) / packet.time_base)
    return packets


def film(
    format="mp4",
    codec="libx264",
    sound_codec="aac",
    *,
    times=_STEADY,
    turn=0,
    mirrored=False,
    squeeze=1,
    pixels="yuv420p",
    sound_start=0,
    clock=0,
    dropout=(0, 0),
    **options,
):
    """A player shows it turned `turn` degrees anticlockwise, and `squeeze` times as wide as it is stored."""

    def fill(container):
        quiet = {"x265-params": "log-level=none"} if codec == "libx265" else {}
        stream = container.add_stream(codec, rate=10, options={"crf": "12", "g": "8", **quiet})
        width, stream.height = SIZE[::-1] if turn % 180 else SIZE
        stream.width = width // squeeze
        stream.pix_fmt = pixels
        context = stream.codec_context
        context.time_base = Fraction(1, 10 if format == "avi" else 1000)
        context.sample_aspect_ratio = Fraction(squeeze)
        context.colorspace = 1
        if turn or mirrored:
            stream.set_display_rotation(turn, hflip=mirrored)
        track = sound_codec and container.add_stream(sound_codec, rate=48_000, layout="stereo")
        packets = _picture_packets(stream, times, turn, mirrored, clock)
        heard = _sound_packets(track, sound_start, clock) if track else []
        return packets + [part for part in heard if not dropout[0] < part.pts * part.time_base < dropout[1]]

    return written(format, fill, **options)


def _cached(builders):
    return {name: functools.cache(build) for name, build in builders.items()}


PICTURES = _cached(
    {
        **{f"orientation-{n}.jpg": functools.partial(oriented, "JPEG", n) for n in range(1, 9)},
        "sideways.png": lambda: oriented("PNG", 6),
        "sideways.webp": lambda: oriented("WEBP", 6),
        "sideways.tif": lambda: oriented("TIFF", 6),
        "sideways.heic": lambda: oriented("HEIF", 6),
        "sideways.avif": lambda: oriented("AVIF", 6),
        "wide-gamut.jpg": lambda: _wide_gamut("JPEG"),
        "wide-gamut.png": lambda: _wide_gamut("PNG"),
        "wide-gamut.heic": lambda: _wide_gamut("HEIF"),
        "progressive.jpg": lambda: encoded(quarters(), "JPEG", progressive=True, quality=95),
        "with-depth-map.jpg": lambda: encoded(quarters(), "MPO", append_images=[quarters(WHITE)], quality=95),
        "cmyk.jpg": lambda: encoded(quarters().convert("CMYK"), "JPEG", quality=95),
        "cmyk.tif": lambda: encoded(quarters().convert("CMYK"), "TIFF", compression="tiff_lzw"),
        "16-bit.png": _deep_png,
        "16-bit-grey.png": lambda: _deep_grey("PNG"),
        "16-bit-grey.tif": lambda: _deep_grey("TIFF"),
        "plain.bmp": lambda: encoded(quarters(), "BMP"),
        "transparent.png": lambda: _transparent("PNG"),
        "transparent-palette.png": lambda: _transparent("PNG", palette=True),
        "transparent.webp": lambda: _transparent("WEBP"),
        "transparent.gif": lambda: _transparent("GIF"),
        "animated.gif": lambda: _animated("GIF", loop=0),
        "animated.webp": lambda: _animated("WEBP", lossless=True),
        "animated.png": lambda: _animated("PNG"),
    }
)

SOUNDS = _cached(
    {
        "plain.wav": sound,
        "8-bit.wav": lambda: sound("WAV", "PCM_U8", 11_025),
        "24-bit.wav": lambda: sound("WAV", "PCM_24", 96_000, 2),
        "float.wav": lambda: sound("WAV", "FLOAT", 44_100, 2),
        "4-channels.wav": lambda: sound("WAV", "PCM_24", channels=4),
        "6-channels.wav": lambda: sound("WAVEX", channels=6),
        "8-channels.flac": lambda: sound("FLAC", channels=8),
        "12-channels.wav": lambda: sound("WAV", "PCM_24", channels=12),
        "rf64.wav": lambda: sound("RF64"),
        "streamed.wav": lambda: _streamed_wav(0xFFFF_FFFF),
        "streamed-zero.wav": lambda: _streamed_wav(0),
        "streamed-2-gib.wav": lambda: _streamed_wav(0x7FFF_F000),
        "24-bit.flac": lambda: sound("FLAC", "PCM_24", 48_000, 2),
        "streamed.flac": lambda: song("flac", "flac", 16_000, streamed=True),
        "plain.aiff": lambda: sound("AIFF"),
        "vorbis.ogg": lambda: sound("OGG", "VORBIS"),
        "plain.opus": lambda: song("ogg", "libopus"),
        "cover-art.mp3": lambda: song("mp3", "libmp3lame", 44_100, cover=True),
        "streamed.mp3": lambda: song("mp3", "libmp3lame", 44_100, streamed=True),
        "cover-art.m4a": lambda: song("mp4", "aac", cover=True),
        "streamed.aac": lambda: song("adts", "aac"),
        "streamed.webm": lambda: song("webm", "libopus", streamed=True, live="1"),
    }
)

VIDEOS = _cached(
    {
        "plain.mp4": lambda: film(movflags="+faststart"),
        "turned-90.mp4": lambda: film(turn=90),
        "turned-180.mp4": lambda: film(turn=180),
        "turned-270.mov": lambda: film("mov", turn=-90),
        "mirrored.mp4": lambda: film(turn=90, mirrored=True),
        "10-bit-hevc.mov": lambda: film("mov", "libx265", turn=-90, pixels="yuv420p10le"),
        "variable-rate.mp4": lambda: film(times=_UNSTEADY),
        "no-sound.mp4": lambda: film(sound_codec=None),
        "late-sound.mkv": lambda: film("matroska", sound_codec="flac", sound_start=0.5),
        "sound-drops-out.mkv": lambda: film("matroska", sound_codec="flac", dropout=(0.2, 0.6)),
        "still-at-the-end.mp4": lambda: film(times=_STEADY[:12]),
        "wide-pixels.mp4": lambda: film(squeeze=2),
        "streamed.mp4": lambda: film(streamed=True, movflags="frag_keyframe+empty_moov+delay_moov"),
        "plain.webm": lambda: film("webm", "libvpx-vp9", "libopus"),
        "streamed.webm": lambda: film("webm", "libvpx-vp9", "libopus", streamed=True, live="1", clock=5),
        "plain.avi": lambda: film("avi", "mpeg4", "pcm_s16le"),
    }
)


@functools.cache
def _fonts():
    return typst.Fonts()


def typeset_pdf(markup, **inputs):
    return typst.compile(markup.encode(), format="pdf", font_paths=_fonts(), sys_inputs=inputs)


@functools.cache
def pdf(*page_texts):
    markup = '#json(bytes(sys.inputs.pages)).map(words => page(paper: "a5", words)).join()'
    return typeset_pdf(markup, pages=json.dumps(page_texts))


@functools.cache
def scanned_pdf():
    return encoded(quarters(), "PDF")


def blank_pdf(pages=1, trailer=""):
    kids = " ".join(f"{3 + page} 0 R" for page in range(pages))
    objects = ["/Type /Catalog /Pages 2 0 R", f"/Type /Pages /Count {pages} /Kids [{kids}]"]
    objects += ["/Type /Page /Parent 2 0 R /MediaBox [0 0 200 100]"] * pages
    body = "%PDF-1.4\n"
    places = ""
    for number, entries in enumerate(objects, 1):
        places += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n<< {entries} >>\nendobj\n"
    index = f"xref\n0 {pages + 3}\n0000000000 65535 f \n{places}"
    end = f"trailer\n<< /Size {pages + 3} /Root 1 0 R {trailer} >>\nstartxref\n{len(body)}\n%%EOF\n"
    return (body + index + end).encode()


def encrypted_pdf():
    """A blank page has nothing to scramble, so the lock is all that it needs."""
    lock = f"/Filter /Standard /V 1 /R 2 /P -4 /O <{'a1' * 32}> /U <{'b2' * 32}>"
    return blank_pdf(trailer=f"/Encrypt << {lock} >> /ID [<{'c3' * 16}> <{'c3' * 16}>]")


@functools.cache
def word(markdown):
    with tempfile.TemporaryDirectory() as folder:
        write_word(markdown, path := Path(folder, "sample.docx"))
        return path.read_bytes()
