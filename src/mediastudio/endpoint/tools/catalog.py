"""Tools that find models and voices."""

import asyncio
from contextlib import suppress
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import Field

from mediastudio.backends.models import Model
from mediastudio.backends.protocol import BackendError
from mediastudio.catalog.comparison import ModelCriteria, ModelFacts, ModelOrder, ModelSelection
from mediastudio.catalog.job_prices import read_sample_jobs
from mediastudio.catalog.model_inputs import Input
from mediastudio.endpoint.replies import Reply, paged
from mediastudio.endpoint.schemas import NEXT_CURSOR, extended, record, rows, text, typed
from mediastudio.endpoint.tool import (
    LONGEST_PAGE,
    Arguments,
    Cursor,
    Effect,
    Limit,
    ShortText,
    ToolCall,
    cursor_number,
    tool,
)
from mediastudio.endpoint.tools.model_schemas import CHOICE_FIELDS, schema_reply
from mediastudio.errors import StudioError
from mediastudio.studio.catalog.models import SCHEMAS_A_BATCH
from mediastudio.studio.jobs.results import Json, model_json
from mediastudio.studio.requests.models import job_price_json
from mediastudio.studio.voices.voice_results import voice_json

SERVICE_SECONDS = 10
LONGEST_DESCRIPTION = 300
MOST_VOICES = 40

ModelId = Annotated[ShortText, Field(min_length=1, description="A model's `id`, from media__list_models.")]

_PRICE = record(
    {"state": text("`priced`, or `unavailable`, when the model cannot run.")},
    {"credits_per_unit": typed("number", "A rate, not a total. 0 for a local model."), "unit": text()},
)
_MODEL = record(
    {
        "id": text(),
        "name": text(),
        "kind": text(),
        "category": text(),
        "description": text(),
        "price": _PRICE,
    },
    {"featured": typed("boolean")},
)
_VOICE = record(
    {"voice_id": text(), "name": text(), "languages": rows(text()), "licensed": typed("boolean")},
    {
        "description": text(),
        "tags": rows(text()),
        "accent": text("If its source states one."),
        "gender": text("If its source states one."),
        "speakers": typed("integer", "If it has several. `speakers_of` lists them."),
        "model": text("For a local voice."),
        "sample_url": text(),
        "licence": text(),
        "own": typed("boolean", "The person made it."),
        "starred": typed("boolean"),
    },
)
_NOTE = {"note": text("Why the list may be incomplete.")}


class ListModelsArguments(Arguments):
    query: Annotated[ShortText, Field(description="Words of a name, id, category or description.")] = ""
    kind: Annotated[Literal["image", "video", "audio"] | None, Field(description="Speech is audio.")] = None
    category: Annotated[
        ShortText, Field(description="Exact, such as `text-to-image` or `image-to-video`.")
    ] = ""
    price_of: Annotated[
        ShortText, Field(description="The job that `job_credits` prices: `10s`, `4mp` or `5000chars`.")
    ] = ""
    sort: Annotated[ModelOrder, Field(description="By that price, or by last use.")] = "match"
    max_credits: Annotated[float | None, Field(ge=0, lt=1e15, description="For that job.")] = None
    takes: list[Input] = Field(default_factory=list, max_length=7, description="Files that it must accept.")
    limit: Limit = 25
    cursor: Cursor = ""


@tool(
    "List models",
    Effect.READS,
    record({"models": rows(_MODEL), "next_cursor": NEXT_CURSOR}, _NOTE),
    reaches_out=True,
)
async def media__list_models(call: ToolCall, given: ListModelsArguments) -> Reply:
    """Finds models that make pictures, video, sound or speech, with their rates. Those whose id starts with
    `local/` run on this computer and are free. The rest are hosted, cost credits, and are listed only if the
    person has connected an account. With no arguments, gives the local and the featured ones. `job_credits`
    prices the same job on each; where `by_rate_alone`, check it with a dry run. Then call
    media__get_model."""
    studio = call.studio
    filters = {"query": given.query, "kind": given.kind or "", "category": given.category}
    criteria = ModelCriteria(
        jobs=read_sample_jobs(given.price_of),
        order=given.sort,
        max_credits=None if given.max_credits is None else Decimal(str(given.max_credits)),
        takes=tuple(given.takes),
    )
    is_bare = not any(filters.values()) and criteria == ModelCriteria(criteria.jobs)
    start = cursor_number(given.cursor)
    is_connected = await studio.account.load_key()
    suggested: list[str] = []
    trouble = ""

    async def select() -> tuple[ModelSelection, dict[str, ModelFacts]]:
        comparison = await studio.models.compare(criteria.jobs)
        found = comparison.overview.index.search(**filters, suggested=suggested)
        if is_bare:
            found = [model for model in found if model.is_local or model.featured or model.id in suggested]
        found = [model for model in found if model.is_local or is_connected]
        return comparison.select(found, criteria), comparison.facts

    try:
        async with asyncio.timeout(SERVICE_SECONDS):
            if is_connected:
                suggested = await studio.models.ask_service_sparingly(**filters)
            # Later pages check nothing, since that would move the rows under their cursor.
            if criteria.takes and not start:
                unchecked = (await select())[0].unchecked[:SCHEMAS_A_BATCH]
                await studio.models.check_inputs([model.id for model in unchecked])
    except (StudioError, TimeoutError) as error:
        trouble = f"{str(error) or 'CoreSpeed is slow to answer.'} These are the models already known."
    selection, facts = await select()
    page = selection.models[start : start + min(given.limit, LONGEST_PAGE)]
    listed = [
        _described(model)
        | {"description": model.description[:LONGEST_DESCRIPTION]}
        | job_price_json(facts[model.id].price)
        for model in page
    ]
    note = f"{trouble} {selection.left_out(f'Each call checks {SCHEMAS_A_BATCH} more.')}".strip()
    return paged(
        "models",
        listed,
        has_more=start + len(page) < len(selection.models),
        cursor_after=lambda count: start + count,
        **({"note": note} if note else {}),
    )


