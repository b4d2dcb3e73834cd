"""`voices`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from mediastudio.cli.output import json_option, plain, print_json, print_table, tell
from mediastudio.cli.studio_access import in_studio
from mediastudio.errors import StudioError

if TYPE_CHECKING:
    from mediastudio.backends.models import Voice
    from mediastudio.studio.studio import Studio


@click.group(invoke_without_command=True)
@click.option("--search", "query", default="", metavar="WORDS", help="Of a name, a description or a note.")
@click.option("--language", default="", metavar="L", help="A code such as en or en-GB.")
@click.option("--licensed", is_flag=True, help="Only hosted voices licensed for commercial work.")
@click.option("--limit", default=60, type=click.IntRange(1, 500), show_default=True)
@click.option("--page", default=1, type=click.IntRange(1))
@json_option
@click.pass_context
def voices(
    context: click.Context, query: str, language: str, licensed: bool, limit: int, page: int, as_json: bool
) -> None:
    """List your own, local and hosted voices, or add one."""
    if context.invoked_subcommand:
        return
    found = in_studio(lambda studio: studio.voices.search(query, language, licensed, limit, page))
    _print(found.voices, as_json, next_page=page + 1 if found.has_more else None)
    if found.trouble:
        tell(f"{found.trouble} These are the local voices.")
    if not as_json and (found.has_more or not found.voices):
        tell(f"There are more, with --page {page + 1}." if found.has_more else "No voice matches.")


@voices.command("add")
@click.argument("name")
@click.argument("recording", type=Path)
@click.option("--words", default="", help="Exactly what is said inside the cut. Transcribed by default.")
@click.option("--permission", default="", metavar="TEXT", help="Whose voice it is, and that they agreed.")
@click.option("--cut", type=(click.FloatRange(0), float), metavar="START END", help="In seconds.")
@json_option
def add(
    name: str,
    recording: Path,
    words: str,
    permission: str,
    cut: tuple[float, float] | None,
    as_json: bool,
) -> None:
    """Make a voice for the hosted models from 10 to 30 s of RECORDING."""
    from mediastudio.voices.clips import LONGEST, check_words

    async def work(studio: "Studio") -> "Voice":
        asset = await studio.assets.import_file(recording)
        span = cut or await studio.own_voices.best_part(asset)
        if words and not cut and (asset.info.duration or 0) > LONGEST + 0.05:
            best = (
                f"Its best part is --cut {span[0]:g} {span[1]:g}. Give that, with the words said inside it."
            )
            raise StudioError("cut_required", f"{recording.name} lasts over {LONGEST} s. {best}")
        if not (said := words) and permission.strip():
            said = await studio.clip_transcription.words_between(asset, span)
            tell(f"Heard from {span[0]:g} to {span[1]:g} s: “{said}” To mend that, give --cut and --words.")
        voice = await studio.own_voices.add_recorded(name, asset, span, said, permission)
        for finding in filter(
            None, [*await studio.own_voices.examine(asset, span), check_words(said, span[1] - span[0])]
        ):
            tell(finding.words)
        return voice

    _print([in_studio(work)], as_json)


@voices.command("blend")
@click.argument("name")
@click.argument("mix")
@json_option
def blend(name: str, mix: str, as_json: bool) -> None:
    """Save a MIX of Kokoro's voices, such as 'af_heart*0.6+am_adam*0.4', as a voice."""
    from mediastudio.backends.mixes import read_mix

    voice = in_studio(lambda studio: studio.own_voices.add_blend(name, read_mix(mix)))
    _print([voice], as_json)


@voices.command("add-folder")
@click.argument("folder", type=Path)
@json_option
def add_folder(folder: Path, as_json: bool) -> None:
    """Use the Piper and Kokoro voices in FOLDER, where they are."""
    _print(in_studio(lambda studio: studio.voices.add_folder(folder.expanduser())), as_json)


@voices.command("remove")
@click.argument("name", metavar="VOICE|FOLDER")
@json_option
def remove(name: str, as_json: bool) -> None:
    """Delete one of your voices or a downloaded one, or stop using an added folder."""

    async def work(studio: "Studio") -> None:
        if str((folder := Path(name).expanduser()).resolve()) in await studio.voices.folders():
            await studio.voices.forget_folder(folder)
        elif (voice := (await studio.voices.find([name]))[0]) is None:
            raise StudioError("voice_not_found", f"There is no voice or added folder {name}.")
        else:
            await (
                studio.own_voices.delete(voice.id) if voice.is_own else studio.voices.remove_download(voice)
            )

    in_studio(work)
    print_json({"removed": name}) if as_json else click.echo(plain(f"Removed {name}."))


def _print(found: "list[Voice]", as_json: bool, **more: object) -> None:
    from mediastudio.studio.voices.voice_results import voice_json
    from mediastudio.voices.licences import kind_of

    if as_json:
        print_json({"voices": [*map(voice_json, found)], **more})
    elif found:
        print_table([(v.id, v.name, kind_of(v), v.description[:70] or ", ".join(v.languages)) for v in found])
