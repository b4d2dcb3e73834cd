"""Models, jobs and assets as JSON, in the shapes and words of the hosted service's tools."""

import datetime
from collections.abc import Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from mediastudio.backends.models import Model
from mediastudio.backends.protocol import ListedJob
from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job, Origin, State
from mediastudio.library.asset import Asset
from mediastudio.library.query import Match
from mediastudio.library.recipes import PACKED_TRANSCRIPT

if TYPE_CHECKING:
    from mediastudio.jobs.spend import Spend
    from mediastudio.library.verification import Verification
    from mediastudio.studio.batch import Failure
    from mediastudio.studio.library.assets import Assets

Json = dict[str, Any]

# A list is no request for its files, so it copies no more than this for the sake of `local_path`.
LISTED_FILES = 100
LISTED_BYTES = 32 * 2**20


def error_json(error: StudioError) -> Json:
    return {"code": error.code, "message": error.message, "retryable": error.retryable}


def model_json(model: Model) -> Json:
    price: Json = {"state": "unavailable"}
    if model.price:
        price = {
            "state": "priced",
            "credits_per_unit": credits_json(model.price.rate),
            "unit": model.price.unit,
        }
    described = {name: getattr(model, name) for name in ("id", "name", "kind", "category", "description")}
    return described | {"price": price, "featured": model.featured}


def job_json(job: Job) -> Json:
    """The service knows only `running` for an unfinished job, so our finer state goes in `detail`."""
    result: Json = {
        "job_id": job.id,
        "status": "failed" if job.state is State.GONE else job.state.value if job.is_finished else "running",
        "model": job.model_id,
        "task": job.task,
        "kind": job.assets[0].kind if job.assets else None,
        "created_at": timestamp(job.created_at),
        "estimated_credits": None if job.estimate is None else credits_json(job.estimate),
        "charged": job.charged.value,
    }
    named = {
        "remote_job_id": None if job.is_local else job.handle,
        "group_id": job.group_id,
        "step": job.step,
    }
    result |= {name: value for name, value in named.items() if value}
    if job.origin is not Origin.SUBMITTED:
        result[job.origin.value] = True
    if job.origin is Origin.RECOVERED:
        result["confirmed"] = not job.is_unconfirmed
    if job.awaits_confirmation:
        result["detail"] = Origin.RECOVERED.value
    if not job.is_finished or job.state is State.GONE:
        result["detail"] = job.state.value
    if job.error_code:
        result["error"] = error_json(StudioError(job.error_code, job.error_message or ""))
    return result


def listed_job_json(listed: ListedJob, ours: Job | None) -> Json:
    created_at = timestamp(listed.created_at) if listed.created_at else None
    described = {"job_id": listed.handle, "status": listed.status, "model": listed.model_id}
    return described | {"created_at": created_at, "studio_job_id": ours.id if ours else None}


def spend_json(spend: "Spend") -> Json:
    counts = {
        "jobs": spend.jobs,
        "jobs_without_estimate": spend.unpriced_jobs,
        "jobs_unsettled": spend.unsettled_jobs,
    }
    return {"estimated_credits": credits_json(spend.credits), **counts}


def failure_json(failure: "Failure") -> Json:
    return {"path": failure.name, **error_json(failure.error)}


async def job_result_json(job: Job, assets: "Assets") -> Json:
    made = [await asset_json(asset, assets) for asset in job.assets]
    values = {name: value for name, value in job.input.items() if name != PACKED_TRANSCRIPT}
    return job_json(job) | job.facts | {"input": values, "assets": made}


async def asset_json(asset: Asset, assets: "Assets") -> Json:
    """An asset with its `local_path`. That may cost a copy, so lists use `listed_assets_json`."""
    return asset_facts(asset) | await local_path_json(asset, assets)


async def listed_assets_json(
    listed: Sequence[Asset], assets: "Assets", all_paths: bool = False
) -> list[Json]:
    """Only the first small files have a `local_path`, unless `all_paths` asks for the rest."""
    rows = []
    bytes_left = LISTED_BYTES
    for place, asset in enumerate(listed):
        if all_paths or (place < LISTED_FILES and asset.size <= bytes_left):
            bytes_left -= asset.size
            rows.append(await asset_json(asset, assets))
        else:
            rows.append(asset_facts(asset))
    return rows


async def local_path_json(asset: Asset, assets: "Assets") -> Json:
    """The path of a copy, or else why there is none. The rest of a reply must not be lost for it."""
    try:
        return {"local_path": str(await assets.path(asset))}
    except StudioError as error:
        damage = {"asset_damaged": "damaged", "asset_missing": "missing"}.get(error.code)
        return {"local_path_error": error.message} | ({"damage": damage} if damage else {})


def verification_json(found: "Verification") -> Json:
    return {
        "checked": found.checked,
        "damaged": [asset_facts(asset) for asset in found.damaged],
        "missing": [asset_facts(asset) for asset in found.missing],
        "unlisted": [
            {"sha256": file.sha256, "size": file.size, "mode": file.mode} for file in found.unlisted
        ],
        "recovered": [asset_facts(asset) for asset in found.recovered],
    }


def match_json(match: Match | None) -> Json:
    if match is None:
        return {}
    holder = {"asset_id": match.holder.id, "filename": match.holder.filename} if match.holder else {}
    moment = {} if match.seconds is None else {"seconds": match.seconds}
    return {"match": {"in": match.place, "excerpt": match.excerpt, **holder, **moment}}


def asset_facts(asset: Asset) -> Json:
    measures = {name: getattr(asset.info, name) for name in ("width", "height", "duration")}
    remarks = {
        "parent_id": asset.parent_id,
        "note": asset.note,
        "caution": asset.caution,
        "damage": asset.damage,
        "recovered": asset.unconfirmed or None,
    }
    return {
        "id": asset.id,
        "asset_id": asset.id,
        "filename": asset.filename,
        "mimeType": asset.info.mime_type,
        "size": asset.size,
        "kind": asset.kind,
        "mode": asset.mode,
    } | {name: value for name, value in (measures | remarks).items() if value is not None}


def credits_json(amount: Decimal) -> int | float:
    return int(amount) if amount == amount.to_integral_value() else float(amount)


def timestamp(moment: float) -> str:
    utc = datetime.datetime.fromtimestamp(moment, datetime.UTC)
    return utc.isoformat(timespec="milliseconds").replace("+00:00", "Z")
