"""Where a sound falls silent, for cutting a clip or a subtitle there."""

import numpy as np
from numpy.typing import NDArray


def silences(is_heard: NDArray[np.bool_], shortest: float) -> list[tuple[int, int]]:
    """Each silence's first step and the step after its last. Those at the very start and end count too."""
    edges = np.flatnonzero(np.diff(np.concatenate([[True], is_heard, [True]]))).reshape(-1, 2)
    return [(begin, end) for begin, end in edges.tolist() if end - begin >= shortest]
