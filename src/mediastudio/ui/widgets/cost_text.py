"""What a button says about the cost."""

from decimal import Decimal

from mediastudio.backends.models import Price
from mediastudio.catalog.money import credits_text, dollars_text, rate_text


def cost_text(price: Price | None, estimate: Decimal | None) -> str:
    if estimate is None or price is None or not price.rate:
        return rate_text(price)
    return f"≈ {credits_text(estimate)} · {dollars_text(estimate)}"
