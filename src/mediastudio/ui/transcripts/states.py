"""What the viewer says around the words, or in place of them."""

from pathlib import PurePath

from mediastudio.ui.queue.job_words import charge_words, status_words, warning_words
from mediastudio.ui.transcripts.entries import Entry
from mediastudio.ui.transcripts.viewer import Viewer
from mediastudio.ui.widgets.notice import Offer

_WELCOME = "Drop a recording or a video here. It is transcribed on this computer, with speakers, for free."
_NO_SPEECH = "It holds only silence, noise or music."
_ABOUT_LINK = "CoreSpeed fetches it when you ask a question. Type one on the right."


def say_state(viewer: Viewer, entry: Entry | None, offer: Offer) -> None:
    """`offer` is the way forward, for wherever one is shown."""
    transcript, job = viewer.draft.transcript, entry.run.lead if entry and entry.run else None
    viewer.title.setText((PurePath(entry.title).stem if entry.asset else entry.title) if entry else "")
    viewer.show_parts(has_recording=bool(entry and entry.asset))
    heading = status = ""
    if job:
        heading = "The transcription failed" if job.is_finished else warning_words(job) or "Transcribing"
        status = f"{job.error_message} {charge_words([job])}." if job.is_finished else status_words(job)
    if transcript.words:
        missing = viewer.draft.listed.missing_parts if viewer.draft.listed else ()
        gap = [f"Part {', '.join(map(str, missing))} is not transcribed yet."] if missing else []
        said = " ".join([*gap, *([status] if job else transcript.notes)])
        viewer.notice.say(said, offer if job or gap else ("Dismiss", viewer.corrections.drop_notes))
        return
    viewer.notice.say("")
    if entry is None:
        viewer.empty.say("text-align-left", "Turn speech into text", _WELCOME, offer)
    elif entry.asset is None:
        viewer.empty.say("link", "A link", _ABOUT_LINK, offer)
    elif job:
        viewer.empty.say("hourglass" if entry.is_under_way else "warning-circle", heading, status, offer)
    elif viewer.draft.listed:
        viewer.empty.say("speaker-slash", "No speech", _NO_SPEECH, offer)
