"""Changes to subtitle cues. Each gives a new transcript, so the one before it is the undo.

A `cue` is one from the `cue_list` of that same transcript, and an offset counts in its `text`. A cue that is
changed becomes a set one. To change a translated cue, give these functions the translation itself.
"""

import dataclasses
import itertools
import math
from collections.abc import Iterable, Sequence

from mediastudio.errors import StudioError
from mediastudio.transcripts.cue_list import cue_list
from mediastudio.transcripts.cue_places import (
    NOWHERE,
    PlacedCue,
    Replacement,
    placed_cues,
    with_placed_cues,
    with_replacements,
)
from mediastudio.transcripts.cue_text import (
    CueText,
    break_offsets,
    carried_italics,
    dash_of,
    italic_letters,
    italic_spans,
    letter_count,
    unbroken,
    without_openers,
)
from mediastudio.transcripts.cues import USUAL_LAYOUT, Cue, Layout, wrapped
from mediastudio.transcripts.cutting import place_at, with_edit
from mediastudio.transcripts.edits import clean_text, corrected
from mediastudio.transcripts.parts import shifted
from mediastudio.transcripts.set_cue import SetCue, TextSpan
from mediastudio.transcripts.splitting import one_line, spread
from mediastudio.transcripts.transcript import ESTIMATED_TIMES, Transcript, text_of

SHORTEST_CUE = 0.05
LATEST_TIME = 360_000  # Seconds. Subtitle files have two digits for the hours.


def retimed(transcript: Transcript, cue: Cue, start: float, end: float) -> Transcript:
    """Changes when a cue is on show. Its words keep their times, and an automatic neighbour makes room."""
    check_times(start, end)
    transcript, places = _with_whole_words(transcript, cue)
    return _with_set(transcript, [_placed(places, start, end, _bare(cue))])


def check_times(start: float, end: float) -> None:
    if not (0 <= start <= LATEST_TIME and end <= LATEST_TIME and round(end - start, 3) >= SHORTEST_CUE):
        message = f"A cue starts at 0 or later, and ends at least {SHORTEST_CUE} s after that."
        raise StudioError("invalid_input", f"{message} This one would go from {start:g} to {end:g} s.")


def with_text(transcript: Transcript, cue: Cue, text: str) -> Transcript:
    """Gives a cue these lines, and corrects the transcript's words to match. No text removes the words."""
    typed = typed_lines(text)
    transcript, places = _with_whole_words(transcript, cue)
    count = len(transcript.words)
    if unbroken(typed.text) != unbroken(_bare(cue).text):
        transcript = corrected(transcript, places.start, places.stop, unbroken(typed.text))
    places = range(places.start, places.stop + len(transcript.words) - count)
    typed = typed._replace(italics=carried_italics(_bare(cue), typed.text))
    return _with_set(transcript, [_placed(places, cue.start, cue.end, typed)])


def typed_lines(text: str) -> CueText:
    """Text as a person types it, without blank lines. A dash that opens a line marks a new speaker."""
    lines = list(filter(None, map(clean_text, text.splitlines())))
    return without_openers(lines, (), [dash_of(line) for line in lines])


def with_line_break(transcript: Transcript, cue: Cue, offset: int) -> Transcript:
    """Breaks the line at the nearest place between words. In a cue of two lines, this moves the break."""
    offset = _between_words(cue, offset)
    above = cue.text[:offset]
    below = cue.text[offset:]
    if len(cue.lines) == 2 and not any(cue.openers):
        above = unbroken(above.strip())
        below = unbroken(below.strip())
    return with_text(transcript, cue, f"{above}\n{below}")


def with_italics(
    transcript: Transcript, cue: Cue, is_italic: bool, span: TextSpan | None = None
) -> Transcript:
    """Sets or clears italics, in `span` or in the whole cue."""
    begin, end = span or (0, len(cue.text))
    letters = italic_letters(cue.text, cue.italics)
    first = letter_count(cue.text[:begin])
    stop = letter_count(cue.text[:end])
    letters[first:stop] = [is_italic] * (stop - first)
    bare = _bare(cue._replace(italics=italic_spans(cue.text, letters)))
    transcript, places = _with_whole_words(transcript, cue)
    return _with_set(transcript, [_placed(places, cue.start, cue.end, bare)])


def split(transcript: Transcript, cue: Cue, offset: int, seconds: float | None = None) -> Transcript:
    """Makes two cues at the nearest place between words. The second starts at `seconds`, or with its word."""
    offset = _between_words(cue, offset)
    letters = _letters_before(cue, offset)
    bare = _bare(cue)
    transcript, places = _with_whole_words(transcript, cue)
    count = len(transcript.words)
    transcript, middle = _with_word_break(transcript, places.start, letters)
    stop = places.stop + len(transcript.words) - count
    if seconds is None:
        seconds = transcript.words[middle].start
    if not cue.start + SHORTEST_CUE <= seconds <= cue.end - SHORTEST_CUE:
        seconds = cue.start + (cue.end - cue.start) * letters / letter_count(bare.text)
    if not round(cue.start, 3) < round(seconds, 3) < round(cue.end, 3):
        raise StudioError("invalid_input", "This cue is on show too briefly to be split. Lengthen it first.")
    before, after = _halves(bare, letters)
    halves = [
        _placed(range(places.start, middle), cue.start, seconds, before),
        _placed(range(middle, stop), seconds, cue.end, after),
    ]
    return _with_set(transcript, halves)


