"""`generate` and `speak`."""

import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mediastudio.backends.models import Model
from mediastudio.catalog.fields import Kind
from mediastudio.catalog.form import COUNT_NAMES, Form, Values
from mediastudio.catalog.parsing import parse_json, parse_text
from mediastudio.catalog.schema import is_withheld
from mediastudio.catalog.validation import MAX_CHARACTERS, Unparsed
from mediastudio.cli.output import ResultFailure, json_option, plain, print_json, tell
from mediastudio.cli.running import in_studio, see_through
from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job
from mediastudio.media.formats import check_format
from mediastudio.media.info import EXTENSIONS
from mediastudio.studio.results import job_result_json

if TYPE_CHECKING:
    from mediastudio.studio.jobs import Quote
    from mediastudio.studio.studio import Studio

DEFAULT_SPEECH_MODEL = "local/speech/piper"

output_option = click.option(
    "-o", "--output", metavar="PATH", help="Save the result here, converted if need be. A folder for several."
)
yes_option = click.option("-y", "--yes", is_flag=True, help="Do not ask before a costly or unpriced job.")


@click.command()
@click.argument("model")
@click.argument("pairs", metavar="[KEY=VALUE]...", nargs=-1)
@click.option("--input", "input_file", metavar="FILE.json", help="The input as JSON; - reads stdin.")
@output_option
@yes_option
@json_option
def generate(model: str, pairs: tuple[str, ...], input_file: str | None, **options: Any) -> None:
    """Run MODEL and wait for the result.

    Values are typed by the model's schema, with JSON for objects and lists. A file field takes a path, an
    asset id or an https link. `models MODEL` lists the fields.
    """
    if malformed := [pair for pair in pairs if not pair.partition("=")[0] or "=" not in pair]:
        raise click.UsageError(f"Write each value as KEY=VALUE, not “{malformed[0]}”.")
    base = _read_input(input_file) if input_file else {}
    _run(model, lambda form: base | _typed(form, pairs), **options)


@click.command()
@click.argument("text", metavar="TEXT|@FILE")
@click.option(
    "--voice", "voices", multiple=True, metavar="V", help="A voice id or name; one for each speaker."
)
@click.option("--model", default=DEFAULT_SPEECH_MODEL, show_default=True, metavar="M")
@output_option
@yes_option
@json_option
def speak(text: str, voices: tuple[str, ...], model: str, **options: Any) -> None:
    """Speak TEXT, or the UTF-8 text in FILE. @- reads stdin."""
    script = _read_text(text[1:]) if text.startswith("@") else text

    def values(form: Form) -> Values:
        voice_key = "voice" if form.root.child("voice") and not form.root.child("voice_id") else "voice_id"
        chosen = {voice_key: voices[0] if len(voices) == 1 else list(voices)} if voices else {}
        return {"text" if form.root.child("text") or not form.prompt else form.prompt.name: script} | chosen

    _run(model, values, **options)


def _run(
    model_id: str, values_for: Callable[[Form], Values], output: str | None, yes: bool, as_json: bool
) -> None:
    async def work(studio: "Studio") -> None:
        model = await studio.models.get(model_id, fresh=True)
        values = values_for(Form(model.input_schema or {}))
        if output:
            _check_output(output, model, several=any(values.get(name, 1) != 1 for name in COUNT_NAMES))
        if withheld := [name for name in values if is_withheld(name)]:
            tell(f"Not sending {', '.join(withheld)}: the service decides that.")
        quote = await studio.jobs.quote(model_id, values, paths_from=Path.cwd())
        if quote.needs_confirmation and not yes:
            _confirm(quote)
        await deliver(studio, await see_through(studio, await studio.jobs.submit(quote)), output, as_json)

    in_studio(work)


async def deliver(studio: "Studio", job: Job, output: str | None, as_json: bool) -> None:
    """Saves a job's results if asked to, and prints where they are."""
    result = await job_result_json(job, studio.assets)
    paths = [asset["local_path"] for asset in result["assets"]]
    try:
        if output and (len(job.assets) > 1 or _is_folder(output)):
            paths = [
                str(await studio.assets.export_into(asset, Path(output).expanduser())) for asset in job.assets
            ]
        elif output:
            paths = [str(await studio.assets.export(job.assets[0], Path(output).expanduser()))]
    except StudioError as error:
        raise ResultFailure(
            error.code, f"{error.message} The result is safe, at {paths[0]}", result
        ) from error
    if as_json:
        print_json(result | ({"saved": paths} if output else {}))
    else:
        click.echo("\n".join(plain(path) for path in paths))


def _typed(form: Form, pairs: Sequence[str]) -> Values:
    values: Values = {}
    for name, _, text in (pair.partition("=") for pair in pairs):
        field = form.root.child(name)
        value = parse_text(field, text) if field else parse_json(text)
        if (
            isinstance(value, Unparsed)
            and (field is None or field.kind is Kind.JSON)
            and text[:1] not in "[{"
        ):
            value = text  # With no schema to say otherwise, a bare word is text.
        repeats_list = isinstance(value, list) and isinstance(values.get(name), list)
        values[name] = values[name] + value if repeats_list else value
    return values


def _read_text(name: str) -> str:
    with click.open_file(name if name == "-" else Path(name).expanduser(), encoding="utf-8-sig") as file:
        try:
            text: str = file.read(MAX_CHARACTERS + 1)
        except UnicodeDecodeError:
            raise StudioError("invalid_input", f"{name} is not UTF-8 text. Save it as UTF-8.") from None
    if len(text) > MAX_CHARACTERS:
        raise StudioError("too_large", f"{name} has over {MAX_CHARACTERS:,} characters.")
    return text


def _read_input(name: str) -> Values:
    values = parse_json(_read_text(name))
    if not isinstance(values, dict):
        reason = values.reason if isinstance(values, Unparsed) else "It must hold one JSON object."
        raise StudioError("invalid_input", f"{name}: {reason}")
    return values


def _is_folder(output: str) -> bool:
    return output.endswith(("/", os.sep)) or Path(output).expanduser().is_dir()


def _check_output(output: str, model: Model, several: bool) -> None:
    """Refuses now what would otherwise fail after the work is done and paid for."""
    path = Path(output).expanduser().absolute()
    is_folder = several or _is_folder(output)
    nearest = next(place for place in (path if is_folder else path.parent, *path.parents) if place.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise StudioError("file_error", f"Cannot write in {nearest}: it is not a folder, or is read-only.")
    # A hosted model may make a format that we cannot, such as SVG.
    its_own = [e for mime, ends in EXTENSIONS.items() if mime.startswith(model.kind) for e in ends]
    if model.kind and not is_folder and path.suffix.lower() not in ("", *([] if model.is_local else its_own)):
        check_format(model.kind, path.suffix)


def _confirm(quote: "Quote") -> None:
    if not sys.stdin.isatty():
        raise StudioError("confirmation_required", f"{quote.cost_sentence} Add --yes to run it.")
    if not click.confirm(plain(f"{quote.cost_sentence} Run it?"), err=True):
        raise StudioError("declined", "Nothing was sent.")
