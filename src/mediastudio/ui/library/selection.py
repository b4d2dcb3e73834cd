"""Which entries of a listing are selected. It holds assets' numbers, so it outlasts a change of listing."""

from mediastudio.library.listing import Listing


class Selection:
    def __init__(self) -> None:
        self.listing = Listing()
        self.numbers: set[int] = set()
        self.current: int | None = None  # The place of the keyboard's cursor.
        self._anchor = 0  # Where a range starts.

    def has(self, place: int) -> bool:
        return int(self.listing.leads[place]) in self.numbers

    def choose(self, place: int, extend: bool = False, toggle: bool = False) -> None:
        """Selects as a click does: Shift is `extend`, and Ctrl is `toggle`."""
        if not extend or self.current is None:
            self._anchor = place
        low, high = sorted((self._anchor, place))
        members = set(self.listing.members(range(low, high + 1)))
        if toggle and not extend and self.has(place):
            self.numbers -= members
        else:
            self.numbers = self.numbers | members if toggle else members
        self.current = place

    def choose_all(self) -> None:
        self.numbers = set(self.listing.numbers.tolist())

    def clear(self) -> None:
        self.numbers = set()

    def move_to(self, listing: Listing) -> None:
        """Changes to another listing. Assets that are not in it are deselected, and the cursor stays near."""
        old = self.listing
        self.listing = listing
        if self.current is not None and len(listing):
            self.current = listing.place_near(old, self.current)
            self._anchor = listing.place_near(old, min(self._anchor, len(old) - 1))
        else:
            self.current = None
        self.numbers = set(listing.members(listing.places_of([*self.numbers]))) if self.numbers else set()