def offset_at(cue: Cue, seconds: float) -> int:
    """The offset at which to split a cue at this moment: before the word that starts nearest to it."""
    offsets = []
    ended = 0
    for word in cue.words:
        if (found := cue.text.find(word.text, ended)) >= 0:
            offsets.append((abs(word.start - seconds), found))
            ended = found + len(word.text)
    return min(offsets[1:], default=(0, 0))[1]


def merged(transcript: Transcript, cue: Cue, other: Cue, layout: Layout = USUAL_LAYOUT) -> Transcript:
    """Makes one cue of two neighbours. Two single lines stay as they are, and more are broken afresh."""
    one, two = sorted((cue, other), key=lambda each: (each.places.start, each.letters_before))
    if one == two or two.places.start > one.places.stop:
        raise StudioError("invalid_input", "Only two cues whose words follow each other can be merged.")
    upper = _bare(one)
    lower = _bare(two)
    text = f"{upper.text}\n{lower.text}"
    letters = [*italic_letters(upper.text, upper.italics), *italic_letters(lower.text, lower.italics)]
    dashes = (*(upper.dashes or [""] * len(one.lines)), *(lower.dashes or [""] * len(two.lines)))
    transcript, places = _with_whole_words(transcript, one, letter_count(text))
    if not any(dashes) and text.count("\n") >= min(2, layout.lines):
        text = "\n".join(wrapped(transcript.words[places.start : places.stop], layout))
    whole = CueText(text, italic_spans(text, letters), dashes if any(dashes) else ())
    return _with_set(transcript, [_placed(places, min(one.start, two.start), max(one.end, two.end), whole)])


def as_one_cue(transcript: Transcript, places: range) -> Transcript:
    """Splits and merges cues until one of them has exactly these words."""
    for place in (places.start, places.stop):
        cue = cue_at(transcript, min(place, len(transcript.words) - 1))
        if cue.places.start < place < cue.places.stop:
            letters = letter_count(text_of(transcript.words[cue.places.start : place]))
            offsets = (each for each in break_offsets(cue.text) if _letters_before(cue, each) >= letters)
            transcript = split(transcript, cue, next(offsets, len(cue.text)))
    transcript = with_cues_set(
        transcript, [cue for cue in cue_list(transcript) if cue.places.start in places]
    )
    while (cue := cue_at(transcript, places.start)).places.stop < min(places.stop, len(transcript.words)):
        transcript = merged(transcript, cue, cue_at(transcript, cue.places.stop))
    return transcript


def cue_at(transcript: Transcript, place: int) -> Cue:
    """The cue that shows this word."""
    for cue in cue_list(transcript):
        if place in cue.places:
            return cue
    raise StudioError("invalid_input", "No cue shows that word.")


def shifted_cues(
    transcript: Transcript, seconds: float, layout: Layout = USUAL_LAYOUT, since: float = 0
) -> Transcript:
    """Moves every cue that starts at `since` or later. All of those become set cues.

    Words whose times were only estimated from their cues move too, if all do and nothing is cut by them.
    """
    if not math.isfinite(seconds) or abs(seconds) > LATEST_TIME:
        raise StudioError("invalid_input", "Give the shift as a number of seconds, such as 1.5 or -0.25.")
    cues = cue_list(transcript, layout)
    moving = [cue for cue in cues if cue.start >= since]
    if not moving or not seconds:
        return transcript
    if (first_end := min(cue.end for cue in moving)) + seconds < min(SHORTEST_CUE, first_end):
        most = max(0, first_end - SHORTEST_CUE)
        raise StudioError(
            "invalid_input", f"A cue would be gone. They can move at most {most:.2f} s earlier."
        )
    moved = (cue._replace(start=max(0, cue.start + seconds), end=cue.end + seconds) for cue in moving)
    transcript = with_cues_set(transcript, moved)
    is_cut = transcript.edit.cuts or transcript.edit.proposals
    if ESTIMATED_TIMES in transcript.notes and len(moving) == len(cues) and not is_cut:
        return _with_shifted_words(transcript, seconds)
    return transcript


