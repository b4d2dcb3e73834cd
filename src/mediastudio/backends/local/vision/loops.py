"""Noticing that a model has begun to repeat itself, as small ones do when decoded greedily."""

import math
from collections.abc import Sequence

_ROUNDS = 3
_SHORTEST = 24  # Tokens. A few repeats of something brief may be meant, as in 1,000,000,000.


def looped_tokens(tokens: Sequence[int]) -> int:
    """How many at the end only say again what came just before them. 0 if there is no loop."""
    for period in range(1, len(tokens) // _ROUNDS + 1):
        length = max(_ROUNDS, math.ceil(_SHORTEST / period)) * period
        if length <= len(tokens) and tokens[-length:-period] == tokens[period - length :]:
            return length - period
    return 0
