"""The library's commands: `import`, `search`, `convert` and `export`."""

import functools
import os
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any

import click

from mediastudio.catalog.parsing import parse_json
from mediastudio.cli.delivery import tell_cautions
from mediastudio.cli.options import json_option, split_pairs
from mediastudio.cli.output import (
    ResultFailure,
    print_json,
    print_lines,
    print_table,
    showing_progress,
    tell,
)
from mediastudio.cli.studio_access import in_studio
from mediastudio.errors import StudioError
from mediastudio.library.amounts import size_text
from mediastudio.library.asset import is_asset_id
from mediastudio.library.query import SORTS, Match, Query, Sort
from mediastudio.studio.batch import Outcome
from mediastudio.studio.jobs.results import asset_json, failure_json, listed_assets_json, match_json
from mediastudio.studio.requests.files import ASSET_KINDS, find_assets, import_sources, names_folder
from mediastudio.transcripts.times import clock

if TYPE_CHECKING:
    from mediastudio.studio.studio import Studio


_paths_option = click.option(
    "--paths", "all_paths", is_flag=True, help="With --json, give every asset a local_path, which is a copy."
)


def _check_asset_ids(
    _context: click.Context, _parameter: click.Parameter, given: str | tuple[str, ...]
) -> Any:
    for text in [given] if isinstance(given, str) else given:
        if not is_asset_id(text):
            raise click.BadParameter(f"{text} is not an asset's id. `import` and `search` print those.")
    return given


@click.command("import")
@click.argument("sources", metavar="PATH...", nargs=-1, required=True)
@click.option("--tag", "tags", multiple=True, help="Tag what goes in. May be repeated.")
@click.option("--collection", help="Put what goes in into this collection.")
@_paths_option
@json_option
def import_(
    sources: tuple[str, ...], tags: tuple[str, ...], collection: str | None, all_paths: bool, as_json: bool
) -> None:
    """Add files, folders and https links to the library. A bad file is reported, and the rest go in."""

    async def work(studio: "Studio") -> None:
        with showing_progress() as progress:
            outcome = await import_sources(
                studio, sources, tags=tags, collection=collection, progress=progress
            )
        notes = [asset.note for asset in outcome.done if asset.note]
        for remark in await studio.conversions.plugin_failures() + notes:
            tell(remark)
        if not outcome.done and not outcome.failures:
            tell("There are no files there.")
        if not as_json:
            print_table([(asset.id, asset.filename) for asset in outcome.done])
        listed = await listed_assets_json(outcome.done, studio.assets, all_paths) if as_json else []
        report_batch(outcome, {"assets": listed}, verb="imported", as_json=as_json)

    in_studio(work)


@click.command()
@click.argument("words", metavar="[QUERY]", nargs=-1)
@click.option("--kind", type=click.Choice(ASSET_KINDS, case_sensitive=False))
@click.option("--model", metavar="ID", help="Only what this model made.")
@click.option("--tag", help="Only what has this tag.")
@click.option("--collection", help="Only what is in this collection.")
@click.option("--starred", is_flag=True, help="Only what has a star.")
@click.option(
    "--sort",
    type=click.Choice(SORTS, case_sensitive=False),
    default="newest",
    show_default=True,
    help="By size, length or cost, the most comes first.",
)
@click.option("--reverse", is_flag=True, help="Turn the order round.")
@click.option("--limit", type=click.IntRange(1, 1_000_000), default=50, show_default=True)
@click.option("--cursor", type=click.IntRange(0, 2**62), help="The next_cursor of the page before.")
@_paths_option
@json_option
def search(
    words: tuple[str, ...],
    kind: str | None,
    model: str | None,
    tag: str | None,
    collection: str | None,
    starred: bool,
    limit: int,
    cursor: int | None,
    all_paths: bool,
    as_json: bool,
    sort: Sort = "newest",
    reverse: bool = False,
) -> None:
    """Find assets by name, folder, prompt, tag, text or spoken words."""
    query = Query(
        text=" ".join(words),
        kinds=(kind,) if kind else (),
        model_id=model,
        tag=tag or None,
        collection=collection or None,
        starred=starred,
        sort=sort,
        reverse=reverse,
        after=cursor,
    )

    async def work(studio: "Studio") -> None:
        found = await find_assets(studio, query, limit + 1)  # The extra one shows that there are more.
        page = found[:limit]
        next_cursor = str(page[-1].number) if len(found) > limit else None
        matches = await studio.browsing.matches(page, query.text)
        if as_json:
            listed = await listed_assets_json(page, studio.assets, all_paths)
            rows = [row | match_json(matches.get(row["asset_id"])) for row in listed]
            print_json({"assets": rows, "next_cursor": next_cursor})
            return
        print_table(
            [
                (asset.id, size_text(asset.size), asset.filename, _match_text(matches.get(asset.id)))
                for asset in page
            ]
        )
        if next_cursor:
            tell(f"There are more: --cursor {next_cursor}")
        elif not page:
            tell("Nothing matches.")

    in_studio(work)


