"""What transcription and questions cost: the rate in the tool's description, or else the published one."""

import math
import re
from decimal import Decimal
from typing import Any

from mediastudio.backends.models import Model, Price
from mediastudio.backends.readings import HOSTED_TRANSCRIBE, HOSTED_UNDERSTAND

TOOLS = {HOSTED_TRANSCRIBE: "media__transcribe", HOSTED_UNDERSTAND: "media__understand"}
ANSWER_CREDITS = Decimal("3.3")  # For 300 tokens. The length of an answer is known only afterwards.
_MINUTE = r"min(?:ute)?"
# By the kind of file: the published rate, its unit, and the words that follow a rate in a description.
_RATES = {
    "speech": (Decimal(9), "minute", _MINUTE),
    "video": (Decimal(12), "minute", rf"(?:{_MINUTE} (?:of |for )?video|video[ -]{_MINUTE})"),
    "audio": (Decimal("4.2"), "minute", rf"(?:{_MINUTE} (?:of |for )?audio|audio[ -]{_MINUTE})"),
    "image": (Decimal("0.5"), "image", "image"),
}


def priced_model(model_id: str, kind: str, description: str) -> Model:
    is_speech = model_id == HOSTED_TRANSCRIBE
    rate, unit, words = _RATES["speech" if is_speech else kind or "video"]
    stated = re.search(
        rf"(?<![$\d.,])(\d{{1,6}}(?:\.\d{{1,6}})?) ?(?:credits?)? ?(?:per|an?|/) ?(?:audio )?{words}",
        description[:20_000],
        re.IGNORECASE,
    )
    name = "CoreSpeed transcript" if is_speech else "CoreSpeed answer"
    return Model(model_id, name, "", "", price=Price(Decimal(stated[1]) if stated else rate, unit))


def reading_estimate(model: Model, values: dict[str, Any]) -> Decimal | None:
    """`values["seconds"]` is how much will be heard or seen, if that is known."""
    assert model.price
    amounts = [model.price.rate] if model.price.unit == "image" else []
    if values.get("seconds") is not None:
        amounts.append(model.price.rate * math.ceil(round(values["seconds"], 3)) / 60)
    if values.get("max_cost_credits") and values.get("end_seconds") is None:
        amounts.append(Decimal(str(values["max_cost_credits"])))
    if not amounts:
        return None
    return min(amounts) + (ANSWER_CREDITS if model.id == HOSTED_UNDERSTAND else 0)
