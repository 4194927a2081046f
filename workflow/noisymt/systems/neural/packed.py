"""A Transformer's states are tokens × d. Only attention lays them out as a batch."""

from typing import NamedTuple

from torch import Tensor

from noisymt.systems.neural import shapes


class Grid:
    """A batch whose rows all have `length` tokens."""

    def __init__(self, length: int) -> None:
        self.length = length

    def pack(self, batch: Tensor) -> Tensor:
        return batch.flatten(0, 1)

    def pad(self, x: Tensor) -> Tensor:
        return x.view(-1, self.length, x.size(1))


class Places(Grid):
    """Where a batch's real tokens are. On a processor, the states leave out padding."""

    def __init__(self, real: Tensor) -> None:
        super().__init__(real.size(1))
        self.real = real
        self.has_padding = shapes.has_fixed_shapes(real) or not real.all()
        skips_padding = self.has_padding and not shapes.has_fixed_shapes(real)
        self.positions = real.flatten().nonzero()[:, 0] if skips_padding else None

    def pack(self, batch: Tensor) -> Tensor:
        flat = super().pack(batch)
        return flat if self.positions is None else flat.index_select(0, self.positions)

    def pad(self, x: Tensor) -> Tensor:
        if self.positions is not None:
            x = x.new_zeros(self.real.numel(), x.shape[1]).index_copy_(0, self.positions, x)
        return super().pad(x)

    def mask(self) -> Tensor | None:
        """The keys that attention may see."""
        return self.real[:, None, None] if self.has_padding else None


class Packed(NamedTuple):
    states: Tensor
    places: Places

    def padded(self) -> Tensor:
        """rows × length × d."""
        return self.places.pad(self.states)

    def select(self, rows: Tensor) -> "Packed":
        places = Places(self.places.real[rows])
        return Packed(places.pack(self.padded()[rows]), places)
