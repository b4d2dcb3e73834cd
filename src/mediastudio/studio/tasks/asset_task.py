"""The base of the task kinds that make something of one asset, in a thread."""

from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job
from mediastudio.jobs.quote import Quote
from mediastudio.jobs.task_kind import Json
from mediastudio.jobs.thread_task import ThreadTask
from mediastudio.library.asset import PERSON, Asset


class AssetTask(ThreadTask):
    """A task whose input gives its source's id under `asset`."""

    def source_in(self, values: Json) -> Asset:
        if not isinstance(values.get("asset"), str):
            raise StudioError("invalid_input", "asset is required: an asset's id.")
        return self.library.records.get(values["asset"])

    def quote_for(self, source: Asset, values: Json) -> Quote:
        return self.free_quote(values | {"asset": source.id}, source.filename, assets={("asset",): source.id})

    def key_values(self, quote: Quote, values: Json) -> Json:
        """What is made belongs to its source, so an asset with equal bytes needs its own."""
        return values | {"asset_id": quote.values["asset"]}

    def asset_id_for(self, job: Job) -> str:
        """The id of what the job makes. It is known beforehand, so a job that is run again makes no twin."""
        return f"ast_{job.id.removeprefix('job_')}"

    def is_already_made(self, job: Job) -> bool:
        return bool(self.library.records.with_ids([self.asset_id_for(job)]))


def result_with(asset: Asset) -> Json:
    return {"asset_ids": [asset.id], "sha256": asset.sha256}


def result_of_job(job: Job, place: int) -> Json:
    """The fields of an asset that a job has made. An agent's is temporary until someone keeps it."""
    return {
        "job_id": job.id,
        "job_output": place,
        "owner": job.requester,
        "temporary": job.requester != PERSON,
    }