@click.command()
@click.argument("asset_id", metavar="ASSET", callback=_check_asset_ids)
@click.argument("format")
@click.argument("pairs", metavar="[OPTION=VALUE]...", nargs=-1)
@click.option("--plugin", default="", help="Which producer, if several make this format.")
@json_option
def convert(asset_id: str, format: str, pairs: tuple[str, ...], plugin: str, as_json: bool) -> None:
    """Make a derivative of an asset, such as md, jpg, mp3 or gif, and print where it is.

    ASSET is an id from `import` or `search`. Pictures and video take width, height, quality and
    crop=[LEFT,TOP,RIGHT,BOTTOM]. Sound and video take start and end, in seconds, and track=N
    for one sound track of several.
    """
    from mediastudio.catalog.validation import Unparsed

    options = {}
    for name, text in split_pairs(pairs):
        value = parse_json(text)
        options[name] = text if isinstance(value, Unparsed) else value

    async def work(studio: "Studio") -> None:
        for failure in await studio.conversions.plugin_failures():
            tell(failure)
        with showing_progress() as progress:
            report = functools.partial(progress, "Converting")
            made = await studio.conversions.convert(asset_id, format, options, plugin=plugin, report=report)
        if as_json:
            print_json(await asset_json(made, studio.assets))
        else:
            print_lines([await studio.assets.path(made)])

    in_studio(work)


@click.command()
@click.argument("asset_ids", metavar="ASSET...", nargs=-1, required=True, callback=_check_asset_ids)
@click.option("-o", "--output", default=".", metavar="PATH", help="A folder, or a new file for one asset.")
@click.option("--format", default="", help="Convert to this, such as jpg.")
@click.option(
    "--recipe",
    type=click.Choice(["none", "inside", "beside"]),
    default="none",
    help="Also save the model and input that made it, in the file or in NAME.recipe.json.",
)
@json_option
def export(asset_ids: tuple[str, ...], output: str, format: str, recipe: Any, as_json: bool) -> None:
    """Save copies of assets. Nothing is overwritten: a name that is taken gets a number."""
    target = Path(output).expanduser()
    is_file = bool(target.suffix) and not names_folder(output)
    if is_file:
        _check_new_file(target, asset_count=len(asset_ids), format=format)

    async def work(studio: "Studio") -> None:
        if is_file:
            asset = await studio.assets.get(asset_ids[0])
            outcome = Outcome(done=[await studio.exports.save(asset, target, recipe)], failures=[])
        else:
            with showing_progress() as progress:
                outcome = await studio.exports.save_all(
                    asset_ids, target, format=format, recipe=recipe, progress=progress
                )
        tell_cautions(await studio.exports.caution_on(asset_ids))
        if recipe != "none" and not outcome.failures:
            await _tell_of_no_recipe(studio, asset_ids)
        if not as_json:
            print_lines(outcome.done)
        report_batch(
            outcome, {"saved": [str(path) for path in outcome.done]}, verb="exported", as_json=as_json
        )

    in_studio(work)


def _check_new_file(target: Path, *, asset_count: int, format: str) -> None:
    from mediastudio.library.recipes import beside

    if asset_count > 1 or format.lower().lstrip(".") not in ("", target.suffix[1:].lower()):
        clash = "there are several assets" if asset_count > 1 else f"the format is {format}"
        raise click.UsageError(f"-o names the file {target}, but {clash}. End a folder's name with /.")
    if taken := next(filter(os.path.lexists, (target, beside(target))), None):
        raise StudioError("file_exists", f"{taken} exists already. Give another name, or a folder.")


async def _tell_of_no_recipe(studio: "Studio", asset_ids: tuple[str, ...]) -> None:
    for asset_id in asset_ids:
        asset = await studio.assets.get(asset_id)
        if not await studio.recipes.of_asset(asset):
            tell(f"{asset.filename} has no recipe to save.")


def report_batch(outcome: Outcome[Any], result: dict[str, Any], *, verb: str, as_json: bool) -> None:
    """Names each file that failed and then raises, or else prints `result` if JSON is wanted."""
    from mediastudio.library.sniffing import TypeRefused

    result = result | {"failures": [failure_json(failure) for failure in outcome.failures]}
    if len(outcome.failures) == 1:
        [(name, error)] = outcome.failures
        raise ResultFailure(error.code, _with_path(name, error.message), result)
    # Each refusal of a type ends with the list of those allowed, which is printed only with the last.
    refusals = [error for _, error in outcome.failures if isinstance(error, TypeRefused)]
    for name, error in outcome.failures:
        words = error.cause if isinstance(error, TypeRefused) and error is not refusals[-1] else error.message
        tell(f"{_with_path(name, words)} ({error.code})")
    if outcome.failures:
        counts = f"{len(outcome.failures):,} of {len(outcome.failures) + len(outcome.done):,}"
        raise ResultFailure("some_failed", f"{counts} files were not {verb}.", result)
    if as_json:
        print_json(result)


def _with_path(name: str, message: str) -> str:
    """A message gives only a file's name. Among many folders, the person needs its path."""
    if message.startswith(short := f"{PurePath(name).name} "):
        return f"{name} {message.removeprefix(short)}"
    return message if name in message else f"{name}: {message}"


def _match_text(match: Match | None) -> str:
    if match is None or match.place == "name":
        return ""
    if match.seconds is not None:
        return f"said at {clock(match.seconds)}: {match.excerpt}"
    return f"in {match.holder.filename if match.holder else match.place}: {match.excerpt}".removesuffix(": ")
