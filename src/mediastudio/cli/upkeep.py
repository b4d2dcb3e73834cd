"""The commands that keep the library safe: `gc`, `backup`, `restore` and `verify`."""

import functools
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mediastudio.cli.options import json_option
from mediastudio.cli.output import (
    ResultFailure,
    print_json,
    print_result,
    print_table,
    showing_progress,
    tell,
)
from mediastudio.cli.studio_access import in_studio
from mediastudio.folders import DataFolder
from mediastudio.library.amounts import counted, size_text
from mediastudio.studio.jobs.results import verification_json
from mediastudio.studio.requests.upkeep import backup_target, check_database, mend_database

if TYPE_CHECKING:
    from mediastudio.library.trash import RemovedAssets
    from mediastudio.studio.studio import Studio


@click.command()
@click.option(
    "--max-age-days", type=click.FloatRange(0), required=True, metavar="N", help="0 takes them at any age."
)
@click.option("--dry-run", is_flag=True, help="Say what would go, and remove nothing.")
@json_option
def gc(max_age_days: float, dry_run: bool, as_json: bool) -> None:
    """Remove temporary assets and trash older than N days, and bytes that the library has given up."""

    async def work(studio: "Studio") -> "RemovedAssets":
        due = await studio.curation.collect_garbage(max_age_days, True)
        trash = await studio.storage.plan("trash", due.asset_ids)
        temporary = await studio.storage.plan("temporary", due.asset_ids)
        for name, plan in (("trash", trash), ("temporary assets", temporary)):
            if plan.valued_ids:
                tell(f"From the {name}, this takes {plan.valued_words}.")
        return due if dry_run else await studio.curation.collect_garbage(max_age_days, False)

    removed = in_studio(work)
    if as_json:
        print_json(
            {
                "removed": removed.asset_ids,
                "spared": removed.spared,
                "freed_bytes": removed.freed_bytes,
                "dry_run": dry_run,
            }
        )
        return
    amount = f"{counted(len(removed.asset_ids), 'asset')} and {size_text(removed.freed_bytes)}"
    spared = (
        f" Spared {removed.spared:,} that an unfinished job, a voice, a live link or your saved logo needs."
        if removed.spared
        else ""
    )
    click.echo(f"{'Would remove' if dry_run else 'Removed'} {amount}.{spared}")


@click.command()
@click.argument("output", metavar="[PATH]", default=".")
@json_option
def backup(output: str, as_json: bool) -> None:
    """Save the whole library, with its jobs and recipes, as one new zip archive.

    PATH is the archive, or a folder for one named by the date. The default is the current folder.
    """
    target = backup_target(output)

    async def work(studio: "Studio") -> None:
        with showing_progress() as progress:
            saved = await studio.exports.back_up(target, functools.partial(progress, "Backing up"))
        result = {"saved": str(target), **saved._asdict()}
        if saved.warning:
            if not as_json:
                print_table(
                    [("damaged", name) for name in saved.damaged]
                    + [("missing", name) for name in saved.missing]
                )
            code = "asset_damaged" if saved.damaged else "asset_missing"
            raise ResultFailure(code, f"Saved {target}, but {saved.warning}", result)
        print_result(result, target, as_json)

    in_studio(work)


@click.command()
@click.argument("archive", type=Path)
@json_option
def restore(archive: Path, as_json: bool) -> None:
    """Add what a backup holds and the library lacks, and mend damaged files. Nothing is removed."""
    from mediastudio.library.verification import recovered_sentence

    async def work(studio: "Studio") -> None:
        with showing_progress() as progress:
            restored = await studio.exports.restore(
                archive.expanduser(), functools.partial(progress, "Restoring")
            )
            # After the loss of a database, these are the files that are newer than the backup.
            recovered = await studio.verification.recover_unlisted(functools.partial(progress, "Recovering"))
        result = restored._asdict() | {"recovered": len(recovered)}
        sentence = (
            f"{restored.sentence} {recovered_sentence(len(recovered))}" if recovered else restored.sentence
        )
        if restored.damaged:
            raise ResultFailure("unreadable_file", sentence, result)
        print_result(result, sentence, as_json)

    mend_database(DataFolder.from_environment(), tell)
    in_studio(work)


@click.command()
@click.option(
    "--repair", is_flag=True, help="Recover a lost or damaged database, and list unlisted files again."
)
@json_option
def verify(repair: bool, as_json: bool) -> None:
    """Check every stored file against its hash, and name what is damaged, missing or unlisted."""
    from mediastudio.library.verification import recovered_sentence

    async def work(studio: "Studio") -> None:
        with showing_progress() as progress:
            found = await studio.verification.verify(repair, functools.partial(progress, "Checking"))
        if not as_json:
            groups = {"damaged": found.damaged, "missing": found.missing, "recovered": found.recovered}
            print_table(
                [(word, asset.id, asset.filename) for word, group in groups.items() for asset in group]
            )
        if found.recovered:
            tell(recovered_sentence(len(found.recovered)))
        elif found.unlisted:
            size = size_text(sum(file.size for file in found.unlisted))
            amount = f"{counted(len(found.unlisted), 'stored file')} ({size})"
            tell(f"The library does not list {amount}. To recover, run `mediastudio verify --repair`.")
        if not found.is_whole:
            code = "asset_damaged" if found.damaged else "asset_missing"
            raise ResultFailure(code, found.sentence, verification_json(found))
        print_result(verification_json(found), found.sentence, as_json)

    if repair:
        mend_database(DataFolder.from_environment(), tell)
    else:
        check_database(DataFolder.from_environment())
    in_studio(work)
