"""Find and replace in the speakers' names, which stand in the text above their paragraphs."""

from mediastudio.transcripts import edits
from mediastudio.transcripts.search import SearchTerms, pattern_of
from mediastudio.transcripts.transcript import Transcript


def speakers_matching(transcript: Transcript, wanted: SearchTerms) -> list[int]:
    """Of the speakers who say anything, those whose name has a match."""
    if not wanted.text.strip():
        return []
    pattern = pattern_of(wanted)
    return [speaker for speaker in _speaking(transcript) if pattern.search(transcript.speakers[speaker])]


def with_names_replaced(transcript: Transcript, wanted: SearchTerms, text: str) -> Transcript:
    """A name that would be left empty stays. One that becomes another speaker's merges the two."""
    for speaker in speakers_matching(transcript, wanted):
        name = edits.clean_text(pattern_of(wanted).sub(lambda _match: text, transcript.speakers[speaker]))
        others = (other for other in _speaking(transcript) if other != speaker)
        namesakes = [other for other in others if transcript.speakers[other].casefold() == name.casefold()]
        if namesakes:
            transcript = edits.merged(transcript, speaker, into=namesakes[0])
        elif name:
            transcript = edits.renamed(transcript, speaker, name)
    return transcript


def _speaking(transcript: Transcript) -> list[int]:
    return sorted({turn.speaker for turn in transcript.turns})
