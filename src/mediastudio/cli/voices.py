"""The `voices` command, which lists, adds and removes voices."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from mediastudio.cli.options import json_option
from mediastudio.cli.output import print_json, print_result, print_table, tell
from mediastudio.cli.studio_access import in_studio
from mediastudio.studio.requests.voices import add_recorded_voice, remove_voice, save_blend

if TYPE_CHECKING:
    from mediastudio.backends.models import Voice
    from mediastudio.studio.studio import Studio


@click.group(invoke_without_command=True)
@click.option("--search", "query", default="", metavar="WORDS", help="Of a name, a description or a note.")
@click.option("--language", default="", metavar="L", help="A code such as en or en-GB.")
@click.option("--accent", default="", metavar="A", help="Such as British or GB. Only voices that state it.")
@click.option("--gender", default="", metavar="female|male", help="Only voices that state it.")
@click.option("--speakers-of", default="", metavar="VOICE", help="The speakers of a voice that has several.")
@click.option("--licensed", is_flag=True, help="Only hosted voices licensed for commercial work.")
@click.option("--limit", default=60, type=click.IntRange(1, 500), show_default=True)
@click.option("--page", default=1, type=click.IntRange(1))
@json_option
@click.pass_context
def voices(
    context: click.Context,
    query: str,
    language: str,
    accent: str,
    gender: str,
    speakers_of: str,
    licensed: bool,
    limit: int,
    page: int,
    as_json: bool,
) -> None:
    """List your own, local and hosted voices, or add one."""
    if context.invoked_subcommand:
        return
    found = in_studio(
        lambda studio: studio.voices.search(
            query,
            language=language,
            licensed_only=licensed,
            limit=limit,
            page=page,
            accent=accent,
            gender=gender,
            speakers_of=speakers_of,
        )
    )
    _print(found.voices, as_json, next_page=page + 1 if found.has_more else None)
    if found.remark:
        tell(found.remark)
    if not as_json and (several := next((voice for voice in found.voices if voice.speakers), None)):
        tell(f"To list a voice's speakers: voices --speakers-of {several.id}")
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

    async def work(studio: "Studio") -> "Voice":
        asset = await studio.assets.import_file(recording)
        return await add_recorded_voice(
            studio, name, asset, words=words, permission=permission, cut=cut, tell=tell
        )

    _print([in_studio(work)], as_json)


@voices.command("blend")
@click.argument("name")
@click.argument("mix")
@click.option("--replace", is_flag=True, help="Change the blend that has this name. It keeps its id.")
@json_option
def blend(name: str, mix: str, replace: bool, as_json: bool) -> None:
    """Save a MIX of Kokoro's voices, such as 'af_heart*0.6+am_adam*0.4', as a voice."""
    from mediastudio.backends.mixes import read_mix

    voice = in_studio(lambda studio: save_blend(studio, name, read_mix(mix), replace=replace))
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
    in_studio(lambda studio: remove_voice(studio, name))
    print_result({"removed": name}, f"Removed {name}.", as_json)


def _print(found: "list[Voice]", as_json: bool, **more: object) -> None:
    from mediastudio.studio.voices.voice_results import voice_json
    from mediastudio.voices.licences import kind_of

    if as_json:
        print_json({"voices": [*map(voice_json, found)], **more})
    elif found:
        print_table([(voice.id, voice.name, kind_of(voice), _about(voice)) for voice in found])


def _about(voice: "Voice") -> str:
    speakers = f" · {len(voice.speakers)} speakers" if voice.speakers else ""
    return (voice.description[:70] or ", ".join(voice.languages)) + speakers
