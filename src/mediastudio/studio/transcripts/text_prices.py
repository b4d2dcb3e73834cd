"""The backends that transcribe and answer, and what they cost."""

import asyncio
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from mediastudio.backends.hosted.failures import failure
from mediastudio.backends.hosted.rates import priced_model, text_job_estimate
from mediastudio.backends.hosted.text_backend import HostedTextBackend
from mediastudio.backends.models import Model
from mediastudio.backends.protocol import BackendError
from mediastudio.errors import StudioError
from mediastudio.jobs.quote import Quote, ReusePolicy
from mediastudio.jobs.spend import Spending
from mediastudio.library.asset import Asset
from mediastudio.studio.hosted.account import Account
from mediastudio.studio.jobs.quotes import GroupQuote

BACKENDS = ("local", "hosted")
PRICE_SECONDS = 5


class TextPrices:
    """Prices transcriptions and questions at today's rates."""

    def __init__(self, hosted: HostedTextBackend, account: Account, spending: Spending) -> None:
        self._hosted = hosted
        self._account = account
        self._spending = spending

    async def hosted(self, model_id: str, kind: str = "") -> Model:
        if not await self._account.load_key():
            raise failure("not_connected")
        try:
            async with asyncio.timeout(PRICE_SECONDS):
                with self._account.watching():
                    return await self._hosted.priced(model_id, kind)
        except (BackendError, TimeoutError):  # The job is priced again before it is sent.
            return priced_model(model_id, kind, "")

    def quote(
        self,
        task: str,
        model: Model,
        values: dict[str, Any],
        prompt: str,
        asset: Asset | None,
        fresh: bool = False,
    ) -> Quote:
        """What has been paid for is not asked for again, unless `fresh` says so. Local work is done anew."""
        credits = Decimal(0) if model.is_local else text_job_estimate(model, values)
        return Quote(
            task=task,
            model=model,
            values=values,
            prompt=prompt,
            assets={("media",): asset.id} if asset else {},
            estimate=credits,
            needs_confirmation=self._spending.needs_confirmation([credits]),
            reuse=ReusePolicy.NONE if fresh or model.is_local else ReusePolicy.ANY,
        )

    def total(self, quotes: Sequence[Quote]) -> GroupQuote:
        return GroupQuote(tuple(quotes), self._spending.needs_confirmation([q.estimate for q in quotes]))


def check_backend(backend: str) -> None:
    if backend not in BACKENDS:
        raise StudioError("invalid_input", f"The backend is local or hosted, not {backend[:40]}.")
