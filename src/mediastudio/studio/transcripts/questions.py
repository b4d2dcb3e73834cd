"""Operations on questions about a file or a link, and their answers."""

import asyncio
import math
import mimetypes
import re
from decimal import Decimal
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from mediastudio.backends.hosted.assumptions import LARGEST_UPLOAD
from mediastudio.backends.local.torch_extra import is_installed
from mediastudio.backends.models import KINDS
from mediastudio.backends.text_models import HOSTED_UNDERSTAND, LOCAL_UNDERSTAND
from mediastudio.errors import StudioError
from mediastudio.installation import torch_advice
from mediastudio.jobs.quote import Quote
from mediastudio.jobs.task_kind import free_model
from mediastudio.library.answers import AnswerRecords
from mediastudio.library.asset import Asset
from mediastudio.media.info import EXTENSIONS
from mediastudio.studio.events import Events, WordsChanged
from mediastudio.studio.transcripts.text_prices import TextPrices, check_backend
from mediastudio.studio.transcripts.transcription import Transcription
from mediastudio.transcripts.answer import Answer

TASK = "ask"
_LOCAL_MODEL = free_model(LOCAL_UNDERSTAND, "Local answer")
LONGEST_QUESTION = 10_000
LONGEST_LINK = 4000
NO_EXTRA = (
    f"Answering on this computer needs the torch extra. {torch_advice()} Or ask the hosted service, with "
    "`--backend hosted` or Hosted in the window."
)
_YOUTUBE = re.compile(r"https?://(\w+\.)?(youtube\.com|youtu\.be)/", re.IGNORECASE)


class VideoRange(NamedTuple):
    """The part of a video to look at."""

    start: float | None = None
    end: float | None = None
    credits: Decimal | None = None  # For the hosted service, which works out the end. `end` wins over it.


class Questions:
    def __init__(
        self, records: AnswerRecords, pricing: TextPrices, transcription: Transcription, events: Events
    ) -> None:
        self._records = records
        self._pricing = pricing
        self._transcription = transcription
        self._events = events

    async def quote(
        self,
        subject: Asset | str,
        question: str,
        backend: str = "local",
        window: VideoRange = VideoRange(),  # noqa: B008 (it cannot change)
        mime_type: str = "",
        fresh: bool = False,
    ) -> Quote:
        """`subject` may be a link, for the hosted service to fetch. `mime_type` says what a link is.

        `fresh` pays for a new answer, although the same has been asked.
        """
        check_backend(backend)
        question = _checked(question)
        asset = subject if isinstance(subject, Asset) else None
        kind = _kind_of_asset(asset) if asset else _kind_of_link(str(subject), mime_type, backend)
        values: dict[str, Any] = {"media": asset.id if asset else subject, "prompt": question, "kind": kind}
        values |= _window_values(window, kind, asset.info.duration if asset else None, backend)
        if backend == "hosted":
            model = await self._pricing.hosted(HOSTED_UNDERSTAND, kind)
            values |= {"mime_type": mime_type} if mime_type and not asset else {}
            if asset and kind == "image" and asset.info.width and asset.info.height:
                # A large picture is billed several times.
                values["pixels"] = asset.info.width * asset.info.height
            if asset and await self._needs_a_copy(asset):
                values["send_copy"] = True
        elif await asyncio.to_thread(is_installed):
            model = _LOCAL_MODEL
            values["size"] = self._transcription.usual_size
            if asset and kind == "audio":  # It is transcribed first, unless it has been already.
                values |= await self._transcription.track_values(asset)
        else:
            raise StudioError("extra_required", NO_EXTRA)
        return self._pricing.quote(TASK, model, values, question, asset, fresh)

    async def quote_unseen(self, backend: str) -> Quote:
        """A quote with no estimate, about a file that is yet to be made. It cannot be submitted."""
        check_backend(backend)
        model = await self._pricing.hosted(HOSTED_UNDERSTAND) if backend == "hosted" else _LOCAL_MODEL
        return self._pricing.quote(TASK, model, {}, prompt="", asset=None)

    async def _needs_a_copy(self, asset: Asset) -> bool:
        """The service may hear only a file's first track, and may not take a rare or a very large one."""
        if asset.kind == "image":
            return False
        is_rare = asset.info.mime_type not in EXTENSIONS
        return is_rare or asset.size > LARGEST_UPLOAD or len(await self._transcription.tracks(asset)) > 1

    async def get(self, job_id: str) -> Answer:
        return self._records.require(job_id)

    async def about(self, subject: str) -> list[Answer]:
        """The answers about an asset's id or a link, the oldest first."""
        return await asyncio.to_thread(self._records.about, subject)

    async def links(self, text: str = "") -> list[tuple[str, int]]:
        return await asyncio.to_thread(self._records.links, text)

    async def delete(self, answer: Answer) -> None:
        await asyncio.to_thread(self._records.remove, answer)
        self._events.send(WordsChanged())

    async def put_back(self, answer: Answer) -> None:
        await asyncio.to_thread(self._records.add, answer)
        self._events.send(WordsChanged())


