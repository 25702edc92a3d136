"""Short vectors of a lattice, by the reduction of Lenstra, Lenstra and Lovász.

It uses integers only, so that every machine finds the same vectors.
"""

from operator import mul

Vector = list[int]

# Two neighbours change places if that shrinks the first to less than this many hundredths.
_SWAP_BELOW = 95


def reduced(basis: list[Vector]) -> list[Vector]:
    """Return a basis of the same lattice with short vectors. The given ones must be independent."""
    reduction = _Reduction(basis)
    place = 1
    while place < len(basis):
        reduction.shorten(place, place - 1)
        if reduction.is_out_of_order(place):
            reduction.swap(place)
            place = max(place - 1, 1)
            continue
        for earlier in reversed(range(place - 1)):
            reduction.shorten(place, earlier)
        place += 1
    return reduction.vectors


class _Reduction:
    """A basis with its Gram-Schmidt numbers, each scaled so that it is an integer."""

    def __init__(self, basis: list[Vector]) -> None:
        self.vectors = list(basis)
        # The squared volume of the first k vectors.
        self._volumes = [1]
        # How far vector k leans along an earlier direction j, times `_volumes[j + 1]`.
        self._leans: list[list[int]] = []
        for vector in basis:
            self._add(vector)

    def _add(self, vector: Vector) -> None:
        volumes = self._volumes
        leans: list[int] = []
        self._leans.append(leans)
        for other, its_leans in zip(self.vectors, self._leans, strict=False):
            product = sum(map(mul, vector, other))
            for step, lean in enumerate(leans):
                product = (volumes[step + 1] * product - lean * its_leans[step]) // volumes[step]
            leans.append(product)
        # Its lean along its own direction is the new volume.
        volumes.append(leans.pop())

    def shorten(self, place: int, earlier: int) -> None:
        """Subtract the multiple of an earlier vector that leaves the least lean along it."""
        leans = self._leans[place]
        volume = self._volumes[earlier + 1]
        times = (2 * leans[earlier] + volume) // (2 * volume)
        if not times:
            return
        pairs = zip(self.vectors[place], self.vectors[earlier], strict=True)
        self.vectors[place] = [own - times * other for own, other in pairs]
        leans[earlier] -= times * volume
        for step, lean in enumerate(self._leans[earlier]):
            leans[step] -= times * lean

    def is_out_of_order(self, place: int) -> bool:
        return 100 * self._volume_if_swapped(place) < _SWAP_BELOW * self._volumes[place]

    def _volume_if_swapped(self, place: int) -> int:
        before, own, after = self._volumes[place - 1 : place + 2]
        lean = self._leans[place][place - 1]
        return (before * after + lean * lean) // own

    def swap(self, place: int) -> None:
        """Let a vector change places with the one before it."""
        vectors, volumes, leans = self.vectors, self._volumes, self._leans
        volume = self._volume_if_swapped(place)
        *shared, lean = leans[place]
        vectors[place - 1], vectors[place] = vectors[place], vectors[place - 1]
        leans[place - 1], leans[place] = shared, [*leans[place - 1], lean]
        for later in leans[place + 1 :]:
            old = later[place]
            later[place] = (volumes[place + 1] * later[place - 1] - lean * old) // volumes[place]
            later[place - 1] = (volume * old + lean * later[place]) // volumes[place + 1]
        volumes[place] = volume
