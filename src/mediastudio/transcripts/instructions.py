"""The changes that an agent can ask for in a transcript. Each is an object whose `do` names its kind."""

import abc
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar, NamedTuple

import pydantic
from pydantic import Field

from mediastudio.errors import StudioError
from mediastudio.transcripts import cue_editing, cutting, edits, translations
from mediastudio.transcripts.cue_list import cue_list
from mediastudio.transcripts.edit import Cut
from mediastudio.transcripts.importing import MOST_CHARACTERS
from mediastudio.transcripts.quotes import quoted_passages
from mediastudio.transcripts.search import Hit
from mediastudio.transcripts.splitting import OPENING
from mediastudio.transcripts.transcript import Transcript, text_of
from mediastudio.transcripts.translations import TimedText

MOST_INSTRUCTIONS = 100
MOST_CUES = 5000  # In one instruction.
MOST_PASSAGES = 2000  # That one correction changes.
MOST_PROPOSED = 300  # In one call, since the edges of each are listened for.
LONGEST_TEXT = 2000
_OVERRUN = 5  # The seconds by which a cue may outlast the recording.

_LEADING = re.compile(rf"[{OPENING}\"']*")
_TRAILING = re.compile(r"[.,;:!?…\"'”’)»。、，！？；：」』）؟،।]*$")

Text = Annotated[str, Field(max_length=LONGEST_TEXT)]
Seconds = Annotated[float, Field(ge=0)]


class Strict(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)


class Instruction(Strict, abc.ABC):
    noun: ClassVar[str]  # What the person is told that it was.

    @abc.abstractmethod
    def applied(self, transcript: Transcript) -> tuple[Transcript, int]:
        """The changed transcript, and how many of `noun` that makes."""


class Quoting(Instruction):
    words: Text
    through: Text = ""
    at: Seconds | None = None
    occurrence: Annotated[int | None, Field(ge=1)] = None
    all: bool = False

    def passages(self, transcript: Transcript) -> list[range]:
        return quoted_passages(
            transcript,
            self.words,
            through=self.through,
            at=self.at,
            occurrence=self.occurrence,
            is_every=self.all,
        )

    def passage(self, transcript: Transcript) -> range:
        if self.all:
            raise StudioError("invalid_input", f"A {self.noun} is in one place, so it cannot go with all.")
        return self.passages(transcript)[0]


class Correct(Quoting):
    noun = "correction"
    to: Text
    language: Text = ""

    def applied(self, transcript: Transcript) -> tuple[Transcript, int]:
        own = _in_language(transcript, self.language)
        passages = self.passages(own)
        if len(passages) > MOST_PASSAGES or len(passages) * len(self.to) + len(own.text) > MOST_CHARACTERS:
            message = (
                f"A correction can change {MOST_PASSAGES:,} passages, up to {MOST_CHARACTERS:,} characters."
            )
            raise StudioError("too_large", message)
        hits = [self._hit(text_of(own.words[each.start : each.stop]), each) for each in passages]
        return _put_back(transcript, edits.replaced(own, hits, self.to.strip()), self.language), len(hits)

    def _hit(self, said: str, places: range) -> Hit:
        """The punctuation around the words stays, unless the quote or the correction has its own there."""
        if not (to := self.to.strip()):
            return Hit(places.start, places.stop, 0, len(said))
        opens = _length(_LEADING, self.words.strip()) or _length(_LEADING, to)
        closes = _length(_TRAILING, (self.through or self.words).strip()) or _length(_TRAILING, to)
        begin = 0 if opens else _length(_LEADING, said)
        end = len(said) if closes else len(said) - _length(_TRAILING, said)
        return Hit(places.start, places.stop, begin, end)


class RenameSpeaker(Instruction):
    """Giving one speaker another's name merges the two, as it does in the window."""

    noun = "speaker name"
    speaker: Text
    to: Text

    def applied(self, transcript: Transcript) -> tuple[Transcript, int]:
        speaker = _speaker_called(transcript, self.speaker)
        if speaker is None:
            names = ", ".join(_speaking(transcript).values()) or "none"
            raise StudioError(
                "speaker_not_found", f"There is no speaker {self.speaker[:80]}. There are: {names}."
            )
        other = _speaker_called(transcript, self.to)
        if other is None or other == speaker:
            return edits.renamed(transcript, speaker, self.to), 1
        return edits.merged(transcript, speaker, other), 1


