"""A mix of Kokoro's voices. It is written as a voice id, such as `af_heart*0.6+am_adam*0.4`."""

import math
from collections.abc import Sequence

from mediastudio.errors import StudioError

MOST_MIXED = 8
LONGEST_SAMPLE_SENTENCE = 300

Mix = dict[str, float]  # Each voice's share. They add up to 1.


def mix_of(voice_ids: Sequence[str], weights: Sequence[float]) -> Mix:
    if len(weights) != len(voice_ids):
        raise StudioError("invalid_input", f"There are {len(voice_ids)} voices and {len(weights)} weights.")
    if len(voice_ids) > MOST_MIXED:
        raise StudioError("invalid_input", f"A mix can have at most {MOST_MIXED} voices.")
    if not 0 < (total := sum(weights)) < math.inf or min(weights) < 0:
        raise StudioError("invalid_input", "A mix needs weights of 0 or more, and one above 0.")
    mix: Mix = {}
    for voice_id, weight in zip(voice_ids, weights, strict=True):
        mix[voice_id] = mix.get(voice_id, 0) + weight / total
    return {voice_id: share for voice_id, share in mix.items() if share}


def read_mix(text: str) -> Mix:
    """A plain id is a mix of one."""
    parts = [part.partition("*") for part in text.split("+")]
    try:
        weights = [float(weight or 1) for _, _, weight in parts]
    except ValueError:
        raise StudioError("invalid_input", f"Write a mix as af_heart*0.6+am_adam*0.4, not {text}.") from None
    return mix_of([name.strip() for name, _, _ in parts], weights)


def mix_text(mix: Mix) -> str:
    return "+".join(f"{voice_id}*{round(share, 3):g}" for voice_id, share in mix.items())


def percentages(weights: Sequence[float]) -> list[int]:
    """Whole shares that add up to 100, unless every weight is 0. The largest remainders are rounded up."""
    if not (total := sum(weights)):
        return [0] * len(weights)
    exact = [round(100 * weight / total, 9) for weight in weights]
    shares = [math.floor(share) for share in exact]
    by_remainder = sorted(range(len(exact)), key=lambda place: shares[place] - exact[place])
    for place in by_remainder[: 100 - sum(shares)]:
        shares[place] += 1
    return shares


def sample_mixes(voice_ids: Sequence[str], weights: Sequence[float] | None, count: int) -> list[Mix]:
    """The mix as given, and then ones that lean towards each voice in turn, further on each round."""
    mix = mix_of(voice_ids, weights or [1] * len(voice_ids))
    leanings = [(voice_id, pull) for pull in (0.4, 0.7) for voice_id in dict.fromkeys(voice_ids)]
    leaning = [
        {other: share * (1 - pull) for other, share in mix.items()}
        | {voice_id: mix.get(voice_id, 0) * (1 - pull) + pull}
        for voice_id, pull in leanings
    ]
    return [read_mix(text) for text in dict.fromkeys(map(mix_text, [mix, *leaning]))][:count]
