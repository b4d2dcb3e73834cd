"""What a query found, as the entries of a grid. It holds two numbers for each asset, and nothing else."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int64]


class Listing:
    """With `grouped`, a run is one entry, which stands where its first asset would."""

    def __init__(self, numbers: Sequence[int] = (), runs: Sequence[int] = (), grouped: bool = False) -> None:
        self.numbers: Numbers = np.array(numbers, np.int64)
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
        return [*np.sort(self.numbers[np.isin(self._places, places)]).tolist()]

    def places_of(self, numbers: Sequence[int]) -> Numbers:
        return np.unique(self._places[np.isin(self.numbers, numbers)])

    def place_near(self, earlier: "Listing", place: int) -> int:
        """Where an entry of an earlier listing is now, or the next one that is still here, or the last."""
        if len(same := np.flatnonzero(self.leads == earlier.leads[place])):
            return int(same[0])
        following = earlier.leads[place:]
        remaining = following[np.isin(following, self.numbers)]
        return int(self.places_of(remaining[:1].tolist())[0]) if len(remaining) else max(0, len(self) - 1)