class SaidBy(Quoting):
    """A name that no speaker has yet makes a new speaker."""

    noun = "speaker change"
    speaker: Text

    def applied(self, transcript: Transcript) -> tuple[Transcript, int]:
        passages = self.passages(transcript)
        if len(passages) > MOST_PASSAGES:
            raise StudioError("too_large", f"A speaker can be given {MOST_PASSAGES:,} passages at a time.")
        speaker = _speaker_called(transcript, self.speaker)
        if speaker is None:
            speaker = len(transcript.speakers)
            transcript = edits.with_speaker(transcript, self.speaker)
        for places in passages:
            transcript = edits.reassigned(transcript, places.start, places.stop, speaker)
        return transcript, len(passages)


class BeginChapter(Quoting):
    noun = "chapter"
    title: Text

    def applied(self, transcript: Transcript) -> tuple[Transcript, int]:
        return cutting.with_chapter(transcript, self.passage(transcript).start, self.title), 1


class ProposeCut(Quoting):
    """It changes nothing here, since the edges of a cut are found in the sound."""

    noun = "proposal"
    reason: Annotated[str, Field(max_length=300)] = ""

    def applied(self, transcript: Transcript) -> tuple[Transcript, int]:
        return transcript, 0


class ChangeCue(Quoting):
    noun = "cue change"
    start: Seconds | None = None
    end: Seconds | None = None
    text: Text | None = None
    italic: bool | None = None
    automatic: bool = False
    language: Text = ""

    def applied(self, transcript: Transcript) -> tuple[Transcript, int]:
        own = _in_language(transcript, self.language)
        places = self.passage(own)
        if self.automatic:
            touched = (
                cue
                for cue in cue_list(own)
                if cue.places.start < places.stop and places.start < cue.places.stop
            )
            return _put_back(transcript, cue_editing.made_automatic(own, touched), self.language), 1
        if len(text_of(own.words[places.start : places.stop])) > LONGEST_TEXT:
            raise StudioError("too_large", f"A cue can have at most {LONGEST_TEXT:,} characters.")
        own = cue_editing.as_one_cue(own, places)
        if self.start is not None or self.end is not None:
            cue = cue_editing.cue_at(own, places.start)
            start = cue.start if self.start is None else self.start
            end = cue.end if self.end is None else self.end
            _check_within(transcript, end)
            own = cue_editing.retimed(own, cue, start, end)
        if self.italic is not None:
            own = cue_editing.with_italics(own, cue_editing.cue_at(own, places.start), self.italic)
        if self.text is not None:
            own = cue_editing.with_text(own, cue_editing.cue_at(own, places.start), self.text)
        return _put_back(transcript, own, self.language), 1


class ShiftCues(Instruction):
    noun = "subtitle shift"
    seconds: float
    language: Text = ""

    def applied(self, transcript: Transcript) -> tuple[Transcript, int]:
        if self.seconds > transcript.duration:
            _check_within(transcript, self.seconds + _OVERRUN)
        shifted = cue_editing.shifted_cues(_in_language(transcript, self.language), self.seconds)
        return _put_back(transcript, shifted, self.language), 1


class TimedCue(Strict):
    start: Seconds
    end: Seconds
    text: Text


class Translate(Instruction):
    noun = "translated cue"
    language: Text
    # Texts by the numbers of their cues, or one for every cue.
    texts: Annotated[dict[int, Text] | list[Text], Field(max_length=MOST_CUES)] = []
    cues: Annotated[list[TimedCue], Field(max_length=MOST_CUES)] = []

    def applied(self, transcript: Transcript) -> tuple[Transcript, int]:
        if bool(self.texts) == bool(self.cues):
            raise StudioError("invalid_input", "Give either texts or cues.")
        timed = [TimedText(cue.start, cue.end, cue.text) for cue in self.cues]
        for cue in timed:
            cue_editing.check_times(cue.start, cue.end)
            _check_within(transcript, cue.end)
        listed = cue_list(transcript)
        if self.texts and isinstance(self.texts, list) and len(self.texts) != len(listed):
            count = f"There are {len(listed):,} cues and {len(self.texts):,} texts."
            raise StudioError("invalid_input", f'{count} For some only, give them by number: {{"1": "…"}}.')
        for number, text in self.texts.items() if isinstance(self.texts, dict) else enumerate(self.texts, 1):
            if not 1 <= number <= len(listed):
                raise StudioError(
                    "invalid_input", f"There is no cue {number}. They go from 1 to {len(listed)}."
                )
            timed.append(TimedText(listed[number - 1].start, listed[number - 1].end, text))
        return self._with_cues(transcript, timed), len(timed)

    def _with_cues(self, transcript: Transcript, timed: Sequence[TimedText]) -> Transcript:
        language = translations.language_tag(self.language)
        earlier = (len(each.text) for each in transcript.translations if each.language == language)
        if sum(earlier) + sum(len(cue.text) for cue in timed) > MOST_CHARACTERS:
            raise StudioError("too_large", f"A translation can have at most {MOST_CHARACTERS:,} characters.")
        return translations.with_translated_cues(transcript, language, timed)


