"""Credits and rates in words."""

from collections.abc import Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal, localcontext

from mediastudio.backends.models import Price
from mediastudio.catalog.parsing import parse_number
from mediastudio.catalog.validation import Unparsed
from mediastudio.errors import StudioError

CREDITS_PER_DOLLAR = 1000
_SURCHARGE = "A licensed voice adds a surcharge, whose amount CoreSpeed does not publish."


def number_text(amount: Decimal, round_down: bool = False) -> str:
    """Two decimals at most, or two significant digits for an amount under one.

    A cost is rounded up, so that it never reads lower than it is. `round_down` is for what is left to spend.
    """
    # Decimal division leaves a trace in the last digits, which rounding up would turn from 1 into 1.01.
    amount = Decimal(f"{amount:.15g}")
    with localcontext(rounding=ROUND_FLOOR if round_down else ROUND_CEILING):
        text = f"{amount:,.{max(2, 1 - amount.adjusted())}f}"
    return text.rstrip("0").removesuffix(".")


def credits_text(amount: Decimal, round_down: bool = False) -> str:
    number = number_text(amount, round_down)
    return f"{number} credit{'' if number == '1' else 's'}"


def estimate_text(amount: Decimal) -> str:
    return f"≈ {credits_text(amount)}" if amount else "Free"


def dollars_text(amount: Decimal) -> str:
    dollars = amount / CREDITS_PER_DOLLAR
    whole, _, cents = number_text(dollars).partition(".")
    return f"${whole}.{cents.ljust(2, '0')}"


def rate_text(price: Price | None, short: bool = False) -> str:
    if price is None:
        return "No rate now"
    if not price.rate:
        return "Free"
    if short:
        return f"{number_text(price.rate)} / {price.unit.replace('1,000', '1k').replace('1000', '1k')}"
    return f"{credits_text(price.rate)} per {price.unit}"


def dollar_rate_text(price: Price | None) -> str:
    """Such as "$0.07 a second" or "$0.02 per 1,000 bytes"."""
    if price is None or not price.rate:
        return rate_text(price)
    unit = price.unit.strip().removeprefix("per ")
    if not unit[:1].isalpha():
        return f"{dollars_text(price.rate)} per {unit}"
    one = unit.removesuffix("s")
    return f"{dollars_text(price.rate)} {'an' if one[:1].lower() in 'aeio' else 'a'} {one}"


def cost_sentence(price: Price | None, estimate: Decimal | None) -> str:
    if estimate == 0:
        return "It is free."
    if estimate is None:
        return f"It costs {rate_text(price)}, and the total is known only afterwards."
    return f"It will cost about {amount_text(estimate)}."


def total_sentence(estimates: Sequence[Decimal | None]) -> str:
    total = sum((estimate for estimate in estimates if estimate), Decimal(0))
    jobs = f"{len(estimates)} jobs"
    amount = amount_text(total)
    if unpriced := sum(estimate is None for estimate in estimates):
        others = f" The others come to about {amount}." if total else ""
        return f"{jobs}. The cost of {unpriced} of them is known only afterwards.{others}"
    return f"{jobs}, for about {amount} in all." if total else f"{jobs}, all free."


def with_surcharge(cost: str, applies: bool) -> str:
    return f"{cost} {_SURCHARGE}" if applies else cost


def amount_text(amount: Decimal) -> str:
    return f"{credits_text(amount)} ({dollars_text(amount)})"


def read_dollars(text: str) -> Decimal:
    """A sum such as `$0.50`, in credits."""
    amount = parse_number(text.replace("$", ""), whole=False)
    if isinstance(amount, Unparsed) or not 0 <= amount < 10**12:
        raise StudioError("invalid_input", "Write a sum of dollars, such as 0.50.")
    return Decimal(str(amount)) * CREDITS_PER_DOLLAR


def read_credits(text: str) -> Decimal:
    amount = parse_number(text, whole=False)
    if isinstance(amount, Unparsed) or not 0 <= amount < 10**15:
        reason = amount.reason if isinstance(amount, Unparsed) else "Must be a sum of credits, from 0 up."
        raise StudioError("invalid_input", reason)
    return Decimal(str(amount))
