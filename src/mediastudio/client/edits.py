"""Editing a recording by its words, and saving the edit or a clip of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack

from mediastudio.backends.text_models import USUAL_WHISPER
from mediastudio.client.arguments import FilePath, as_list
from mediastudio.client.assets import Asset, File, name_of, public_asset
from mediastudio.client.connection import Connection
from mediastudio.cuts.output import ClipFit, EditOutput
from mediastudio.library.transcripts import OpenedTranscript
from mediastudio.studio.requests.edits import target_named, with_clip_defaults
from mediastudio.studio.requests.files import asset_named
from mediastudio.studio.requests.transcripts import subtitle_layout
from mediastudio.timeline.model import Chapter
from mediastudio.transcripts.cues import USUAL_LAYOUT
from mediastudio.transcripts.cutting import cut_text
from mediastudio.transcripts.edit import CutKind
from mediastudio.transcripts.parts import Span
from mediastudio.transcripts.phrases import Moment


class CutArguments(TypedDict, total=False):
    """What is left out stays as it is. False turns a thing off again."""

    words: str | Sequence[str]  # Each place where one is said is cut. It fails if there is none.
    fillers: bool
    pauses: float | Literal[False]  # Longer ones are shortened to this many seconds.
    denoise: bool
    level: bool  # Makes the speakers equally loud.
    intro: File | Literal[False]
    outro: File | Literal[False]
    chapters: Mapping[Moment, str] | Literal[False]  # Each title, by a time or by the words that begin it.
    restore: bool  # First removes all cuts.
    keep_words: str | Sequence[str]  # Restores the cuts that take these out.
    accept: str | Sequence[str]  # The ids of cuts that agents have proposed, or `all`.
    reject: str | Sequence[str]


class OutputArguments(TypedDict, total=False):
    format: str  # For a folder or the library, such as `mp3`.
    captions: bool | Mapping[str, Any]  # Burns them in. A mapping overrides the saved style.
    subtitles: Literal["srt", "vtt"]  # Saved beside it.
    line_length: int
    lines: int
    name_speakers: bool
    language: str  # Subtitles, captions and text are those of this translation.
    loudness: float  # In LUFS, such as -16.
    shape: Literal["16:9", "9:16", "1:1", "4:5"]  # A sound becomes an audiogram.
    fit: ClipFit
    focus: tuple[float, float]  # What filling keeps in view, from (0, 0) at the top left to (1, 1).
    title: str  # An audiogram's, as is the next.
    palette: str


@dataclass(frozen=True)
class Cut:
    """Its times are the recording's."""

    start: float
    end: float
    text: str
    kind: CutKind


@dataclass(frozen=True)
class Proposal:
    id: str
    cut: Cut
    agent: str
    reason: str


@dataclass(frozen=True)
class Edit:
    """A recording without what was cut from it. Nothing is rendered until it is saved or made."""

    duration: float
    cuts: tuple[Cut, ...]
    proposals: tuple[Proposal, ...]  # They take nothing out until they are accepted.
    chapters: tuple[Chapter, ...]  # On the recording's clock.
    _opened: OpenedTranscript = field(repr=False, compare=False)
    _connection: Connection = field(repr=False, compare=False)

    def save(self, path: FilePath, **options: Unpack[OutputArguments]) -> list[Path]:
        """The extension picks sound, video, subtitles, text or `.otio`. Returns each file that it wrote."""
        return _save(self._connection, self._opened, path, _output_of(options))

    def make(self, **options: Unpack[OutputArguments]) -> Asset:
        """Makes it in the library, with its retimed transcript."""
        return _make(self._connection, self._opened, _output_of(options))


@dataclass(frozen=True)
class Clip:
    """A passage, which is a captioned video unless its options say otherwise. A sound gives an audiogram."""

    start: float
    end: float
    _opened: OpenedTranscript = field(repr=False, compare=False)
    _connection: Connection = field(repr=False, compare=False)

    def save(self, path: FilePath, **options: Unpack[OutputArguments]) -> list[Path]:
        return _save(self._connection, self._opened, path, self._output(options, str(path)))

    def make(self, **options: Unpack[OutputArguments]) -> Asset:
        return _make(self._connection, self._opened, self._output(options, None))

    def _output(self, options: OutputArguments, name: str | None) -> EditOutput:
        span: Span = (self.start, self.end)
        wanted = replace(_output_of({"captions": True, **options}), within=span)
        return with_clip_defaults(wanted, self._opened, name)


def change_edit(connection: Connection, transcript_id: str, given: CutArguments) -> Edit:
    from mediastudio.studio.transcripts.editing import EditChanges

    fields: dict[str, Any] = {**given}
    for name in ("words", "keep_words", "accept", "reject"):
        fields[name] = tuple(as_list(fields.get(name, ())))
    switches = {"pauses": "keep_pauses", "intro": "no_intro", "outro": "no_outro", "chapters": "no_chapters"}
    for name, switch in switches.items():
        if fields.get(name) is False:
            del fields[name]
            fields[switch] = True
    for role in fields.keys() & {"intro", "outro"}:
        fields[role] = connection.run(asset_named(connection.studio, name_of(fields[role])))
    fields["chapters"] = tuple(fields.get("chapters", {}).items())
    if fields.get("fillers"):
        connection.announce_downloads([USUAL_WHISPER])
    opened, duration = connection.run(connection.studio.editing.change(transcript_id, EditChanges(**fields)))
    words = opened.transcript.words
    edit = opened.transcript.edit
    every_cut = (*edit.cuts, *(each.cut for each in edit.proposals))
    public = {cut: Cut(cut.start, cut.end, cut_text(cut, words), cut.kind) for cut in every_cut}
    return Edit(
        duration=duration,
        cuts=tuple(public[cut] for cut in edit.cuts),
        proposals=tuple(
            Proposal(each.id, public[each.cut], each.agent, each.reason) for each in edit.proposals
        ),
        chapters=edit.chapters,
        _opened=opened,
        _connection=connection,
    )


def _output_of(given: OutputArguments) -> EditOutput:
    fields: dict[str, Any] = {**given}
    captions = fields.pop("captions", False)
    layout = subtitle_layout(
        line_length=fields.pop("line_length", None),
        lines=fields.pop("lines", USUAL_LAYOUT.lines),
        name_speakers=fields.pop("name_speakers", False),
    )
    style = dict(captions) if isinstance(captions, Mapping) else {} if captions else None
    return EditOutput(captions=style, layout=layout, **fields)


def _save(connection: Connection, opened: OpenedTranscript, path: FilePath, output: EditOutput) -> list[Path]:
    studio = connection.studio
    target = connection.run(target_named(studio, opened, str(path), output))
    saved = connection.run(studio.edit_exports.save(opened.listed.asset, opened.transcript, target, output))
    if saved.caution:
        connection.warn(saved.caution)
    return saved.files


def _make(connection: Connection, opened: OpenedTranscript, output: EditOutput) -> Asset:
    making = connection.studio.edit_exports.make(opened.listed.asset, opened.transcript, output)
    return public_asset(connection.run(making), connection)
