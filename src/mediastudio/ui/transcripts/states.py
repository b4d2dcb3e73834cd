"""What the viewer says around the words, or in place of them."""

from collections.abc import Sequence
from pathlib import PurePath

from mediastudio.jobs.job import Job
from mediastudio.ui.questions.cards import outcome_words
from mediastudio.ui.queue.job_text import warning_words
from mediastudio.ui.transcripts.entries import Entry
from mediastudio.ui.transcripts.viewer import TranscriptViewer
from mediastudio.ui.widgets.notice import Offer

_WELCOME = "Drop a recording or a video here. It is transcribed on this computer, with speakers, for free."
_NO_SPEECH = "It holds only silence, noise or music."
_ABOUT_LINK = "CoreSpeed fetches it when you ask a question. Type one on the right."


def say_state(viewer: TranscriptViewer, entry: Entry | None, offer: Offer) -> None:
    """`offer` is the way forward, for wherever one is shown."""
    viewer.title.setText((PurePath(entry.title).stem if entry.asset else entry.title) if entry else "")
    viewer.show_parts(has_recording=bool(entry and entry.asset), has_more=bool(entry and not entry.answers))
    job = entry.run.lead if entry and entry.run else None
    if viewer.draft.transcript.words:
        _say_above(viewer, job, offer)
    else:
        viewer.notice.say("")
        _say_instead(viewer, entry, job, offer)


def _say_above(viewer: TranscriptViewer, job: Job | None, offer: Offer) -> None:
    draft = viewer.draft
    missing = draft.listed.missing_parts if draft.listed else ()
    if job or missing:
        viewer.notice.say(f"{_gap_words(missing)} {outcome_words(job) if job else ''}".strip(), offer)
    else:
        viewer.notice.say(" ".join(draft.transcript.notes), ("Dismiss", viewer.corrections.drop_notes))


def _say_instead(viewer: TranscriptViewer, entry: Entry | None, job: Job | None, offer: Offer) -> None:
    say = viewer.empty.say
    draft = viewer.draft
    corrections = viewer.corrections
    if entry is None:
        say("text-align-left", "Turn speech into text", _WELCOME, offer)
    elif entry.asset is None:
        say("link", "A link", _ABOUT_LINK, offer)
    elif job:
        heading = "The transcription failed" if job.is_finished else warning_words(job) or "Transcribing"
        say("hourglass" if entry.is_under_way else "warning-circle", heading, outcome_words(job), offer)
    elif draft.listed is None:
        say("hourglass", "Finishing")
    elif draft.listed.missing_parts:
        say("speaker-slash", "No speech so far", _gap_words(draft.listed.missing_parts), offer)
    elif draft.can_undo or draft.listed.is_corrected:
        way_back = ("Go back to the original", corrections.restore_original)
        say("eraser", "Every word has been removed", "The original is kept.", way_back)
    else:
        say("speaker-slash", "No speech", _NO_SPEECH, offer)


def _gap_words(missing: Sequence[int]) -> str:
    if missing[1:]:
        return f"Parts {', '.join(map(str, missing[:-1]))} and {missing[-1]} are not transcribed yet."
    return f"Part {missing[0]} is not transcribed yet." if missing else ""