class GetModelArguments(Arguments):
    model: ModelId
    cursor: Cursor = ""


@tool(
    "Describe a model",
    Effect.READS,
    extended(
        _MODEL,
        {"input_schema": typed("object", "JSON Schema of its `input`."), "vendor": text()},
        CHOICE_FIELDS,
    ),
    reaches_out=True,
)
async def media__get_model(call: ToolCall, given: GetModelArguments) -> Reply:
    """Gives a model's `input_schema` and its price, which is a rate and not a total. Read both before
    media__generate. A field that takes a file, most often named `..._url`, takes an `asset_id`."""
    model = None
    with suppress(BackendError, TimeoutError):  # Offline, the cached model is used below.
        async with asyncio.timeout(SERVICE_SECONDS):
            model = await call.studio.models.get(given.model, fresh=True)
    model = model or await call.studio.models.get(given.model)
    described = _described(model) | {"vendor": model.id.partition("/")[0]}
    return schema_reply(described, model.input_schema or {}, start=cursor_number(given.cursor))


class ListVoicesArguments(Arguments):
    query: Annotated[ShortText, Field(description="Words of a name, description or note.")] = ""
    language: Annotated[ShortText, Field(description="A code such as `en`, `de` or `en-GB`.")] = ""
    accent: Annotated[
        ShortText, Field(description="Such as `British` or `GB`. Only voices that state it.")
    ] = ""
    gender: Annotated[Literal["female", "male"] | None, Field(description="Only voices that state it.")] = (
        None
    )
    speakers_of: Annotated[ShortText, Field(description="A voice with `speakers`, to list those.")] = ""
    licensed_only: Annotated[bool, Field(description="Only hosted voices licensed for commercial use.")] = (
        False
    )
    limit: Annotated[
        int, Field(ge=1, description=f"The most rows wanted. A page has at most {MOST_VOICES}.")
    ] = 20
    page: Annotated[int, Field(ge=1, le=100_000, description="Counted from 1.")] = 1


@tool(
    "List voices",
    Effect.READS,
    record(
        {"voices": rows(_VOICE), "next_page": typed("integer", "Null on the last.", nullable=True)}, _NOTE
    ),
    reaches_out=True,
)
async def media__list_voices(call: ToolCall, given: ListVoicesArguments) -> Reply:
    """Finds voices for speech. Give a row's `voice_id` in the input of media__generate. A local voice works
    only with the `model` that its row names, and is free. The others are for the hosted speech models, such
    as fish-audio/tts/s2.1-pro. Unless `licensed` or `own`, they are community uploads, not cleared for
    commercial work. For dialogue, give a list, and open each turn of the text with <|speaker:0|>,
    <|speaker:1|> and so on."""
    limit = min(given.limit, MOST_VOICES)
    found = await call.studio.voices.search(
        given.query,
        language=given.language,
        licensed_only=given.licensed_only,
        limit=limit,
        page=given.page,
        accent=given.accent,
        gender=given.gender or "",
        speakers_of=given.speakers_of,
    )
    note = {"note": found.remark} if found.remark else {}
    next_page = given.page + 1 if found.has_more else None
    return Reply({"voices": [*map(voice_json, found.voices)], "next_page": next_page, **note})


def _described(model: Model) -> Json:
    return model_json(model) | ({"download_bytes": model.to_download} if model.to_download else {})
