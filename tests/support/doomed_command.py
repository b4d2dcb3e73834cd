"""A command that is killed at the moment when its jobs have been announced so many times in a state."""

import os
import signal
import sys

from mediastudio.cli.main import run_command
from mediastudio.jobs import backoff, follower
from mediastudio.studio.events import Events, JobChanged


def main(fatal_state, count, *arguments):
    """The state `any` counts every change, and an error's code stands for a job that has it."""
    backoff.FIRST_WAIT = 0.005
    follower.SHORTEST_POLL = 0.05
    changes = set()
    send = Events.send

    def die_on_cue(events, event):
        # A change is committed before it is announced, so nothing has yet been done about it.
        if isinstance(event, JobChanged) and fatal_state in ("any", event.job.state, event.job.error_code):
            changes.add((event.job.id, event.job.revision))
            if len(changes) >= int(count):
                os.kill(os.getpid(), signal.SIGKILL)
        send(events, event)

    Events.send = die_on_cue
    return run_command(arguments)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
