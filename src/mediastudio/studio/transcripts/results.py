"""A transcript's cues, proposals and chapters as JSON."""

from collections import Counter

from mediastudio.library.transcripts import OpenedTranscript
from mediastudio.studio.jobs.results import Json
from mediastudio.transcripts.cue_list import cue_list
from mediastudio.transcripts.cue_problems import problems_of
from mediastudio.transcripts.cutting import cut_text, cuts_as_json, struck_places
from mediastudio.transcripts.reverting import proposal_states
from mediastudio.transcripts.transcript import Transcript
from mediastudio.transcripts.translations import beside, translated

_LONGEST_QUOTE = 200


def summary_json(opened: OpenedTranscript, agent: str) -> Json:
    listed, transcript = opened
    cues = cue_list(transcript)
    return {
        "transcript_id": listed.id,
        "asset_id": listed.asset.id,
        "duration": round(transcript.duration, 3),
        "language_code": transcript.language,
        "speakers": list(dict.fromkeys(transcript.speakers[turn.speaker] for turn in transcript.turns)),
        "cue_count": len(cues),
        # So that whoever translates in several calls can see that none was left out.
        "translations": {
            each.language: {"untranslated_cues": sum(not row for row in beside(cues, cue_list(each)))}
            for each in transcript.translations
        },
        "cut_count": len(transcript.edit.cuts),
        "your_proposals": dict(Counter(state for _, state in proposal_states(transcript, agent))),
    }


def cue_rows(transcript: Transcript, language: str = "") -> list[Json]:
    """What is usual is left out of a row. Only the transcript's own cues have numbers."""
    own = translated(transcript, language) if language else transcript
    names = own.speaker_names if len(own.turns) > 1 else ()
    struck = struck_places(own)
    rows = []
    for number, cue in enumerate(cue_list(own), 1):
        unusual = {
            "speaker": names and names[cue.speaker],
            "italic": [cue.text[begin:end] for begin, end in cue.italics],
            "problems": [problem.kind for problem in problems_of(cue)],
            "set": cue.is_set and not language,
            "cut": struck.issuperset(cue.places),
        }
        row: Json = {} if language else {"n": number}
        row |= {"start": cue.start, "end": cue.end, "text": cue.text}
        rows.append(row | {name: value for name, value in unusual.items() if value})
    return rows


def proposal_rows(transcript: Transcript, agent: str) -> list[Json]:
    return [
        {
            "start": round(proposal.cut.start, 3),
            "end": round(proposal.cut.end, 3),
            "text": _shortened(cut_text(proposal.cut, transcript.words)),
            "reason": proposal.reason,
            "state": state,
        }
        for proposal, state in proposal_states(transcript, agent)
    ]


def cut_rows(transcript: Transcript) -> list[Json]:
    return [row | {"text": _shortened(row["text"])} for row in cuts_as_json(transcript)]


def chapter_rows(transcript: Transcript) -> list[Json]:
    return [{"start": round(each.start, 3), "title": each.title} for each in transcript.edit.chapters]


def _shortened(text: str) -> str:
    half = _LONGEST_QUOTE // 2
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:half]} … {text[-half:]}"
