"""The list of commands, and how a failure becomes a message and an exit code."""

import logging
from collections.abc import Sequence

import click

from mediastudio import __version__
from mediastudio.cli.agents import agents
from mediastudio.cli.ask import ask
from mediastudio.cli.captions import captions
from mediastudio.cli.doctor import doctor
from mediastudio.cli.film import film_commands
from mediastudio.cli.framing import crop, resize
from mediastudio.cli.generate import generate, speak
from mediastudio.cli.jobs import jobs
from mediastudio.cli.join import join
from mediastudio.cli.library import convert, export, import_, search
from mediastudio.cli.looks import looks
from mediastudio.cli.models import models
from mediastudio.cli.output import ResultFailure, print_json, tell
from mediastudio.cli.script import script
from mediastudio.cli.serve import bridge, serve
from mediastudio.cli.space import space
from mediastudio.cli.spend import spend
from mediastudio.cli.transcribe import transcribe
from mediastudio.cli.transcripts import transcripts
from mediastudio.cli.upkeep import backup, gc, restore, verify
from mediastudio.cli.voices import voices
from mediastudio.cli.workflow import workflow
from mediastudio.errors import StudioError, explain
from mediastudio.studio.jobs.results import error_json


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="Media Studio")
def mediastudio() -> None:
    """Make pictures, video, speech and transcripts. With no command, opens the window."""


for command in (
    models,
    generate,
    speak,
    script,
    workflow,
    film_commands,
    voices,
    transcribe,
    transcripts,
    captions,
    looks,
    ask,
    jobs,
    spend,
    doctor,
    import_,
    search,
    export,
    convert,
    crop,
    resize,
    join,
    space,
    gc,
    backup,
    restore,
    verify,
    serve,
    bridge,
    agents,
):
    mediastudio.add_command(command)


def run_command(arguments: Sequence[str]) -> int:
    logging.getLogger().addHandler(logging.NullHandler())  # Or Python would print libraries' warnings.
    try:
        return int(mediastudio.main(arguments, prog_name="mediastudio", standalone_mode=False) or 0)
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "mediastudio"
        _fail(StudioError("usage", f"{error.format_message()} See `{command} --help`."), arguments)
        return 2
    except click.Abort:
        _fail(StudioError("interrupted", "Stopped."), arguments)
    except Exception as error:
        _fail(explain(error), arguments)
    return 1


def _fail(error: StudioError, arguments: Sequence[str]) -> None:
    if error.code == "not_connected" and "CORESPEED_API_KEY" not in error.message:
        error.message += " Or set CORESPEED_API_KEY."
    if "--json" in arguments:
        print_json((error.result if isinstance(error, ResultFailure) else {}) | {"error": error_json(error)})
    tell(f"{' '.join(error.message.split())} ({error.code})")
