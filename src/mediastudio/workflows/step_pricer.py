"""Checking, pricing and keying one step for row after row.

A full quote takes a millisecond, and a sheet may have 200,000 cells. So one quote is made for all the rows
that differ only in their files and their free text, and those are checked and put into its key here. The gate
still makes a full quote of whatever is started, so no mistake here could have anything paid for twice.
"""

import json
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from mediastudio.catalog.estimate import estimate, is_priced_by_text, longest_pending_text
from mediastudio.catalog.fields import UNSET, Field, Kind
from mediastudio.catalog.file_limits import file_problem
from mediastudio.catalog.form import FileValue, Form, Values, files_in, replaced
from mediastudio.catalog.validation import Unparsed, check
from mediastudio.errors import InvalidInput, Location, Problem, StudioError
from mediastudio.jobs.quote import Quote
from mediastudio.jobs.task_kind import StepForm, TaskKind, TaskRequest, work_key
from mediastudio.workflows.cell import AwaitedText, Cell, CellInput
from mediastudio.workflows.filling import StepFiller
from mediastudio.workflows.source_files import SourceFile, SourceFiles
from mediastudio.workflows.templates import texts_in
from mediastudio.workflows.workflow import Row, WorkflowStep


class _Gathered(NamedTuple):
    values: Values
    files: dict[Location, SourceFile]
    awaited: dict[Location, AwaitedText]
    texts: dict[Location, str]  # Free text and links, which the shared quote leaves open.
    contents: list[str]  # Of the files that no earlier step gives.


class _SharedQuote(NamedTuple):
    quote: Quote
    key_values: Values  # With a hash for each file that the quote itself brought in, such as a voice's clip.


