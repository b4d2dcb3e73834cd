"""What a button says about the cost."""

from collections.abc import Sequence
from decimal import Decimal

from mediastudio.backends.models import Price
from mediastudio.catalog.money import credits_text, dollars_text, rate_text
from mediastudio.studio.quotes import Quote


def cost_text(price: Price | None, estimate: Decimal | None) -> str:
    if estimate is None or price is None or not price.rate:
        return rate_text(price)
    return f"≈ {credits_text(estimate)} · {dollars_text(estimate)}"


def total_text(quotes: Sequence[Quote]) -> str:
    """For quotes of one model that each have an estimate."""
    return cost_text(
        quotes[0].model.price, sum(filter(None, (quote.estimate for quote in quotes)), Decimal(0))
    )
