"""The `generate` and `speak` commands, which run one model."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mediastudio.backends.models import Model
from mediastudio.catalog.fields import Kind
from mediastudio.catalog.form import COUNT_NAMES, Form, Values
from mediastudio.catalog.parsing import parse_json, parse_text
from mediastudio.catalog.prompt_lists import PromptTable, read_prompt_table
from mediastudio.catalog.schema import is_withheld
from mediastudio.catalog.validation import MAX_CHARACTERS, Unparsed, unsendable
from mediastudio.cli.consent import start_runs
from mediastudio.cli.delivery import check_output, deliver
from mediastudio.cli.options import json_option, output_option, split_pairs, yes_option
from mediastudio.cli.output import tell
from mediastudio.cli.studio_access import in_studio
from mediastudio.errors import InvalidInput, StudioError
from mediastudio.runs.run import RunPlan
from mediastudio.studio.requests.speech import speech_model_id, speech_values, with_speaker_marks

if TYPE_CHECKING:
    from mediastudio.studio.jobs.quotes import Variations
    from mediastudio.studio.studio import Studio

_SCRIPT_FILES = (".md", ".markdown", ".docx", ".epub", ".pdf", ".csv", ".tsv", ".srt", ".vtt")


@click.command()
@click.argument("model")
@click.argument("pairs", metavar="[KEY=VALUE]...", nargs=-1)
@click.option(
    "--input", "input_file", metavar="FILE.json", help="The input as JSON, or a recipe; - reads stdin."
)
@click.option("--seeds", default=0, type=click.IntRange(0), metavar="N", help="Vary: N random seeds.")
@click.option(
    "--prompts", type=Path, metavar="FILE", help="Vary: each line of a text file, or each row of a CSV."
)
@click.option(
    "--also", multiple=True, metavar="MODEL", help="Vary: this model too, with the inputs that fit it."
)
@output_option
@yes_option
@json_option
def generate(
    model: str,
    pairs: tuple[str, ...],
    input_file: str | None,
    seeds: int,
    prompts: Path | None,
    also: tuple[str, ...],
    output: str | None,
    yes: bool,
    as_json: bool,
) -> None:
    """Run MODEL and wait for the result.

    Values are typed by the model's schema, with JSON for objects and lists. A file field takes a path, an
    asset id or an https link. `models MODEL` lists the fields.
    """
    named_texts = split_pairs(pairs)
    from_file = _read_input(input_file) if input_file else {}
    table = read_prompt_table(prompts.expanduser()) if prompts else None

    async def work(studio: "Studio") -> None:
        from mediastudio.studio.jobs.quotes import Variations

        chosen = await studio.models.get(model, fresh=True)
        for other in also:
            await studio.models.get(other, fresh=True)  # So that its price is today's too.
        form = Form(chosen.input_schema or {})
        values = await _given_values(studio, chosen, from_file) | _typed_values(form, named_texts)
        vary = Variations(seeds=seeds, other_models=also)
        await _run(studio, chosen, values, vary, table, output=output, yes=yes, as_json=as_json)

    in_studio(work)


@click.command()
@click.argument("text", metavar="TEXT|@FILE")
@click.option(
    "--voice", "voices", multiple=True, metavar="V", help="A voice id or name; one for each speaker."
)
@click.option("--model", metavar="M", help="By default, the first voice's own, or else Piper.")
@output_option
@yes_option
@json_option
def speak(
    text: str, voices: tuple[str, ...], model: str | None, output: str | None, yes: bool, as_json: bool
) -> None:
    """Speak TEXT, or FILE, in one call. @- reads stdin. With several voices, `Name: line` is dialogue."""
    words = _text_to_speak(text, voice_count=len(voices))

    async def work(studio: "Studio") -> None:
        from mediastudio.studio.jobs.quotes import Variations

        chosen = await studio.models.get(await speech_model_id(studio, voices, model), fresh=True)
        values = speech_values(Form(chosen.input_schema or {}), words, voices)
        await _run(studio, chosen, values, Variations(), output=output, yes=yes, as_json=as_json)

    in_studio(work)


def _text_to_speak(text: str, voice_count: int) -> str:
    if not text.startswith("@"):
        return with_speaker_marks(text, voice_count)
    file_name = text.removeprefix("@")
    if not file_name.lower().endswith(_SCRIPT_FILES):
        return with_speaker_marks(_read_text(file_name), voice_count)

    from mediastudio.voices.importing import read_script
    from mediastudio.voices.script import as_dialogue

    lines = read_script(Path(file_name).expanduser())
    if voice_count < 2:
        lines = [line._replace(speaker="") for line in lines]
    words, _speakers = as_dialogue(lines)
    return words


async def _run(
    studio: "Studio",
    model: Model,
    values: Values,
    vary: "Variations",
    table: PromptTable | None = None,
    *,
    output: str | None,
    yes: bool,
    as_json: bool,
) -> None:
    from mediastudio.studio.requests.variations import quote_table

    # This is checked here because a value that failed to parse would reach the studio without its reason.
    if problems := unsendable(values):
        raise InvalidInput(problems)
    if withheld := [name for name in values if is_withheld(name)]:
        tell(f"Not sending {', '.join(withheld)}: the service decides that.")
    if table:
        quotes = await quote_table(studio, model, values, vary, table, tell=tell)
    else:
        quotes = [*(await studio.jobs.quote_group(model.id, values, vary, paths_from=Path.cwd())).quotes]
    for remark in dict.fromkeys(quote.remark for quote in quotes if quote.remark):
        tell(remark)
    if output:
        several = len(quotes) > 1 or any(values.get(name, 1) != 1 for name in COUNT_NAMES)
        check_output(output, model, several=several)
    started = await start_runs(studio, [RunPlan.of(quotes)], yes)
    await deliver(studio, started.jobs, output, as_json)


async def _given_values(studio: "Studio", model: Model, from_file: Values) -> Values:
    """The file's values. A recipe gives its input, with each of its files found here by content."""
    from mediastudio.catalog.carry import carry
    from mediastudio.library.recipes import parse_recipe

    if "mediastudio_recipe" not in from_file:
        return from_file
    if (recipe := parse_recipe(json.dumps(from_file))) is None:
        raise StudioError("invalid_input", "This recipe is damaged. It needs a model and an input.")
    reused = await studio.recipes.reuse(recipe)
    own_model = model if reused.model_id == model.id else await studio.models.get(reused.model_id)
    own_form = Form(own_model.input_schema or {})
    values, lacking = reused.for_form(own_form)
    if lacking:
        tell(f"Left out, as the library does not have it: {', '.join(lacking)}.")
    if own_model is model:
        return values
    carried = carry(values, own_form, Form(model.input_schema or {}))
    tell(f"This recipe is for {own_model.name}. {carried.summary()}".strip())
    return carried.values


def _typed_values(form: Form, named_texts: Sequence[tuple[str, str]]) -> Values:
    """The values of KEY=VALUE pairs, each in the type that its field wants."""
    values: Values = {}
    for name, text in named_texts:
        field = form.root.child(name)
        value = parse_text(field, text) if field else parse_json(text)
        takes_any_json = field is None or field.kind is Kind.JSON
        if isinstance(value, Unparsed) and takes_any_json and text[:1] not in "[{":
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
