"""What a query found, as the entries of a grid. It holds two numbers for each asset, and nothing else."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int64]


class Listing:
    """With `grouped`, a run is one entry, which stands where its newest asset would."""

    def __init__(self, numbers: Sequence[int] = (), runs: Sequence[int] = (), grouped: bool = False) -> None:
        self.numbers: Numbers = np.array(numbers, np.int64)  # The newest first.
        self._runs: Numbers = np.array(runs, np.int64) if grouped else self.numbers
        _, firsts, entries, counts = np.unique(
            self._runs, return_index=True, return_inverse=True, return_counts=True
        )
        order = np.argsort(firsts)
        self.leads: Numbers = self.numbers[firsts[order]]
        self.counts: Numbers = counts[order]
        self._places: Numbers = np.argsort(order)[entries]  # The entry of each asset.

    def __len__(self) -> int:
        return len(self.leads)

    def members(self, places: Sequence[int] | NDArray[np.intp]) -> list[int]:
        """The numbers of the assets in these entries, the oldest first."""
        return [*self.numbers[np.isin(self._places, places)][::-1].tolist()]

    def places_of(self, numbers: Sequence[int]) -> Numbers:
        return np.unique(self._places[np.isin(self.numbers, numbers)])

    def place_near(self, number: int) -> int:
        """The entry that `number` leads, or the next older one, or the last."""
        return max(0, min(len(self) - 1, int(np.count_nonzero(self.leads > number))))