def with_cues_set(transcript: Transcript, cues: Iterable[Cue]) -> Transcript:
    """Makes set cues of these as they stand, so that nothing cuts or times them afresh."""
    placed = []
    count = len(transcript.words)
    ordered = sorted(cues, key=lambda cue: (cue.places.start, cue.letters_before))
    for origin, sharing in itertools.groupby(ordered, key=lambda cue: cue.places.start):
        first = origin + len(transcript.words) - count  # Breaking a word apart moves all later ones.
        for cue in sharing:
            transcript, places = _with_whole_words(transcript, cue._replace(places=range(first, first)))
            placed.append(_placed(places, cue.start, cue.end, _bare(cue)))
    return _with_set(transcript, placed)


def made_automatic(transcript: Transcript, cues: Iterable[Cue] | None = None) -> Transcript:
    """Forgets the times, breaks and italics of these cues, or of all. Their words stay."""
    if cues is None:
        return dataclasses.replace(transcript, set_cues=())
    given_back = {cue.places for cue in cues}
    staying = (each for each in placed_cues(transcript) if each.places not in given_back)
    return with_placed_cues(transcript, staying)


def _bare(cue: Cue) -> CueText:
    return without_openers(cue.lines, cue.italics, cue.openers)


def _placed(places: range, start: float, end: float, bare: CueText) -> PlacedCue:
    return PlacedCue(SetCue(NOWHERE, NOWHERE, round(start, 3), round(end, 3), *bare), places)


def _with_set(transcript: Transcript, new: Sequence[PlacedCue]) -> Transcript:
    """Puts these for the set cues that have the same words."""
    taken = {place for each in new for place in each.places}
    others = (each for each in placed_cues(transcript) if taken.isdisjoint(each.places))
    return with_placed_cues(transcript, [*others, *new])


def _with_whole_words(transcript: Transcript, cue: Cue, letters: int = 0) -> tuple[Transcript, range]:
    """The places of a cue's words. A word that was too long for one cue is first broken where the cue is."""
    transcript, first = _with_word_break(transcript, cue.places.start, cue.letters_before)
    transcript, stop = _with_word_break(transcript, first, letters or letter_count(_bare(cue).text))
    return transcript, range(first, stop)


def _with_word_break(transcript: Transcript, place: int, letters: int) -> tuple[Transcript, int]:
    """The place that lies this many letters on from another. A word that lies across it becomes two."""
    words = transcript.words
    while letters and place < len(words):
        word = words[place]
        text = one_line(word.text)
        if letters < letter_count(text):
            offset = _offset_after(text, letters)
            rest = word._replace(text=text[offset:].lstrip(), is_joined=text[offset] != " ")
            end = min(word.end, words[place + 1].start) if place + 1 < len(words) else word.end
            pieces = spread([word._replace(text=text[:offset]), rest], word.start, end)
            return with_replacements(transcript, [Replacement(place, place + 1, pieces)]), place + 1
        letters -= letter_count(text)
        place += 1
    return transcript, place


def _offset_after(text: str, letters: int) -> int:
    offsets = (offset + 1 for offset, character in enumerate(text) if character not in " \n")
    return next(itertools.islice(offsets, letters - 1, None))


def _letters_before(cue: Cue, offset: int) -> int:
    """The letters of the cue's own words, without dashes and names, that come before this offset."""
    lines = zip(cue.text[:offset].split("\n"), cue.openers or itertools.repeat(""), strict=False)
    return sum(letter_count(line[len(opener) :]) for line, opener in lines)


def _between_words(cue: Cue, offset: int) -> int:
    """The nearest offset with some of the cue's words on either side."""
    whole = letter_count(_bare(cue).text)
    inner = [each for each in break_offsets(cue.text) if 0 < _letters_before(cue, each) < whole]
    # Of a dash and the word after it, the dash comes first and so stands for both.
    by_letters = {_letters_before(cue, each): each for each in reversed(inner)}
    if not by_letters:
        raise StudioError("invalid_input", "This cue has only one word, so it cannot be divided.")
    return min(by_letters.values(), key=lambda each: abs(each - offset))


def _halves(bare: CueText, letters: int) -> tuple[CueText, CueText]:
    offset = _offset_after(bare.text, letters)
    marks = italic_letters(bare.text, bare.italics)
    before = bare.text[:offset]
    after = bare.text[offset:].lstrip()
    upper = bare.dashes[: before.count("\n") + 1]
    lower = bare.dashes[len(upper) :]
    if bare.dashes and bare.text[offset] != "\n":
        lower = ("", *lower)
    return (
        CueText(before, italic_spans(before, marks), upper if any(upper) else ()),
        CueText(after, italic_spans(after, marks[letters:]), lower if any(lower) else ()),
    )


def _with_shifted_words(transcript: Transcript, seconds: float) -> Transcript:
    words = shifted(transcript.words, seconds)
    places = ((each, place_at(transcript.words, each.start)) for each in transcript.edit.chapters)
    chapters = (each._replace(start=words[place].start) for each, place in places if place < len(words))
    moved = with_edit(dataclasses.replace(transcript, words=words), chapters=tuple(chapters))
    return with_placed_cues(moved, placed_cues(transcript))
