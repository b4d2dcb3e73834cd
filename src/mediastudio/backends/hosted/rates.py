"""What transcription and questions cost: the rate in the tool's description, or else the published one."""

import math
import re
from collections.abc import Iterator
from decimal import ROUND_CEILING, Decimal, localcontext
from typing import Any

from mediastudio.backends.models import Model, Price
from mediastudio.backends.text_models import HOSTED_TRANSCRIBE, HOSTED_UNDERSTAND

TOOLS = {HOSTED_TRANSCRIBE: "media__transcribe", HOSTED_UNDERSTAND: "media__understand"}
# An answer's length is known only afterwards, so each is priced as a long one, of 1,000 tokens.
ANSWER_CREDITS = Decimal(11)
# A very large picture counts several times. The service does not say from what size, so this is set low.
_PIXELS_COUNTED_ONCE = 2_000_000
_PIXELS_IF_UNKNOWN = 48_000_000
# Compressing a recording to send it makes it up to this much longer, which can begin another second.
_PADDING_SECONDS = 0.02
_PUBLISHED = {
    "speech": Price(Decimal(9), "minute"),
    "video": Price(Decimal(12), "minute"),
    "audio": Price(Decimal("4.2"), "minute"),
    "image": Price(Decimal("0.5"), "image"),
}
_SECONDS_IN = {"sec": 1, "min": 60, "hou": 3600}
_SENTENCE_END = re.compile(r"[.!?](?:\s|$)|\n")
_RATE = re.compile(
    r"(?:^|[\s(~≈])(?P<figure>\d{1,3}(?:,\d{3})+|\d{1,6}(?:\.\d{1,6})?) ?(?P<credits>credits?)?"
    r" ?(?:per |an? |/ ?)(?:(?P<before>audio|video)[ -])?(?P<unit>image|minute|min|second|sec|hour)\b"
    r"(?: (?:of |for )?(?P<after>audio|video))?"
)
# A sentence with one of these may give a surcharge, a limit, a range or money, and not the rate.
_QUALIFIED = re.compile(
    r"\b(?:extra|add\w*|surcharge|more|less|limit\w*|up to|at (?:most|least)|m(?:in|ax)imum|from|was|free"
    r"|discount\w*|first|after|if|with|without|when)\b|\d ?(?:-|–|to|or) ?\d|\d \d"
)


def priced_model(model_id: str, kind: str, description: str) -> Model:
    is_speech = model_id == HOSTED_TRANSCRIBE
    kind = "speech" if is_speech else kind or "video"
    # A misread rate is worse than the published one, so only one that is stated plainly and alone counts.
    stated = set(_stated_rates(description[:20_000].lower(), kind))
    price = _PUBLISHED[kind]
    if len(stated) == 1 and (rate := stated.pop()):
        price = Price(rate, price.unit)
    name = "CoreSpeed transcript" if is_speech else "CoreSpeed answer"
    return Model(id=model_id, name=name, kind="", category="", price=price)


def _stated_rates(description: str, kind: str) -> Iterator[Decimal]:
    for sentence in _SENTENCE_END.split(description):
        rates = list(_RATE.finditer(sentence))
        # A list of rates may name the credits only in its first.
        if rates and rates[0]["credits"] and not _QUALIFIED.search(sentence):
            yield from (_amount(rate) for rate in rates if _is_for(rate, kind))


def _is_for(rate: re.Match[str], kind: str) -> bool:
    if rate["unit"] == "image":
        return kind == "image"
    return kind in ("speech", rate["before"], rate["after"])


def _amount(rate: re.Match[str]) -> Decimal:
    """The rate in credits for an image or a minute."""
    amount = Decimal(rate["figure"].replace(",", "")) * 60 / _SECONDS_IN.get(rate["unit"][:3], 60)
    with localcontext(rounding=ROUND_CEILING):
        return Decimal(f"{amount:.6f}".rstrip("0"))


def text_job_estimate(model: Model, values: dict[str, Any]) -> Decimal | None:
    """`values["seconds"]` is how much will be heard or seen, and `values["pixels"]` a picture's size."""
    assert model.price
    amounts = []
    if model.price.unit == "image":
        pixels = values.get("pixels") or _PIXELS_IF_UNKNOWN
        amounts.append(model.price.rate * math.ceil(pixels / _PIXELS_COUNTED_ONCE))
    if values.get("seconds") is not None:
        amounts.append(model.price.rate * _billed_seconds(model, values) / 60)
    if values.get("max_cost_credits") and values.get("end_seconds") is None:
        amounts.append(Decimal(str(values["max_cost_credits"])))
    if not amounts:
        return None
    return min(amounts) + (ANSWER_CREDITS if model.id == HOSTED_UNDERSTAND else 0)


def _billed_seconds(model: Model, values: dict[str, Any]) -> int:
    """The service bills every second that is begun."""
    # A window from 0.5 s to 1.4 s touches two of a video's seconds.
    extra = _PADDING_SECONDS if model.id == HOSTED_TRANSCRIBE else (values.get("start_seconds") or 0) % 1
    return math.ceil(round(float(values["seconds"] + extra), 6))