def is_youtube(link: str) -> bool:
    return bool(_YOUTUBE.match(link.strip()))


def is_left_to_service(name: str, backend: str) -> bool:
    """Whether it is a link that only the hosted service is to fetch. Any other comes into the library."""
    return is_youtube(name) or (backend == "hosted" and name.strip().lower().startswith("https://"))


def check_link(link: str) -> None:
    try:
        parts = urlsplit(link)
        is_plain = link.isprintable() and " " not in link and len(link) <= LONGEST_LINK
        is_fit = is_plain and parts.scheme == "https" and parts.hostname and not parts.username
    except ValueError:
        is_fit = False
    if not is_fit:
        raise StudioError("invalid_input", "Give a public https link that needs no login, or a YouTube link.")


def _checked(question: str) -> str:
    if not (question := question.strip()):
        raise StudioError("invalid_input", "The question is empty.")
    if len(question) > LONGEST_QUESTION:
        raise StudioError("too_large", f"A question can have at most {LONGEST_QUESTION:,} characters.")
    if re.search("[\ud800-\udfff\0]", question):
        raise StudioError("invalid_input", "The question is not valid UTF-8 text.")
    return question


def _kind_of_asset(asset: Asset) -> str:
    if asset.kind not in KINDS or not (asset.info.width or asset.info.duration):
        raise StudioError("unsupported_type", f"{asset.filename} is no picture, video or recording.")
    return asset.kind


def _kind_of_link(link: str, mime_type: str, backend: str) -> str:
    """The kind of media at a link. Empty if only the service can tell."""
    check_link(link)
    if backend == "local":
        advice = "Ask the hosted service, or download the file and ask about that."
        raise StudioError("invalid_input", f"The local model cannot open this link. {advice}")
    stated = "video/" if is_youtube(link) else mime_type or mimetypes.guess_type(urlsplit(link).path)[0] or ""
    return kind if (kind := stated.lower().partition("/")[0]) in KINDS else ""


def _window_values(window: VideoRange, kind: str, duration: float | None, backend: str) -> dict[str, Any]:
    start, end, credits = window
    if window != VideoRange() and kind not in ("video", ""):
        raise StudioError("invalid_input", "A time window or a credit budget is for video only.")
    if credits is not None and (backend == "local" or not credits > 0):
        raise StudioError("invalid_input", "A credit budget is for the hosted backend, and must be above 0.")
    if not 0 <= (start or 0) < (duration or math.inf):
        length = f", which lasts {duration:.1f} s" if duration else ""
        raise StudioError("invalid_input", f"The window should start inside the video{length}.")
    if end is not None and not (start or 0) < end < math.inf:
        raise StudioError("invalid_input", "The window should end after it starts.")
    last = min(filter(None, [end, duration]), default=None)
    values = {
        "start_seconds": start,
        "end_seconds": end,
        "max_cost_credits": credits and float(credits),
        "seconds": last - (start or 0) if last else None,
    }
    return {name: value for name, value in values.items() if value is not None}
