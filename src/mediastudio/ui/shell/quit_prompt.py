"""Asking before the window quits with work under way."""

from collections.abc import Sequence

from mediastudio.jobs.job import Job, State
from mediastudio.library.amounts import counted
from mediastudio.ui.shell.window import MainWindow
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.widgets.dialogs import confirm
from mediastudio.ui.widgets.status_area import ProgressRow

_LOST = (
    "CoreSpeed is at work on a transcript or an answer and keeps no copy. Quitting loses what you pay for."
)
_HELD = "A transcript or answer is held. Approved after you quit, it is charged and may be lost."


class QuitPrompt:
    def __init__(self, window: MainWindow, link: StudioLink) -> None:
        self._window = window
        self._link = link
        self._asking_task = LatestTask(window)
        window.before_closing = self.ask

    def ask(self) -> None:
        if not self._asking_task.is_busy:
            self._asking_task.start(self._ask())

    async def _ask(self) -> None:
        jobs = await self._link.run(self._link.studio.jobs.listing(finished=0))
        warnings = quit_warnings(jobs, len(self._window.findChildren(ProgressRow)))
        if not warnings or await confirm(
            self._window, "Quit with work under way?", "\n\n".join(warnings), "Quit"
        ):
            self._window.close()


def quit_warnings(jobs: Sequence[Job], other_work: int) -> list[str]:
    """What quitting would do to the work under way. Jobs that only wait need no warning of their own."""
    begun = [job for job in jobs if job.state in (State.SUBMITTING, State.RUNNING, State.COLLECTING)]
    local = sum(job.is_local for job in begun)
    lost = sum(job.traits.is_single_call and job.state is State.SUBMITTING for job in begun)
    hosted = len(begun) - local - lost
    waiting = sum(job.state in (State.QUEUED, State.BLOCKED) for job in jobs)
    # A conversion or an export has a progress row as well as a job, and must not be counted twice.
    other_work = max(
        0, other_work - len({job.group_id or job.id for job in begun if not job.traits.obeys_pause})
    )
    sentences = {
        _LOST: lost,
        _HELD: any(job.traits.is_single_call and job.state is State.HELD for job in jobs),
        f"{counted(local, 'job')} on this computer will start again from the beginning next time.": local,
        f"{counted(hosted, 'job')} will go on at CoreSpeed, which keeps results for seven days.": hosted,
        "An import or a backup will be stopped.": other_work,
        f"{counted(waiting, 'job')} will wait in the queue.": waiting and (begun or other_work),
    }
    return [sentence for sentence, applies in sentences.items() if applies]
