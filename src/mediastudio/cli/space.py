"""The `space` command: the room that everything takes, and freeing some."""

import sys
from typing import TYPE_CHECKING, Any

import click

from mediastudio.cli.options import json_option
from mediastudio.cli.output import ResultFailure, print_json, print_result, print_table, printable, tell
from mediastudio.cli.studio_access import in_studio
from mediastudio.errors import StudioError
from mediastudio.library.amounts import counted, size_text

if TYPE_CHECKING:
    from mediastudio.library.usage import Removable, RemovalPlan
    from mediastudio.studio.catalog.preferences import Download
    from mediastudio.studio.studio import Studio
    from mediastudio.studio.upkeep.storage import SpaceUsed


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def space(context: click.Context, as_json: bool) -> None:
    """Show the room that the library, its caches and the downloaded models take."""

    async def work(studio: "Studio") -> None:
        used = await studio.storage.used()
        models = await studio.preferences.downloads()
        if as_json:
            print_json(_space_json(used, models))
        else:
            _print_space(used, models)

    if context.invoked_subcommand is None:
        in_studio(work)


@space.command()
@click.argument("what", type=click.Choice(["trash", "temporary", "cache", "model"], case_sensitive=False))
@click.argument("name", required=False)
@click.option(
    "--all", "with_valued", is_flag=True, help="Also take paid results, and what a film or the like uses."
)
@click.option("-y", "--yes", is_flag=True, help="Do not ask first.")
@json_option
def free(what: str, name: str | None, with_valued: bool, yes: bool, as_json: bool) -> None:
    """Empty the trash, remove agents' temporary files, clear the cache, or remove the model NAME.

    It says what will go, and asks.
    """
    if (what == "model") != (name is not None):
        raise click.UsageError("Give a NAME with `model`, and with nothing else. `space` lists the names.")

    async def work(studio: "Studio") -> None:
        if name is not None:
            result = await _free_model(studio, name, yes)
        elif what == "cache":
            result = await _free_cache(studio, yes)
        else:
            result = await _free_assets(studio, "trash" if what == "trash" else "temporary", with_valued, yes)
        print_result(result, f"Freed {size_text(result['freed_bytes'])}.", as_json)

    in_studio(work)


async def _free_assets(studio: "Studio", group: "Removable", with_valued: bool, yes: bool) -> dict[str, Any]:
    plan = await studio.storage.plan(group)
    advice = " --all takes those too." if plan.valued_ids and not with_valued else ""
    if not plan.ids(with_valued):
        tell(plan.sentence(with_valued) + advice)
        return {"removed": [], "freed_bytes": 0}
    _ask(plan.sentence(with_valued) + advice, yes, {"would_remove": plan.ids(with_valued)})
    removed = await studio.storage.remove(plan, with_valued)
    return {"removed": removed.asset_ids, "freed_bytes": removed.freed_bytes}


async def _free_cache(studio: "Studio", yes: bool) -> dict[str, Any]:
    from mediastudio.studio.upkeep.storage import CACHE_CONSEQUENCE

    size = sum((await studio.storage.used()).caches.values())
    _ask(f"This clears the cache, and frees up to {size_text(size)}. {CACHE_CONSEQUENCE}", yes, {})
    return {"freed_bytes": await studio.storage.clear_caches()}


async def _free_model(studio: "Studio", name: str, yes: bool) -> dict[str, Any]:
    models = await studio.preferences.downloads()
    model = next((each for each in models if each.name.casefold() == name.strip().casefold()), None)
    if model is None:
        known = ", ".join(each.name for each in models) or "none"
        raise StudioError("model_not_found", f"No download is named {name[:100]}. There are: {known}.")
    shared = "It downloads again when it is next needed. Other programs that use the same cache lose it too."
    _ask(f"This removes {model.name}, and frees {size_text(model.size)}. {shared}", yes, {})
    await studio.preferences.remove(model)
    return {"freed_bytes": model.size}


def _ask(sentence: str, yes: bool, result: dict[str, Any]) -> None:
    if yes:
        tell(sentence)
    elif not sys.stdin.isatty():
        raise ResultFailure("confirmation_required", f"{sentence} Add --yes to go ahead.", result)
    elif not click.confirm(printable(f"{sentence} Go ahead?"), err=True):
        raise StudioError("declined", "Nothing was removed.")


def _print_space(used: "SpaceUsed", models: list["Download"]) -> None:
    from mediastudio.studio.upkeep.storage import KIND_NAMES

    def removable(plan: "RemovalPlan") -> tuple[str, int, str]:
        return plan.group, plan.whole_size, counted(len(plan.ids(with_valued=True)), "asset")

    kinds = [(KIND_NAMES[kind], each.size, counted(each.files, "file")) for kind, each in used.kinds.items()]
    cache = sum(used.caches.values())
    sections = {
        f"The data folder takes {size_text(used.total)}, and its disk has {size_text(used.free)} free": [
            *kinds,
            ("Cache", cache, ""),
            ("Records", used.records, ""),
        ],
        "What `mediastudio space free` can remove": [
            removable(used.trash),
            removable(used.temporary),
            ("cache", cache, ""),
            *((f'model "{model.name}"', model.size, model.use) for model in models),
        ],
        "The largest assets": [(asset.id, asset.size, asset.filename) for asset in used.largest],
    }
    for heading, rows in sections.items():
        if rows:
            click.echo(f"{heading}:")
            print_table([(f"  {name}", size_text(size).rjust(9), remark) for name, size, remark in rows])


def _space_json(used: "SpaceUsed", models: list["Download"]) -> dict[str, Any]:
    def plan_json(plan: "RemovalPlan") -> dict[str, Any]:
        return {
            "assets": len(plan.ids(with_valued=True)),
            "bytes": plan.whole_size,
            "paid": plan.paid,
            "used": plan.used,
            "used_by": plan.users,
            "spared": plan.held,
        }

    return {
        "total_bytes": used.total,
        "free_bytes": used.free,
        "kinds": {kind: {"files": each.files, "bytes": each.size} for kind, each in used.kinds.items()},
        "cache_bytes": used.caches,
        "records_bytes": used.records,
        "trash": plan_json(used.trash),
        "temporary": plan_json(used.temporary),
        "models": [{"name": model.name, "use": model.use, "bytes": model.size} for model in models],
        "largest": [
            {"asset_id": each.id, "filename": each.filename, "bytes": each.size} for each in used.largest
        ],
    }
