"""The task kinds `convert`, which makes a derivative, and `edit`, which makes a new asset."""

import asyncio
import itertools

from mediastudio.backends.local.extending import file_field
from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job
from mediastudio.jobs.quote import Quote
from mediastudio.jobs.task_kind import Json, StepForm, TaskRequest, task_model
from mediastudio.library.asset import Asset
from mediastudio.library.derivatives import Offer
from mediastudio.library.edits import check_edit
from mediastudio.library.producers import MediaProducer
from mediastudio.media.progress import Report
from mediastudio.studio.tasks.asset_task import AssetTask, result_with


class ConvertTask(AssetTask):
    """It takes `asset`, `format`, and optionally `options`, `plugin` and `operation`."""

    name = "convert"
    title = "Conversion"
    activity = "Converting"
    takes_unconfirmed = True

    async def quote(self, request: TaskRequest) -> Quote:
        source = self.source_in(request.values)
        options = _options_in(request.values)
        offer = await asyncio.to_thread(self._offer_for, source, request.values)
        if isinstance(offer.producer, MediaProducer):
            await asyncio.to_thread(_check_media_options, options, source)
        return self.quote_for(source, {"options": options, **offer.key._asdict()})

    async def step_form(self, model_id: str) -> StepForm:
        offered = await asyncio.to_thread(lambda: [each.formats for each in self.library.plugins.producers])
        options = {
            "start": {"type": "number", "title": "From, in seconds", "minimum": 0},
            "end": {"type": "number", "title": "To, in seconds", "minimum": 0},
            "width": {"type": "integer", "minimum": 1},
            "height": {"type": "integer", "minimum": 1},
            "quality": {"type": "integer", "minimum": 1, "maximum": 100},
        }
        fields = {
            "asset": file_field("File", "What to convert.", media="url"),
            "format": {"title": "Format", "enum": list(dict.fromkeys(itertools.chain(*offered)))},
            "options": {"type": "object", "title": "Changes", "properties": options},
            "plugin": {"type": "string", "description": "Needed only if several make this format."},
            "operation": {"type": "string", "description": "Needed only if a plugin has several."},
        }
        model = task_model(self.name, "Convert", fields, required=["asset", "format"])
        return StepForm(
            model=model, gives="", other_names=dict.fromkeys(("file", "asset_id", "media"), "asset")
        )

    def run(self, job: Job, report: Report) -> Json:
        source = self.source_in(job.input)
        offer = self._offer_for(source, job.input)
        # Several steps of a workflow may convert one file to one format, each with its own options.
        made = self.library.derivatives.create(
            source, offer, job.input["options"], report, maker=job.requester, keeps_earlier=bool(job.step)
        )
        return result_with(made)

    def has_result(self, job: Job) -> bool:
        """A later conversion to the same format replaces a derivative's bytes, and keeps its id."""
        return any(asset.sha256 == (job.result or {})["sha256"] and not asset.damage for asset in job.assets)

    def may_reuse(self, earlier: Job, requester: str) -> bool:
        """Whoever made a derivative may replace it, so each maker needs their own."""
        return earlier.requester == requester

    def _offer_for(self, source: Asset, values: Json) -> Offer:
        return self.library.derivatives.offer_for(
            source,
            format=str(values.get("format", "")),
            plugin=str(values.get("plugin", "")),
            operation=str(values.get("operation", "")),
        )


class EditTask(AssetTask):
    """It takes `asset`, `edit` (`crop`, `trim`, `frame` or `sound`) and `options`."""

    name = "edit"
    title = "Edit"
    activity = "Editing"
    takes_unconfirmed = True

    async def quote(self, request: TaskRequest) -> Quote:
        source = self.source_in(request.values)
        edit = str(request.values.get("edit", ""))
        options = _options_in(request.values)
        check_edit(source, edit)
        await asyncio.to_thread(_check_media_options, options, source)
        return self.quote_for(source, {"edit": edit, "options": options})

    def run(self, job: Job, report: Report) -> Json:
        asset_id = self.asset_id_for(job)
        if not self.is_already_made(job):
            source = self.source_in(job.input)
            self.library.edits.make(
                source,
                job.input["edit"],
                job.input["options"],
                report,
                asset_id=asset_id,
                owner=job.requester,
            )
        return result_with(self.library.records.get(asset_id))


def _options_in(values: Json) -> Json:
    options = values.get("options") or {}
    if not isinstance(options, dict):
        raise StudioError("invalid_input", 'options must be an object, such as {"width": 640}.')
    return options


def _check_media_options(options: Json, source: Asset) -> None:
    """A wrong option is refused at once, and leaves no failed job in the queue."""
    from mediastudio.media.changes import read_changes

    read_changes(options, source.info)