class StepPricer:
    def __init__(
        self,
        step: WorkflowStep,
        kind: TaskKind,
        step_form: StepForm,
        form: Form,
        filler: StepFiller,
        files: SourceFiles,
        requester: str,
    ) -> None:
        self.filler = filler
        self._step = step
        self._kind = kind
        self._form = form
        self._files = files
        self._requester = requester
        self._model = model = step_form.model
        self._shares_quotes = step_form.takes_text_as_it_is
        self._leaves_links = self._shares_quotes and not model.is_local
        self._is_priced_by_text = is_priced_by_text(model.price)
        is_free = model.price is not None and not model.price.rate
        self._free_texts = {
            name
            for name, (field, _fill) in filler.filled.items()
            if field.kind is Kind.TEXT and name != "voice_id" and (field.is_prose or is_free)
        }
        self._quotes: dict[str, _SharedQuote | StudioError] = {}
        self._estimates: dict[object, Decimal | None] = {}

    async def input_for(self, row: Row, cells: Sequence[Cell]) -> CellInput:
        """`cells` are the row's earlier ones. Raises if the input is wrong."""
        gathered = await self._gather(row, cells)
        signature = self.filler.signature(row, cells, gathered.contents)
        is_known = not gathered.awaited and all(file.content for file in gathered.files.values())
        if self._shares_quotes:
            shared = await self._shared_quote(gathered)
            quote = shared.quote
            key = self._key(shared, gathered) if is_known else None
            most, least = self._estimates_for(quote, gathered)
        else:
            quote, is_whole = await self._own_quote(gathered)
            key = (quote.key or self._kind.key_of(quote)) if is_whole else None
            most, least = quote.estimate, quote.lowest_estimate
        return CellInput(
            values=gathered.values,
            files=gathered.files,
            awaited=gathered.awaited,
            key=key,
            signature=signature,
            estimate=most,
            lowest_estimate=least,
            has_surcharge=quote.has_surcharge,
            is_hosted=not quote.model.is_local,
        )

    async def _gather(self, row: Row, cells: Sequence[Cell]) -> _Gathered:
        gathered = _Gathered(values=dict(self.filler.fixed), files={}, awaited={}, texts={}, contents=[])
        problems: list[Problem] = []
        for name, (field, fill) in self.filler.filled.items():
            if (value := fill(row, cells)) is UNSET:
                continue
            gathered.values[name] = value
            if type(value) is not str:
                problems += _note_awaited(value, (name,), gathered)
            if field.kind is not Kind.TEXT:
                for file in files_in(field, value, (name,)):
                    if type(file.value) not in (AwaitedText, Unparsed):
                        problems += await self._add_file(file, gathered, cells)
            elif name in self._free_texts and self._shares_quotes and type(value) is str:
                gathered.texts[name,] = value
                problems += _text_problems(field, value)
        if problems:
            raise InvalidInput(problems)
        return gathered

    async def _add_file(self, value: FileValue, gathered: _Gathered, cells: Sequence[Cell]) -> list[Problem]:
        results = (cell.chosen.assets for place in self.filler.needs if (cell := cells[place]).chosen)
        made = next((assets[0] for assets in results if assets and assets[0].id == value.value), None)
        if self._leaves_links and value.value.lower().startswith("https://"):
            gathered.texts[value.location] = value.value
            return []
        try:
            folder = getattr(value.value, "folder", None)
            file = SourceFile.of(made) if made else await self._files.named(value.value, folder)
        except StudioError as error:
            return [Problem(value.location, error.message)]
        gathered.files[value.location] = file
        if not made:
            gathered.contents.append(file.link or str(file.content))
        problem = file_problem(value.field, file.info, file.size) if file.info else None
        return [Problem(value.location, problem)] if problem else []

    async def _shared_quote(self, gathered: _Gathered) -> _SharedQuote:
        open_places = [*gathered.files, *gathered.awaited, *gathered.texts]
        values = _with(gathered.values, dict.fromkeys(open_places, "x"))
        shape = repr(([(name, values.get(name)) for name in self.filler.filled], open_places))
        if shape not in self._quotes:
            try:
                quote = await self._kind.quote_range(self._request(values), open_places)
                assets = self._kind.library.records.with_ids([*quote.assets.values()])
                hashes = {asset.id: asset.sha256 for asset in assets}
                own_files = {place: hashes[asset_id] for place, asset_id in quote.assets.items()}
                self._quotes[shape] = _SharedQuote(quote, replaced(quote.values, own_files))
            except StudioError as error:
                self._quotes[shape] = error
        if isinstance(shared := self._quotes[shape], StudioError):
            raise shared.with_traceback(None)
        return shared

    def _key(self, shared: _SharedQuote, gathered: _Gathered) -> str:
        contents = {place: file.content for place, file in gathered.files.items()}
        values = _with(shared.key_values, gathered.texts | contents)
        return work_key(shared.quote.task, shared.quote.model.id, self._kind.key_values(shared.quote, values))

    def _estimates_for(self, quote: Quote, gathered: _Gathered) -> tuple[Decimal | None, Decimal | None]:
        """The most and the least. The shared quote takes every open text at its longest."""
        if not self._is_priced_by_text:
            return quote.estimate, quote.lowest_estimate
        lengths = [
            (len(text), len(text.encode()), len(text.encode("utf-16-le"))) for text in gathered.texts.values()
        ]
        measures = (id(quote), *lengths, *gathered.awaited)
        if measures not in self._estimates:
            longest = {place: "x" * longest_pending_text(self._form, place) for place in gathered.awaited}
            values = _with(quote.values, gathered.texts | longest)
            self._estimates[measures] = estimate(quote.model.price, self._form, values)
        most = self._estimates[measures]
        return most, quote.lowest_estimate if gathered.awaited or most is None else most

    async def _own_quote(self, gathered: _Gathered) -> tuple[Quote, bool]:
        """A quote for this cell alone, and whether all of its input was there to be quoted."""
        outside = {place: file for place, file in gathered.files.items() if file.asset is None}
        in_library = {place: file.asset.id for place, file in gathered.files.items() if file.asset}
        pending = [*gathered.awaited, *outside]
        values = json.loads(json.dumps(_with(gathered.values, in_library | dict.fromkeys(pending, "x"))))
        if problems := [each for each in self._form.check(values) if each.location not in pending]:
            raise InvalidInput(problems)
        known = {place: file.info for place, file in outside.items() if file.info}
        request = self._request(values, known)
        if not pending:
            return await self._kind.quote(request), True
        shape = repr((values, known))
        if not isinstance(shared := self._quotes.get(shape), _SharedQuote):
            shared = self._quotes[shape] = _SharedQuote(await self._kind.quote_range(request, pending), {})
        return shared.quote, False

    def _request(self, values: Values, pending_files: dict[Location, Any] | None = None) -> TaskRequest:
        return TaskRequest(
            self._step.model, values, requester=self._requester, pending_files=pending_files or {}
        )


def _note_awaited(value: Any, location: Location, gathered: _Gathered) -> Iterator[Problem]:
    """Notes the texts that are yet to come, and yields a problem for each that did not fit its type."""
    for place, text in texts_in(value, location):
        if isinstance(text, AwaitedText):
            gathered.awaited[place] = text
        elif isinstance(text, Unparsed):
            yield Problem(place, text.reason)


def _text_problems(field: Field, text: str) -> Iterator[Problem]:
    return (Problem((field.name,), problem.message) for problem in check(field.schema, text))


def _with(values: Values, changes: dict[Location, Any]) -> Values:
    """Like `replaced`, which copies everything. Most fields are at the top, where a shallow copy will do."""
    if all(len(place) == 1 for place in changes):
        return values | {str(place[0]): value for place, value in changes.items()}
    return replaced(values, changes)
