"""Turning a file or some lines, and the names of voices, into a script that can be priced and spoken."""

import asyncio
import dataclasses
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from mediastudio.errors import StudioError
from mediastudio.media.info import SVG
from mediastudio.studio.requests.files import asset_named

if TYPE_CHECKING:
    from mediastudio.studio.studio import Studio
    from mediastudio.voices.check_marks import ScriptCheck
    from mediastudio.voices.plan import Plan
    from mediastudio.voices.quoted_speech import QuotedSpeech
    from mediastudio.voices.script import Line, Script

SLOWEST = 0.5
FASTEST = 2
LONGEST_PAUSE = 60

_MOST_LISTED = 8  # Of the characters in a note.


@dataclass(frozen=True)
class ScriptOptions:
    cast: Mapping[str, str] = field(default_factory=dict)  # A voice by speaker.
    other_voices: Sequence[str] = ()  # For the others, in order of speaking. The rest get free ones.
    model: str | None = None  # For hosted voices.
    speed: float = 1
    pause: float = 0.5
    title: str | None = None
    author: str | None = None
    cover: str | None = None  # A picture's path, link or asset id.
    respellings: Mapping[str, str] = field(default_factory=dict)  # How to say a word, in this script alone.


class PlannedScript(NamedTuple):
    script: "Script"
    plan: "Plan"
    remarks: list[str]  # What would not be spoken as it is written.
    speech_note: str  # Whose quoted speech is left to the narrator.


async def plan_script(
    studio: "Studio", source: "Path | Script | Sequence[tuple[str, str]]", options: ScriptOptions
) -> PlannedScript:
    """`source` is a file, a script, or each line's speaker and words. Nothing is spoken.

    In prose, only a character who is given a voice other than the narrator's gets lines of their own. One
    narrator thus reads whole paragraphs, and nobody is cast on a guess, which could not be shown here.
    """
    from mediastudio.voices.quoted_speech import QuotedSpeech
    from mediastudio.voices.script import NARRATOR, Line, Script

    if not (SLOWEST <= options.speed <= FASTEST and 0 <= options.pause <= LONGEST_PAUSE):
        limits = f"The speed is from {SLOWEST} to {FASTEST}, and the pause at most {LONGEST_PAUSE} seconds."
        raise StudioError("invalid_input", limits)
    if isinstance(source, Path):
        script = await studio.scripts.read(source, quoted_speech=False)
    elif isinstance(source, Script):
        script = source
    else:
        script = await asyncio.to_thread(script_of, [Line(speaker, text) for speaker, text in source])
    speech = await asyncio.to_thread(QuotedSpeech, script.lines if script.speakers == [NARRATOR] else ())
    characters = list(speech.named_speakers())
    script = dataclasses.replace(
        script,
        title=(options.title or "").strip() or script.title,
        author=script.author if options.author is None else options.author.strip(),
        cast=script.cast | await _voice_ids(studio, [*script.speakers, *characters], options),
        delivery=script.delivery._replace(
            speed=options.speed, hosted_model=options.model or script.delivery.hosted_model
        ),
        line_pause=options.pause,
        cover=await _cover_id(studio, options.cover) if options.cover else script.cover,
    ).fully_cast()
    cast = script.cast
    if voiced := {name for name in characters if cast.get(name, cast[NARRATOR]) != cast[NARRATOR]}:
        script = dataclasses.replace(script, lines=tuple(await asyncio.to_thread(speech.as_lines, voiced)))
    if options.respellings:
        script = await asyncio.to_thread(_respelled, script, options.respellings)
    plan = await studio.speech_jobs.plan_script(script)
    return PlannedScript(
        script=script,
        plan=plan,
        remarks=list(dict.fromkeys(line.remark for line in plan.sayings if line.remark)),
        speech_note=_speech_note(speech, script),
    )


def check_speakable(plan: "Plan") -> None:
    """One line that cannot be spoken would leave the others paid for and of no use."""
    for number, line in enumerate(plan.sayings, start=1):
        if line.problem:
            raise StudioError("invalid_input", f"Line {number}: {line.problem}")