class RemoveTranslation(Instruction):
    noun = "translation removal"
    language: Text

    def applied(self, transcript: Transcript) -> tuple[Transcript, int]:
        return translations.without_translation(transcript, self.language), 1


KINDS: dict[str, type[Instruction]] = {
    "correct": Correct,
    "rename_speaker": RenameSpeaker,
    "said_by": SaidBy,
    "chapter": BeginChapter,
    "propose_cut": ProposeCut,
    "cue": ChangeCue,
    "shift_cues": ShiftCues,
    "translate": Translate,
    "remove_translation": RemoveTranslation,
}


class WantedCut(NamedTuple):
    cut: Cut  # It has the times of its words, and no edges in the quiet yet.
    reason: str


class Followed(NamedTuple):
    transcript: Transcript
    counts: Counter[str]  # By each instruction's `noun`.
    wanted_cuts: list[WantedCut]


def read_instructions(given: Sequence[Mapping[str, Any]]) -> list[Instruction]:
    return [_read(number, values) for number, values in enumerate(given, 1)]


def followed(transcript: Transcript, instructions: Sequence[Instruction]) -> Followed:
    """Follows them in order, so each quotes the text as the one before left it. Raises if any fails."""
    counts: Counter[str] = Counter()
    wanted: list[WantedCut] = []
    for number, instruction in enumerate(instructions, 1):
        try:
            if isinstance(instruction, ProposeCut):
                wanted += (
                    _wanted(transcript, each, instruction.reason) for each in instruction.passages(transcript)
                )
            if len(wanted) > MOST_PROPOSED:
                raise StudioError("too_large", f"One call can propose at most {MOST_PROPOSED} cuts.")
            changed, count = instruction.applied(transcript)
        except StudioError as error:
            raise _refusal(error.code, number, error.message) from None
        if changed != transcript:
            counts[instruction.noun] += count
            transcript = changed
    return Followed(transcript, counts, wanted)


def _wanted(transcript: Transcript, places: range, reason: str) -> WantedCut:
    words = transcript.words
    cut = cutting.cut_of(words, places, words[places[0]].start, words[places[-1]].end)
    return WantedCut(cut, edits.clean_text(reason))


def _read(number: int, given: Mapping[str, Any]) -> Instruction:
    """Null counts as left out, since many clients fill every field."""
    values = {name: value for name, value in given.items() if value is not None}
    name = str(values.pop("do", ""))
    if name not in KINDS:
        raise _refusal("invalid_input", number, f"do must be one of: {', '.join(KINDS)}.")
    try:
        return KINDS[name].model_validate(values)
    except pydantic.ValidationError as error:
        problems = (f"{'.'.join(map(str, each['loc']))[:80]}: {each['msg']}." for each in error.errors()[:3])
        takes = f"{name} takes: {', '.join(KINDS[name].model_fields)}."
        raise _refusal("invalid_input", number, " ".join([*problems, takes])) from None


def _refusal(code: str, number: int, message: str) -> StudioError:
    return StudioError(code, f"Change {number}: {message} Nothing was changed.")


def _speaking(transcript: Transcript) -> dict[int, str]:
    """The names of the speakers who say anything, by their places."""
    return {turn.speaker: transcript.speakers[turn.speaker] for turn in transcript.turns}


def _speaker_called(transcript: Transcript, name: str) -> int | None:
    """media__transcribe calls the speakers speaker:0 and so on, so those count as names too."""
    wanted = edits.clean_text(name).casefold()
    for place, own_name in _speaking(transcript).items():
        if wanted in (own_name.casefold(), f"speaker:{place}"):
            return place
    return None


def _in_language(transcript: Transcript, language: str) -> Transcript:
    return translations.translation_of(transcript, language) if language else transcript


def _put_back(transcript: Transcript, changed: Transcript, language: str) -> Transcript:
    return translations.with_translation(transcript, changed) if language else changed


def _check_within(transcript: Transcript, seconds: float) -> None:
    if seconds > transcript.duration + _OVERRUN:
        message = f"Times are in seconds, and the recording ends at {transcript.duration:.1f}."
        raise StudioError("invalid_input", message)


def _length(pattern: re.Pattern[str], text: str) -> int:
    return len(found[0]) if (found := pattern.search(text)) else 0
