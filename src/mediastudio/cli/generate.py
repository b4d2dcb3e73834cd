"""`generate` and `speak`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mediastudio.catalog.fields import Kind
from mediastudio.catalog.form import COUNT_NAMES, Form, Values
from mediastudio.catalog.parsing import parse_json, parse_text
from mediastudio.catalog.schema import is_withheld
from mediastudio.catalog.validation import MAX_CHARACTERS, Unparsed, unsendable
from mediastudio.cli.consent import start_runs, yes_option
from mediastudio.cli.delivery import (
    check_output,
    deliver,
    output_option,
)
from mediastudio.cli.output import json_option, tell
from mediastudio.cli.studio_access import in_studio
from mediastudio.errors import InvalidInput, StudioError
from mediastudio.runs.run import RunPlan

if TYPE_CHECKING:
    from mediastudio.studio.studio import Studio

PIPER = "local/speech/piper"

_SCRIPT_FILES = (".md", ".markdown", ".docx", ".csv", ".tsv", ".srt", ".vtt")


@click.command()
@click.argument("model")
@click.argument("pairs", metavar="[KEY=VALUE]...", nargs=-1)
@click.option("--input", "input_file", metavar="FILE.json", help="The input as JSON; - reads stdin.")
@click.option("--seeds", default=0, type=click.IntRange(0), metavar="N", help="Vary: N random seeds.")
@click.option(
    "--prompts", type=Path, metavar="FILE", help="Vary: each line of a text file, or a CSV's prompt column."
)
@click.option(
    "--also", multiple=True, metavar="MODEL", help="Vary: this model too, with the inputs that fit it."
)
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
@click.option("--model", metavar="M", help="By default, the first voice's own, or else Piper.")
@output_option
@yes_option
@json_option
def speak(text: str, voices: tuple[str, ...], model: str | None, **options: Any) -> None:
    """Speak TEXT, or FILE, in one call. @- reads stdin. With several voices, `Name: line` is dialogue."""
    script = _words_of(text, len(voices))

    def values(form: Form) -> Values:
        voice_key = "voice" if form.root.child("voice") and not form.root.child("voice_id") else "voice_id"
        chosen = {voice_key: voices[0] if len(voices) == 1 else list(voices)} if voices else {}
        return {"text" if form.root.child("text") or not form.prompt else form.prompt.name: script} | chosen

    _run(model, values, voices=voices, **options)


def _words_of(text: str, voices: int) -> str:
    """With one voice or none, plain text is read as it stands, names and all."""
    from mediastudio.backends.directions import SPEAKER
    from mediastudio.voices.dialogue import lines_in
    from mediastudio.voices.script import as_dialogue

    if text.startswith("@") and text.lower().endswith(_SCRIPT_FILES):
        from mediastudio.voices.importing import read_script

        lines = read_script(Path(text[1:]).expanduser())
        return as_dialogue(lines if voices > 1 else [line._replace(speaker="") for line in lines])[0]
    words = _read_text(text[1:]) if text.startswith("@") else text
    return as_dialogue(lines_in(words))[0] if voices > 1 and not SPEAKER.search(words) else words


def _run(
    named_model: str | None,
    values_for: Callable[[Form], Values],
    output: str | None,
    yes: bool,
    as_json: bool,
    seeds: int = 0,
    prompts: Path | None = None,
    also: Sequence[str] = (),
    voices: Sequence[str] = (),
) -> None:
    async def work(studio: "Studio") -> None:
        from mediastudio.studio.jobs.quotes import Variations

        usual = await studio.voices.model_for(voices) if voices else PIPER  # Which also looks up their names.
        model_id = named_model or usual
        model, *_ = [await studio.models.get(name, fresh=True) for name in (model_id, *also)]
        values = values_for(Form(model.input_schema or {}))
        if problems := unsendable(values):  # Text that is no value yet cannot cross as JSON with its reason.
            raise InvalidInput(problems)
        if withheld := [name for name in values if is_withheld(name)]:
            tell(f"Not sending {', '.join(withheld)}: the service decides that.")
        vary = Variations(seeds, await studio.jobs.prompts_in(prompts) if prompts else (), also)
        group = await studio.jobs.quote_group(model_id, values, vary, paths_from=Path.cwd())
        for remark in dict.fromkeys(quote.remark for quote in group.quotes if quote.remark):
            tell(remark)
        if output:
            several = len(group.quotes) > 1 or any(values.get(name, 1) != 1 for name in COUNT_NAMES)
            check_output(output, model, several)
        started = await start_runs(studio, [RunPlan.of(group.quotes)], yes)
        await deliver(studio, started.jobs, output, as_json)

    in_studio(work)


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