def lines_json(script: "Script", plan: "Plan", check: "ScriptCheck | None" = None) -> list[dict[str, Any]]:
    from mediastudio.voices.chapters import headings_above

    rows = []
    for place, (line, chapter) in enumerate(zip(script.lines, headings_above(script.lines), strict=True)):
        row: dict[str, Any] = {
            "speaker": line.speaker,
            "voice_id": script.cast[line.speaker],
            "text": line.text,
            "role": line.role,
            "chapter": chapter,
            "reads_as": plan.sayings[place].reads_as,
            "spoken": bool(plan.takes(place)),
            "problem": plan.trouble(place) or None,
        }
        if check:
            row |= (
                check.lines[place].as_json() if place in check.lines else {"heard": None, "differences": []}
            )
        rows.append(row)
    return rows


def script_of(lines: Sequence["Line"]) -> "Script":
    """A new script of typed lines. A long one is cut into parts, of which the last has its pause."""
    from mediastudio.jobs.job import new_id
    from mediastudio.voices.dialogue import Turn, in_parts, lines_of
    from mediastudio.voices.script import NARRATOR, Script, check_length

    check_length(sum(len(line.text) for line in lines))
    spoken = lines_of(Turn(line.speaker.strip() or NARRATOR, line.text, line.role) for line in lines)
    if not spoken:
        raise StudioError("nothing_to_say", "The script has no words to speak.")
    ends = itertools.accumulate(len(in_parts(" ".join(line.text.split()))) for line in lines)
    for line, end in zip(lines, ends, strict=True):
        if end and line.pause is not None:
            spoken[end - 1] = spoken[end - 1]._replace(pause=line.pause)
    return Script(id=new_id("script"), title=" ".join(spoken[0].text.split()[:6])[:60], lines=tuple(spoken))


def _respelled(script: "Script", respellings: Mapping[str, str]) -> "Script":
    lines = []
    for line in script.lines:
        text = line.text.casefold()
        found = {written: said for written, said in respellings.items() if written.casefold() in text}
        lines.append(line._replace(respellings=tuple((dict(line.respellings) | found).items())))
    return dataclasses.replace(script, lines=tuple(lines))


async def _voice_ids(studio: "Studio", speakers: Sequence[str], options: ScriptOptions) -> dict[str, str]:
    spellings = {speaker.casefold(): speaker for speaker in speakers}
    names: dict[str, str] = {}
    for written, name in options.cast.items():
        plain = written.strip().casefold()
        if not (speaker := spellings.get(plain) or spellings.get(plain.removeprefix("the "))):
            raise StudioError("invalid_input", f"There is no speaker {written}, only {', '.join(speakers)}.")
        names[speaker] = name
    names |= zip(
        [speaker for speaker in speakers if speaker not in names], options.other_voices, strict=False
    )

    voice_ids = {}
    found = await studio.voices.look_up(list(names.values()))
    for (speaker, name), voice in zip(names.items(), found, strict=True):
        if voice is None and not options.model:
            advice = "Take one from the list of voices, or name a model to have it taken for a hosted id."
            raise StudioError("voice_not_found", f"There is no voice “{name}”. {advice}")
        voice_ids[speaker] = (voice or await studio.voices.take_as_hosted(name)).id
    return voice_ids


async def _cover_id(studio: "Studio", name: str) -> str:
    """It is checked now, since the export would refuse it only after the book had been paid for."""
    asset = await asset_named(studio, name)
    if asset.kind != "image" or asset.info.mime_type == SVG:
        message = f"The cover, {asset.filename}, is not a picture such as a PNG or a JPEG."
        raise StudioError("unsupported_type", message)
    return asset.id


def _speech_note(speech: "QuotedSpeech", script: "Script") -> str:
    sentences = []
    uncast = [
        (name, count) for name, count in speech.named_speakers().most_common() if name not in script.cast
    ]
    if uncast:
        listed = ", ".join(f"{name} ({count:,})" for name, count in uncast[:_MOST_LISTED])
        more = f" and {len(uncast) - _MOST_LISTED} more" if len(uncast) > _MOST_LISTED else ""
        sentences.append(f"The narrator reads the quoted speech of {listed}{more}, unless you cast them.")
    if len(script.speakers) > 1 and (unnamed := speech.count_unnamed()):
        sentences.append(
            f"The narrator reads the quotations whose speaker the text does not name ({unnamed:,})."
        )
    return " ".join(sentences)
