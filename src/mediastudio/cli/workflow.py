"""The `workflow` commands, which keep workflows and choose among their takes. `run` has its own module."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mediastudio.cli.consent import ask_about_files
from mediastudio.cli.options import json_option
from mediastudio.cli.output import print_json, print_lines, print_result, print_table, tell
from mediastudio.cli.studio_access import in_studio
from mediastudio.cli.workflow_run import SheetArguments, rows_option, run, sheet_options
from mediastudio.library.amounts import counted
from mediastudio.studio.jobs.results import listed_assets_json
from mediastudio.studio.requests.workflows import outside_files_remark, sheet_for
from mediastudio.workflows.workflow import ListedSheet, Workflow

if TYPE_CHECKING:
    from mediastudio.studio.studio import Studio

_file_option = click.option("-o", "--output", type=Path, metavar="FILE.json", help="Save it here.")


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def workflow(context: click.Context, as_json: bool) -> None:
    """Run several steps over many rows, with one price.

    To try one: workflow run "Event posters" -o posters
    """
    if not context.invoked_subcommand:
        context.invoke(list_, as_json=as_json)


workflow.add_command(run)


@workflow.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List the saved workflows and the examples."""

    async def work(studio: "Studio") -> dict[str, list[ListedSheet]]:
        examples = [ListedSheet.of(sheet) for sheet in await studio.sheet_sources.examples()]
        return {"workflows": await studio.sheets.listing(), "examples": examples}

    found = in_studio(work)
    if as_json:
        print_json({kind: [each._asdict() for each in listed] for kind, listed in found.items()})
        return
    print_table(
        [
            (each.name, origin, counted(each.steps, "step"), counted(each.rows, "row"), each.description)
            for origin, listed in zip(("saved", "example"), found.values(), strict=True)
            for each in listed
        ]
    )


@workflow.command()
@click.argument("name", metavar="FILE")
@rows_option
@click.option("-y", "--yes", is_flag=True, help="Do not ask before taking in files from other folders.")
@json_option
def save(name: str, rows: Path | None, yes: bool, as_json: bool) -> None:
    """Keep a workflow in the library, with the files that it names. It replaces one of the same name."""

    async def work(studio: "Studio") -> None:
        sheet = await sheet_for(studio, name, rows, folder=Path.cwd())
        files = await studio.sheet_sources.files_named(sheet)
        if files.outside:
            ask_about_files(outside_files_remark(files.outside, "would come into the library"), yes)
        sheet = await studio.sheets.put_by_name(await studio.sheet_sources.with_library_files(sheet))
        for remark in files.remarks:
            tell(remark)
        if files.paths:
            tell(f"Brought {counted(len(files.paths), 'file')} into the library.")
        print_result(
            ListedSheet.of(sheet)._asdict() | {"imported": files.paths}, sheet.workflow.name, as_json
        )

    in_studio(work)


@workflow.command()
@click.argument("name")
@_file_option
@json_option
def show(name: str, output: Path | None, as_json: bool) -> None:
    """Print a saved workflow, or an example, as the JSON of its file."""

    async def work(studio: "Studio") -> None:
        sheet = await sheet_for(studio, name, folder=Path.cwd())
        await _deliver(studio, sheet.workflow, output, as_json)

    in_studio(work)


@workflow.command("from-asset")
@click.argument("asset_id", metavar="ASSET")
@_file_option
@json_option
def from_asset(asset_id: str, output: Path | None, as_json: bool) -> None:
    """Print the workflow that would make ASSET again. Its prompts and source files are its inputs."""

    async def work(studio: "Studio") -> None:
        sheet = await studio.sheet_sources.from_asset(asset_id)
        await _deliver(studio, sheet.first_row_as_inputs(), output, as_json)

    in_studio(work)


@workflow.command()
@click.argument("name")
@json_option
def delete(name: str, as_json: bool) -> None:
    """Forget a saved workflow and its rows. What it made stays in the library."""

    async def work(studio: "Studio") -> None:
        sheet = await studio.sheets.get(name)
        await studio.sheets.delete(sheet.id)
        print_result({"deleted": sheet.workflow.name}, f"Deleted {sheet.workflow.name}.", as_json)

    in_studio(work)


@workflow.command()
@json_option
def schema(as_json: bool) -> None:
    """Print the JSON Schema of a workflow's file."""
    from mediastudio.workflows.document import WORKFLOW_SCHEMA

    print_json(WORKFLOW_SCHEMA)


@workflow.command()
@sheet_options
@json_option
def takes(as_json: bool, **values: Any) -> None:
    """List the takes of each cell that has several, or that waits for a pick."""
    given = SheetArguments(**values)

    async def work(studio: "Studio") -> None:
        found = await studio.workflows.takes(await given.sheet(studio), given.scope())
        listed = [
            {name: getattr(take, name) for name in ("row", "step", "job_id", "is_used", "text")}
            | {"assets": await listed_assets_json(take.assets, studio.assets, all_paths=True)}
            for take in found
        ]
        if as_json:
            print_json({"takes": listed})
        elif listed:
            print_table([_take_line(take) for take in listed])
            tell("`workflow pick JOB_ID` chooses a take. Later steps use those marked *.")
        else:
            tell("No cell has takes to choose among. `workflow run --fresh STEP` makes another.")

    in_studio(work)


@workflow.command()
@click.argument("job_ids", metavar="JOB_ID...", nargs=-1, required=True)
@json_option
def pick(job_ids: tuple[str, ...], as_json: bool) -> None:
    """Choose the takes that later steps build on, by the ids that `workflow takes` lists."""

    async def work(studio: "Studio") -> None:
        for job_id in job_ids:
            await studio.runs.choose_take(job_id)

    in_studio(work)
    print_result({"picked": job_ids}, "Picked. Run the workflow again to carry on.", as_json)


async def _deliver(studio: "Studio", shown: Workflow, output: Path | None, as_json: bool) -> None:
    from mediastudio.workflows.document import workflow_json

    if output is None:
        print_json(workflow_json(shown))
        return
    path = await studio.sheets.write_file(shown, output.expanduser())
    if as_json:
        print_json({"saved": [str(path)]})
    else:
        print_lines([path])


def _take_line(take: dict[str, Any]) -> tuple[str, ...]:
    files = " ".join(asset.get("local_path", asset["filename"]) for asset in take["assets"])
    mark = "*" if take["is_used"] else ""
    return f"row {take['row']}", take["step"], take["job_id"], mark, files or (take["text"] or "")[:200]
