"""The `film` commands, which keep films in the library. `render` has its own module."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from mediastudio.cli.consent import ask_about_files
from mediastudio.cli.film_render import render
from mediastudio.cli.options import json_option
from mediastudio.cli.output import print_json, print_result, print_table, tell
from mediastudio.cli.studio_access import in_studio
from mediastudio.library.amounts import counted
from mediastudio.library.asset import PERSON
from mediastudio.studio.requests.films import film_for, outside_files_remark

if TYPE_CHECKING:
    from mediastudio.studio.studio import Studio


@click.group("film")
@json_option
def film_commands(as_json: bool) -> None:
    """Make a narrated, captioned video from a list of shots.

    To try one, put {"shots": [{"title": "Hello", "narration": "Hello."}]} in hello.json, and then:
    film render hello.json -o hello.mp4
    """


film_commands.add_command(render)


@film_commands.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List the saved films, the latest changed first."""
    films = in_studio(lambda studio: studio.film_store.listing())
    if as_json:
        print_json({"films": [each._asdict() for each in films]})
    elif films:
        authors = ["" if each.author == PERSON else f"by {each.author}" for each in films]
        print_table([(f.name, counted(f.shots, "shot"), by) for f, by in zip(films, authors, strict=True)])
    else:
        tell("No film has been saved. `film save FILE` keeps one.")


@film_commands.command()
@click.argument("name", metavar="FILE")
@click.option("-y", "--yes", is_flag=True, help="Do not ask before taking in files from other folders.")
@json_option
def save(name: str, yes: bool, as_json: bool) -> None:
    """Keep a film in the library, with the files that it names. It replaces one of the same name."""

    async def work(studio: "Studio") -> None:
        film = await film_for(studio, name, folder=Path.cwd())
        files = await studio.films.files_named(film)
        if files.outside:
            ask_about_files(outside_files_remark(files.outside, "would come into the library"), yes)
        film = await studio.film_store.put_by_name(await studio.films.with_files_in_library(film))
        for remark in files.remarks:
            tell(remark)
        if files.names:
            tell(f"Brought {counted(len(files.names), 'file')} into the library.")
        result = {"id": film.id, "name": film.name, "shots": len(film.shots), "imported": files.names}
        print_result(result, film.name, as_json)

    in_studio(work)


@film_commands.command()
@click.argument("name")
@click.option("-o", "--output", type=Path, metavar="FILE.json", help="Save it here.")
@json_option
def show(name: str, output: Path | None, as_json: bool) -> None:
    """Print a saved film as the JSON of its file."""
    from mediastudio.films.document import film_json

    async def work(studio: "Studio") -> None:
        film = await film_for(studio, name, folder=Path.cwd())
        if output is None:
            print_json(film_json(film))
        else:
            path = await studio.film_store.write_file(film, output.expanduser())
            print_result({"saved": [str(path)]}, path, as_json)

    in_studio(work)


@film_commands.command()
@click.argument("name")
@json_option
def delete(name: str, as_json: bool) -> None:
    """Forget a saved film. Its files and its renders stay in the library."""

    async def work(studio: "Studio") -> None:
        film = await studio.film_store.get(name)
        await studio.film_store.delete(film.id)
        print_result({"deleted": film.name}, f"Deleted {film.name}.", as_json)

    in_studio(work)


@film_commands.command()
@json_option
def schema(as_json: bool) -> None:
    """Print the JSON Schema of a film's file."""
    from mediastudio.films.document import FILM_SCHEMA

    print_json(FILM_SCHEMA)
