"""Where a sound falls silent, for cutting a clip or a subtitle there."""

import numpy as np
from numpy.typing import NDArray

from mediastudio.media.true_runs import runs_of


def silences(is_heard: NDArray[np.bool_], shortest: float) -> list[tuple[int, int]]:
    """Each silence's first step and the step after its last. Those at the very start and end count too."""
    return [(begin, end) for begin, end in runs_of(~is_heard) if end - begin >= shortest]
